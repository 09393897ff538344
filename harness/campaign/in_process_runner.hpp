#pragma once

#include "harness/campaign/judged_play.hpp"
#include "harness/transport/core.hpp"

namespace foulplay {

using CoreFactory = std::function<std::unique_ptr<Core>()>;

// Plays scenarios against a core  in this process.
class InProcessRunner final : public Runner {
 public:
  InProcessRunner(CoreFactory make_core, MatchOptions options)
      : make_core_(std::move(make_core)), options_(std::move(options)) {
    options_.mode = Mode::in_process;
  }

  PlayResult play_one(const Profile& profile, const Scenario& scenario,
                      std::function<void(const Order&)> observe = {}) const;

  std::vector<PlayResult> play(const Profile& profile, std::span<const Scenario> scenarios,
                               const Batch& batch) override;
  bool restart() override { return true; }
  Mode mode() const override { return Mode::in_process; }

 private:
  CoreFactory make_core_;
  MatchOptions options_;
};

}  // namespace foulplay

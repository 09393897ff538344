#pragma once

#include "harness/model/result.hpp"

namespace foulplay {

// Where a server shows its state only when a seat reconnects, that is most of a play's cost. So the fuzzer's matches
// are first played with only their last checkpoint refreshed. Whatever seems amiss then is played again in full.
class HastyRunner final : public Runner {
 public:
  // Only scenarios with that title are hurried, and only when they are played together.
  HastyRunner(Runner& inner, std::string_view title) : inner_(inner), title_(title) {}

  std::vector<PlayResult> play(const Profile& profile, std::span<const Scenario> scenarios,
                               const Batch& batch) override;
  bool restart() override { return inner_.restart(); }
  Mode mode() const override { return inner_.mode(); }
  std::string server_output() const override { return inner_.server_output(); }

 private:
  bool seems_amiss(const PlayResult& result, const Profile& profile) const;
  std::vector<PlayResult> play_in_full(const Profile& profile, std::span<const Scenario> scenarios, const Batch& batch);

  Runner& inner_;
  std::string_view title_;
  std::set<std::pair<std::string, std::string>> known_moves_;  // Each command, with what full plays saw it change.
  bool pays_ = true;  // Not if the server keeps to itself even what legal play changes.
};

}  // namespace foulplay

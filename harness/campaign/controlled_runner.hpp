#pragma once

#include "harness/model/result.hpp"

namespace foulplay {

// A runner whose findings have been held against idle matches. What moves there by itself is learnt as drift, and the
// scenarios that it disturbed are played again.
class ControlledRunner final : public Runner {
 public:
  explicit ControlledRunner(Runner& inner) : inner_(inner) {}

  std::vector<PlayResult> play(const Profile& profile, std::span<const Scenario> scenarios,
                               const Batch& batch) override;
  bool restart() override { return inner_.restart(); }
  Mode mode() const override { return inner_.mode(); }

  Profile knowing_drifts(Profile profile) const;
  // Beyond what the profile says.
  const Fields& drifts() const { return drifts_; }
  // Why a rule is inconclusive: a surplus that the replays could not tell from income.
  const std::map<Rule, std::string>& doubts() const { return doubts_; }

 private:
  // A change that something is blamed for.
  struct Harm {
    std::string field;
    const Scenario* scenario = nullptr;
    std::size_t step = 0;
    Time age = 0;
  };

  std::vector<Harm> new_harms(const Profile& profile, std::span<const Scenario> scenarios,
                              std::span<const PlayResult> results);
  std::vector<Harm> in_doubt(const Profile& profile, const std::vector<Harm>& harms);
  Fields watch_idle(const Profile& profile, std::vector<Harm> harms);
  void weigh_tentative(const Profile& profile, std::span<const Scenario> scenarios, std::span<PlayResult> results);

  Runner& inner_;
  Fields drifts_;
  Fields examined_;  // Kinds of harm.
  Fields weighed_;   // The signatures of tentative findings that stood.
  std::map<Rule, std::string> doubts_;
};

}  // namespace foulplay

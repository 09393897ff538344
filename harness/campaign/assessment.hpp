#pragma once

#include "harness/campaign/continuation.hpp"
#include "harness/campaign/controlled_runner.hpp"
#include "harness/campaign/pointer_watch.hpp"
#include "harness/campaign/review.hpp"
#include "harness/campaign/watchful_runner.hpp"

namespace foulplay {

// What a review and a live fuzz share: proving that legal play works, confirming findings, and passing verdicts.
class Assessment {
 public:
  Assessment(std::string job, const Profile& profile, Runner& runner, const ReviewOptions& options);

  // Joins, and plays each command legally. Returns whether a foul could prove anything.
  bool begin();
  // Adds what they find to the run, in their order. They are begun in `order`, if there is one.
  std::vector<PlayResult> play(std::string_view stage, std::span<const Scenario> scenarios, Time deadline,
                               Batch::Setting setting, std::span<const std::size_t> order = {});
  // Keeps the new findings that come again with their foul, and not without it.
  void confirm();
  // Plays on after each bad value that was taken, and adds the leads that these lists of cases come to.
  void follow_up(std::span<const Probe> dead_ends, Time deadline);
  // Times costly values, and keeps those that hold a bystander up.
  void seek_stalls(Time deadline);
  // But for those that rest on a guess.
  bool has_findings() const;
  // Deaths too, and without their secrets.
  const std::vector<Finding>& findings_so_far();
  RunResult conclude(RuleSet reported);

  // With what the twins taught.
  const Profile& profile() const { return profile_; }
  bool joined() const { return joined_; }
  bool server_is_gone() const { return watchful_.given_up(); }
  bool is_unplayable(const std::string& command) const { return unplayable_.contains(command); }

  RunResult run;
  std::map<Rule, std::string> doubts;  // Why a rule is inconclusive.
  std::map<Rule, std::string> flukes;  // What was seen, and did not come again.

 private:
  std::vector<PlayResult> play_twins();
  void play_workflows();
  void drop_echoes();
  bool matches_interfere();
  bool was_a_coincidence(const Finding& finding);
  bool is_out_of_time() const;
  void judge_pointers();
  void judge_drifts();

  const Profile& unlearnt_;
  Profile profile_;
  const ReviewOptions& options_;
  WatchfulRunner watchful_;
  ControlledRunner runner_{watchful_};
  PointerWatch pointers_{unlearnt_};
  bool joined_ = false;
  std::string shortfall_;  // It costs the run its pass, but no rule its verdict.
  Fields unplayable_;
  Fields confirmed_;  // Signatures.
  Fields followed_;
  RunResult redacted_;
  std::size_t news_redacted_ = 0;
  std::optional<bool> interfere_;
};

}  // namespace foulplay

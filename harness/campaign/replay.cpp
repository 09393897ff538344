#include <algorithm>

#include "harness/campaign/controlled_runner.hpp"
#include "harness/campaign/review.hpp"
#include "harness/campaign/verdicts.hpp"
#include "harness/campaign/watchful_runner.hpp"

namespace foulplay {

RunResult replay(const Profile& profile, Runner& runner, const Scenario& scenario) {
  const bool live = runner.mode() == Mode::live;
  // A finding that hangs on timing may need more than one go.
  const int attempts = live && std::ranges::any_of(scenario.steps, &Step::rush) ? 3 : 1;
  WatchfulRunner watchful(runner);
  ControlledRunner controlled(watchful);
  RunResult run{.job = "replay", .problem = watchful.try_joining(profile).broke_off};
  const bool joined = run.problem.empty();
  for (int attempt = 0; attempt < attempts && run.problem.empty() && run.findings.empty() && watchful.deaths().empty();
       ++attempt) {
    const PlayResult result = controlled.play(profile, std::array{scenario}, {}).front();
    gather(run, result, scenario);
    run.problem = result.broke_off;
    if (result.skipped_steps && attempt == 0)
      run.notes.emplace_back("some steps were skipped: they name what this match does not have");
  }
  if (joined) watchful.linger(profile);
  for (Finding death : watchful.deaths()) {
    // This was its replay.
    if (!std::exchange(death.reproducible, true)) death.seen = "the server stopped serving";
    run.findings.push_back(std::move(death));
  }
  std::map<Rule, std::string> doubts = controlled.doubts();
  note_drifts(profile, controlled.drifts(), run, doubts);
  RuleSet rules = rules_touched(run);
  // One scenario is not meant to reach every goal.
  std::erase_if(rules, [](Rule rule) { return info(rule).goals != nullptr; });
  pass_verdicts(run, profile, rules, runner.mode(), doubts, Verdict::inconclusive);
  run.redact(watchful.secrets());
  return run;
}

}  // namespace foulplay

#include <fmt/core.h>

#include "fuzz/campaign/program.hpp"
#include "harness/campaign/review.hpp"
#include "harness/cli/job.hpp"
#include "harness/model/files.hpp"
#include "harness/profile/scenario_file.hpp"
#include "load/judged_swarm.hpp"
#include "reports/wording.hpp"

namespace foulplay {

ExitCode run_replay(const JobFlags& job_flags, const ReplayFlags& flags) {
  const ScenarioFile saved = load_scenario(flags.file, nullptr);
  const std::string& made_with = saved.profile;
  const bool bare = saved.scenario.steps.size() == 1 && saved.scenario.steps.front().action == Action::trial &&
                    (made_with == bare_profile_name || (made_with.empty() && job_flags.profile.empty()));
  if (bare && !job_flags.names_a_server())
    throw UsageError(flags.file + " was found with a bare URL; give it with --url");
  Job job(job_flags, bare);
  if (bare) {
    RunResult run = bare_review(job.bare_target(), {every_rule()}, &saved.scenario.steps.front());
    run.job = "replay";
    for (Finding& finding : run.findings) finding.file = flags.file;
    return job.finish(std::move(run));
  }
  if (job_flags.profile.empty() && !made_with.empty() && made_with != job.profile().name) {
    throw UsageError(fmt::format("{} was made with the profile \"{}\"; give it with --profile", flags.file, made_with));
  }
  const Scenario scenario = load_scenario(flags.file, &job.profile()).scenario;
  if (scenario.load && flags.in_process)
    throw UsageError(flags.file + " needs a swarm, so it cannot be played --in-process");
  const auto runner = flags.in_process
                          ? std::unique_ptr<Runner>(std::make_unique<FuzzProgram>(flags.target, job_flags.flaw))
                          : std::make_unique<LiveRunner>(job.live_runner({}));
  RunResult run = scenario.load ? replay_under_load(job.profile(), job.address(), scenario, {.interrupted = stopping})
                                : replay(job.profile(), *runner, scenario);
  for (Finding& finding : run.findings) finding.file = flags.file;
  return job.finish(std::move(run), flags.in_process ? " --in-process --target " + shell_word(flags.target) : "");
}

}  // namespace foulplay

#include "harness/probe/review.hpp"

#include "harness/cli/subcommands.hpp"

namespace foulplay {

ExitCode run_review(const JobFlags& job_flags, const ReviewFlags& /*flags*/) {
  const RuleSet rules = RuleSet().set();
  Job job(job_flags);
  LiveRunner runner = job.live_runner(rules);
  return job.finish(review(job.profile(), runner, {rules, job_flags.seed, std::bind_front(&Job::show_progress, &job)}));
}

}  // namespace foulplay

#include <fmt/core.h>

#include "fuzz/campaign/campaign.hpp"
#include "fuzz/campaign/node_coverage.hpp"
#include "fuzz/campaign/shards.hpp"
#include "harness/cli/job.hpp"
#include "harness/cli/shard.hpp"
#include "harness/model/files.hpp"
#include "harness/transport/live_time.hpp"
#include "reports/wording.hpp"

namespace foulplay {
namespace {

CampaignPlan plan_from(const JobFlags& job_flags, const FuzzFlags& flags, Shard shard) {
  if (!flags.live && job_flags.names_a_server())
    throw UsageError("--url and --spawn need --live; without it, fuzzing is in-process");
  CampaignPlan plan{.target = flags.target,
                    .flaw = job_flags.flaw,
                    .time_ms = duration_flag_ms("--time", flags.time),
                    .seed = (job_flags.seed * shard.count + shard.index) % INT32_MAX,
                    .shard = shard.index,
                    .shards = shard.count,
                    .jobs = flags.jobs,
                    .fresh = flags.fresh,
                    .until = rule_named(flags.until),
                    .runs = flags.runs,
                    .crashes = std::filesystem::path(job_flags.out) / "findings"};
  if (!flags.until.empty() && !plan.until) throw UsageError("--until: no rule is called " + flags.until);
  if (flags.coverage && flags.live && job_flags.spawn.empty())
    throw UsageError("--coverage: with --live it needs --spawn, and a Node server");
  if (flags.coverage || (flags.live && !job_flags.spawn.empty() && !flags.no_coverage))
    plan.coverage = std::filesystem::path(job_flags.out) / "coverage.json";
  return plan;
}

RunResult fuzz_live(Job& job, CampaignPlan plan, bool coverage_is_demanded) {
  // For confirming what the last batch finds.
  constexpr Time overtime = from_ms(30'000);
  plan.deadline = live_time() + from_ms(plan.time_ms) + overtime;
  job.exhibits_until = plan.deadline;
  std::optional<NodeCoverage> coverage;
  if (!plan.coverage.empty()) job.spawn_environment = {coverage.emplace().environment()};
  LiveRunner runner = job.live_runner({.deadline = plan.deadline});
  RunResult run = run_live_campaign(job.profile(), runner, plan);
  if (coverage && !coverage->report(run, plan.coverage) && coverage_is_demanded)
    run.notes.emplace_back("there is no coverage: the server is not Node, or its command replaces NODE_OPTIONS");
  return run;
}

}  // namespace

ExitCode run_fuzz(const JobFlags& given_flags, const FuzzFlags& flags) {
  namespace fs = std::filesystem;
  JobFlags job_flags = given_flags;
  const Shard shard = take_shard(flags.sharding, job_flags.out, true);
  CampaignPlan plan = plan_from(job_flags, flags, shard);
  Job job(job_flags);
  if (const Dialect& dialect = job.profile().dialect; !flags.live && (dialect.adapter || dialect.schema))
    throw UsageError("a profile with an adapter or Protobuf is fuzzed with --live");
  const std::string target = flags.live ? "live" : fs::path(flags.target).filename();
  const std::string in_process = flags.live ? ""
                                 : target == "match" || target == "envelope"
                                     ? " --in-process"
                                     : " --in-process --target " + shell_word(flags.target);
  const json::value place = ShardPlace{target, shard.index, shard.count, job.replay_flags() + in_process}.to_json();

  // Shards may share --corpus, so each works on a copy, which `merge` finds beside its report.
  const fs::path kept = flags.corpus.empty() ? "" : fs::path(flags.corpus) / target;
  plan.corpus = shard.count > 1 ? fs::path(job_flags.out) / shard_corpus_folder / target : kept;
  if (shard.count > 1) add_entries(kept, plan.corpus);

  // At once, so that even a kill loses none.
  const auto save = [&](const std::vector<Finding>& findings) {
    job.save_interim({.job = "fuzz", .findings = findings, .series = {{"place", place}}}, shard.count > 1);
  };
  save({});
  plan.watch = [&](const std::vector<Finding>& findings, std::int64_t elapsed_ms) {
    save(findings);
    Job::show_progress(fmt::format("{} findings; seconds of fuzzing", findings.size()),
                       std::min(elapsed_ms, plan.time_ms) / 1000, plan.time_ms / 1000);
    return !stopping();
  };
  RunResult run = flags.live ? fuzz_live(job, plan, flags.coverage) : run_campaign(job.profile(), plan);
  run.series["place"] = place;
  const ExitCode code = job.finish(std::move(run), in_process);
  if (shard.count > 1 && !kept.empty()) add_entries(plan.corpus, kept);
  return code;
}

}  // namespace foulplay

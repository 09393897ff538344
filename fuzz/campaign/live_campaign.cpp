#include <fmt/core.h>

#include "fuzz/campaign/campaign.hpp"
#include "fuzz/campaign/yield.hpp"
#include "harness/campaign/hasty_runner.hpp"
#include "harness/campaign/live_corpus.hpp"
#include "harness/campaign/probe_queue.hpp"
#include "harness/campaign/review.hpp"
#include "harness/model/files.hpp"
#include "harness/profile/scenario_file.hpp"
#include "harness/transport/live_time.hpp"

namespace foulplay {
namespace {

namespace fs = std::filesystem;

// An entry that the profile has outgrown stays on disk, and why it was passed over goes in `stale`.
std::vector<Scenario> starting_corpus(const Profile& profile, const CampaignPlan& plan,
                                      std::vector<std::string>& stale) {
  std::vector<Scenario> corpus = legal_seeds(profile);
  if (plan.corpus.empty()) return corpus;
  fs::create_directories(plan.corpus);
  // In the order of their names, so that a seed gives the same run on any file system.
  for (const fs::path& file : std::set<fs::path>(fs::directory_iterator(plan.corpus), fs::directory_iterator())) {
    if (file.extension() != ".toml") continue;
    try {
      corpus.push_back(load_scenario(file, &profile).scenario);
    } catch (const UsageError& error) {
      // One that is no scenario at all is the user's to look at, and throws again.
      load_scenario(file, nullptr);
      stale.emplace_back(error.what());
    }
  }
  return corpus;
}

}  // namespace

RunResult run_live_campaign(const Profile& profile, Runner& runner, const CampaignPlan& plan) {
  const Time started = live_time();
  const auto elapsed_ms = [&] { return (live_time() - started) / 1000; };
  std::vector<std::string> stale;
  LiveCorpus live_corpus(profile, plan.seed, starting_corpus(profile, plan, stale));
  // Derived once legal play has shown what the server says, since some probes send that back.
  std::optional<ProbeQueue> probes;
  Yield yield;
  std::size_t runs_left = plan.runs == 0 ? SIZE_MAX : plan.runs;
  json::array growth;

  const auto next = [&](const Explored& explored) {
    const auto& [learnt, so_far, played, results] = explored;
    if (!probes) probes.emplace(learnt, plan.shard, plan.shards);
    yield.add(results);
    // A count of runs is to mean the same on any machine.
    if (plan.runs == 0) live_corpus.pace(results);
    for (const Scenario& kept : live_corpus.learn(played, results)) {
      if (plan.corpus.empty()) break;
      const std::string text = write_scenario({kept, profile.name});
      write_file(plan.corpus / fmt::format("{:016x}.toml", std::hash<std::string>()(text)), text);
    }
    growth.push_back(
        json::object{{"second", static_cast<double>(elapsed_ms()) / 1000}, {"corpus", live_corpus.corpus_size()}});
    const bool found = plan.until && std::ranges::count(so_far, *plan.until, &Finding::rule) > 0;
    if (!plan.watch(so_far, elapsed_ms()) || found || Yield::is_barren(results)) return std::vector<Scenario>();
    // Many matches at once stay within every seat's rate.
    const auto size = static_cast<std::size_t>(profile.parallel) * 3;
    std::vector<Scenario> batch =
        live_corpus.next_batch(plan.fresh ? std::vector<Scenario>() : probes->take(size), size);
    batch.resize(std::min(batch.size(), runs_left));
    runs_left -= batch.size();
    return batch;
  };
  const ReviewOptions options{.rules = every_rule(), .seed = plan.seed, .deadline = plan.deadline};
  HastyRunner hasty(runner, LiveCorpus::title);
  RunResult run = explore(profile, hasty, options, started + from_ms(plan.time_ms), next);
  const double seconds = static_cast<double>(elapsed_ms()) / 1000;
  run.figures = {{"target", "live"},
                 {"seconds_of_fuzzing", seconds},
                 {"matches", yield.played()},
                 {"executions", live_corpus.executions()},
                 {"executions_a_second", static_cast<double>(live_corpus.executions()) / seconds},
                 {"corpus_entries", live_corpus.corpus_size()},
                 {"share_of_time_that_tested", yield.share_of_time()},
                 {"share_of_scenarios_that_tested", yield.share_of_scenarios()}};
  if (probes && run.problem.empty() && run.findings.empty())
    run.problem = yield.shortfall(static_cast<std::int64_t>(probes->total()));
  if (!stale.empty())
    run.notes.push_back(
        fmt::format("{} of the corpus's entries no longer fit the profile, such as {}", stale.size(), stale.front()));
  run.series["growth"] = std::move(growth);
  return run;
}

}  // namespace foulplay

#include "load/probing.hpp"

#include <thread>

#include "harness/campaign/live_runner.hpp"
#include "harness/campaign/review.hpp"
#include "harness/generate/script.hpp"
#include "harness/model/stop.hpp"
#include "harness/transport/live_time.hpp"

namespace foulplay {
namespace {

// None of these rests on how soon the server answers.
const RuleSet& rules_under_load() {
  static const RuleSet rules{"command.once",   "command.undo",  "economy.affordable", "economy.conserved",
                             "economy.ledger", "economy.race",  "invariant.always",   "seat.ownership",
                             "state.kept",     "view.audience", "view.hidden",        "workflow.terms"};
  return rules;
}

// Every second probe is a race, as those are what load brings out, and a race may take several tries.
class ProbeCycle {
 public:
  ProbeCycle(const Profile& profile, std::int64_t seed) {
    std::vector<Probe> probes = derive_probes(profile, rules_under_load(), Mode::live);
    std::erase_if(probes, [](const Probe& probe) {
      const auto is_odd = [](const Step& step) {
        return takes_its_time(step) || !step.edits.empty() || step.action == Action::repeat;
      };
      return !rules_under_load().contains(probe.rule) || probe.deadly || probe.live ||
             std::ranges::any_of(probe.scenario.steps, is_odd);
    });
    for (const std::size_t index : breadth_first(probes)) {
      Probe& probe = probes[index];
      probe.scenario.seed = seed;
      const bool is_a_race =
          probe.rule == "economy.race" || probe.rule == "command.once" || probe.rule == "workflow.terms";
      lists_.at(is_a_race ? 0 : 1).push_back(std::move(probe.scenario));
    }
  }

  bool empty() const { return lists_[0].empty() && lists_[1].empty(); }
  Scenario next() {
    const std::size_t turn = turn_++;
    const std::vector<Scenario>& list = lists_.at(turn % 2);
    return list.empty() ? next() : list[turn / 2 % list.size()];
  }

 private:
  std::array<std::vector<Scenario>, 2> lists_;
  std::size_t turn_ = 0;
};

}  // namespace

RunResult probe_beside_the_swarm(const Profile& profile, const Address& address, const SwarmPlan& plan,
                                 const Signals& signals) {
  constexpr int most_at_once = 12;
  ProbeCycle cycle(profile, plan.seed);
  if (cycle.empty()) return {};
  Profile sparing = profile;
  sparing.parallel = std::min(profile.parallel, most_at_once);
  sparing.parallel_given = true;
  // The rest is for confirming.
  const Time stop = signals.stop;
  const Time until = stop - std::min(plan.duration() / 4, from_ms(30'000));
  std::int64_t played = 0;
  int begun = 0;
  const auto next = [&](const Explored& so_far) {
    played += std::ranges::count_if(so_far.results,
                                    [](const PlayResult& result) { return result.played && result.broke_off.empty(); });
    std::vector<Scenario> batch;
    while (batch.empty() && live_time() < std::min<Time>(until, signals.stop) && !stopping()) {
      std::this_thread::sleep_for(std::chrono::milliseconds(20));
      const double owed = plan.probes * to_seconds(live_time() - signals.start) - begun;
      for (int count = 0; count < std::min<double>(std::floor(owed), most_at_once); ++count, ++begun)
        batch.push_back(cycle.next());
    }
    return batch;
  };
  LiveRunner runner(address, nullptr, {.rules = rules_under_load(), .deadline = stop});
  RunResult run =
      explore(sparing, runner, {.rules = rules_under_load(), .seed = plan.seed, .deadline = stop}, until, next);
  // The swarm looks for a death itself, and a busy server may only seem dead.
  std::erase_if(run.findings,
                [](const Finding& finding) { return !finding.reproducible || finding.rule == "server.alive"; });
  std::erase_if(run.evidence, [](const auto& entry) { return !rules_under_load().contains(entry.first.rule); });
  std::erase_if(run.notes, [](const std::string& note) { return note.find("seen once") == std::string::npos; });
  for (const RuleResult& rule : run.rules) {
    if (rule.reason.starts_with("seen once")) run.notes.push_back(std::string(rule.rule) + ": " + rule.reason);
  }
  if (played == 0)
    run.notes.push_back("no probe was played beside the swarm: " +
                        (run.partial || run.problem.empty() ? "the run was too short" : run.problem));
  run.figures = {{"probes_played", played}};
  return run;
}

}  // namespace foulplay

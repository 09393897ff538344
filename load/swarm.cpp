#include "load/swarm.hpp"

#include <fmt/core.h>

#include "harness/drive/live.hpp"
#include "harness/model/files.hpp"
#include "harness/probe/verdicts.hpp"
#include "load/bot_match.hpp"

namespace foulplay {
namespace {

json::object figures_of(const SwarmTally& tally, const SwarmPlan& plan) {
  const auto counts = [](const std::map<std::string, std::int64_t>& by_name) {
    return json::object(by_name.begin(), by_name.end());
  };
  const Latencies& latencies = tally.latencies;
  return {{"bots", tally.bots},
          {"commands_sent", tally.sent},
          {"commands_settled", latencies.count()},
          {"commands_never_answered", tally.sent - latencies.count()},
          {"commands_a_second", static_cast<double>(latencies.count()) / to_seconds(plan.duration)},
          {"latency_ms", json::object{{"p50", latencies.percentile_ms(50)},
                                      {"p90", latencies.percentile_ms(90)},
                                      {"p99", latencies.percentile_ms(99)},
                                      {"max", latencies.max_ms()}}},
          {"refusals", counts(tally.refusals)},
          {"closes", counts(tally.closes)}};
}

}  // namespace

RunResult run_swarm(const Profile& profile, const Address& address, const SwarmPlan& plan) {
  if (!profile.sync && profile.reply.style == ReplyFormat::Style::silent)
    throw UsageError("load measures the time to an answer, and the profile has no [reply]");
  if (std::ranges::all_of(profile.commands, [](const Command& command) { return command.weight == 0; }))
    throw UsageError("every command has weight 0");
  RunResult run{.job = "load"};
  SwarmTally tally;
  std::vector<std::string> secrets;
  bool any_succeeded = false;
  LiveDriver driver(address);
  for (int first = 0; first < plan.bots; first += BotMatch::seats) {
    driver.add([&](Network& network) { return std::make_unique<BotMatch>(profile, network, plan, first, tally); },
               [&](Actor& actor) {
                 const PlayResult result = static_cast<BotMatch&>(actor).casebook().finish();
                 gather(run, result, {});
                 any_succeeded |= !result.succeeded.empty();
                 if (!result.broke_off.empty()) run.problem = result.broke_off;
                 secrets.insert(secrets.end(), result.secrets.begin(), result.secrets.end());
               });
  }
  driver.run();
  if (run.problem.empty() && !any_succeeded) run.problem = "no command succeeded";
  if (run.problem.empty() && tally.late_sends * 20 > tally.sent) {
    run.problem = fmt::format(
        "the generator fell behind its schedule on {} of {} commands, so the latencies include its own delay; use "
        "fewer bots or a lower rate",
        tally.late_sends, tally.sent);
  }
  run.figures = figures_of(tally, plan);
  pass_verdicts(run, profile, rules_touched(run), Mode::live, {}, Verdict::inconclusive);
  run.redact(secrets);
  return run;
}

}  // namespace foulplay

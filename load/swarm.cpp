#include "load/swarm.hpp"

#include <fmt/core.h>
#include <sys/resource.h>

#include <thread>

#include "harness/campaign/live_runner.hpp"
#include "harness/campaign/verdicts.hpp"
#include "harness/transport/host_guard.hpp"
#include "harness/transport/live.hpp"
#include "load/crowd.hpp"
#include "load/figures.hpp"
#include "load/full_match.hpp"
#include "load/server_sampler.hpp"

namespace foulplay {
namespace {

void run_crew(Worker& worker, const Address& address, std::vector<Lineup> lineups) try {
  LiveDriver driver(address);
  int joining = 0;
  Refusals refusals;
  for (const Lineup& lineup : lineups) {
    worker.of(Cohort::honest).bots += lineup.honest;
    for (int seat = 0; seat < lineup.honest && !worker.profile.bots.empty(); ++seat)
      worker.tally.experience.kinds.add(worker.kind_of(lineup.first_bot + seat).name);
    for (const Cohort cohort : lineup.hostile) ++worker.of(cohort).bots;
    if (lineup.full)
      driver.add(
          [&](Network& network) { return std::make_unique<FullMatch>(worker, network, lineup, refusals, joining); },
          [](Actor&) {});
  }
  std::erase_if(lineups, std::mem_fn(&Lineup::full));
  driver.add([&](Network& network) { return std::make_unique<Crowd>(worker, network, std::move(lineups), joining); },
             [](Actor&) {});
  driver.run();
} catch (const Untranslatable&) {
  worker.mistranslated();
  worker.signals.stop = live_time();
} catch (const std::exception& error) {
  worker.run.problem = error.what();
  worker.signals.stop = live_time();
}

// Linux has about 28,000 ports for each pair of addresses, and all of 127.0.0.0/8 is ours.
void spread_over_loopback(Address& address, int bots) {
  constexpr int bots_to_an_address = 20'000;
  if (!address.sources.empty() || !address.host.starts_with("127.") || !may_connect(address.host, {}) ||
      bots <= bots_to_an_address)
    return;
  for (int last = 1; last <= bots / bots_to_an_address + 1; ++last)
    address.sources.push_back(fmt::format("127.0.0.{}", last));
}

// What is our own machine's fault, with the remedy.
std::string shortage_in(const std::string& failure) {
  const auto says = [&](int error) {
    return failure.find(std::generic_category().message(error)) != std::string::npos;
  };
  if (says(EMFILE) || says(ENFILE))
    return "the generator ran out of file descriptors; raise `ulimit -Hn`, or use more machines with --shard";
  if (says(EADDRNOTAVAIL) || says(EADDRINUSE))
    return "the generator ran out of ports, or a --source is not this machine's; give more addresses with --source, or "
           "widen net.ipv4.ip_local_port_range";
  return "";
}

void run_beside(const SwarmWatch& watch, Signals& signals) {
  while (live_time() < std::min<Time>(signals.start, signals.stop))
    std::this_thread::sleep_for(std::chrono::milliseconds(20));
  if (live_time() < signals.stop) watch.beside(signals);
}

bool any_succeeded(const CohortTally& honest) {
  // The last row is for what is no command.
  return std::any_of(honest.commands.begin(), honest.commands.end() - 1,
                     [](const Traffic& each) { return each.latency.count() > each.refused; });
}

void add_own_use(RunResult& run, const rusage& before) {
  rusage after{};
  getrusage(RUSAGE_SELF, &after);
  const auto seconds = [](const rusage& use) {
    return static_cast<double>(use.ru_utime.tv_sec + use.ru_stime.tv_sec) +
           to_seconds(use.ru_utime.tv_usec + use.ru_stime.tv_usec);
  };
  run.figures["generator"].as_object().insert({{"cpu_seconds", seconds(after) - seconds(before)},
                                               {"peak_memory_mib", static_cast<double>(after.ru_maxrss) / 1024}});
}

// Nothing under load says which input did it.
void look_for_a_death(const Profile& profile, const Address& address, const OwnServer* server,
                      std::span<const std::string> secrets, RunResult& run) {
  const PlayResult joined = LiveRunner(address, nullptr, {}).play(profile, std::array{Scenario{}}, {}).front();
  if (!joined.lost_server) return;
  RunResult death{.findings = {{.rule = "server.alive",
                                .detail = "under load",
                                .expected = "the server goes on serving",
                                .seen = "it stopped serving under load: " + joined.broke_off,
                                .server_output = server == nullptr ? "" : server->last_output()}}};
  death.redact(secrets);
  run.findings.push_back(death.findings.front());
}

}  // namespace

RunResult run_swarm(const Profile& profile, Address address, const SwarmPlan& plan,
                    std::span<const Threshold> thresholds, const SwarmWatch& watch) {
  rusage use_before{};
  getrusage(RUSAGE_SELF, &use_before);
  spread_over_loopback(address, plan.most_bots() / plan.shards);
  std::vector<std::vector<Lineup>> shares(plan.threads);
  const std::vector<Lineup> lineups = plan.lineups(profile);
  for (std::size_t index = 0; const Lineup& lineup : lineups) shares[index++ % shares.size()].push_back(lineup);

  Signals signals{.threads_joining = plan.threads};
  std::deque<Worker> crews;
  json::array samples;
  {
    std::vector<std::jthread> threads;
    threads.reserve(shares.size() + 1);
    samples = monitor_swarm(profile, address, plan, signals, watch, [&] {
      for (int thread = 0; thread < plan.threads; ++thread)
        threads.emplace_back(run_crew, std::ref(crews.emplace_back(profile, plan, signals, thread)), address,
                             std::move(shares[thread]));
      if (watch.beside) threads.emplace_back(run_beside, std::cref(watch), std::ref(signals));
    });
  }

  RunResult run{.job = "load"};
  Tally tally;
  std::string join_failure;
  std::vector<std::string> secrets;
  for (Worker& worker : crews) {
    tally.add(std::exchange(worker.tally, {}));
    gather(run, {.findings = worker.run.findings, .evidence = worker.run.evidence}, {});
    if (run.problem.empty()) run.problem = shortage_in(worker.run.problem + worker.join_failure);
    if (run.problem.empty()) run.problem = worker.run.problem;
    if (join_failure.empty()) join_failure = worker.join_failure;
    secrets.insert(secrets.end(), worker.secrets.begin(), worker.secrets.end());
  }
  const CohortTally& honest = tally.cohorts.front();
  if (profile.reply.style != ReplyFormat::Style::silent && honest.total().latency.count() > 0) {
    std::erase_if(run.evidence, [](const auto& entry) { return entry.first.rule == "ack.answered"; });
    run.evidence[{"ack.answered"}].tests = honest.total().latency.count();
  }
  const bool began = signals.start != never;
  const Time played = began ? std::max<Time>(signals.stop - signals.start, 0) : 0;
  tally.experience.asked_for = plan.presence(lineups, played);
  if (run.problem.empty() && honest.joins == 0 && !join_failure.empty()) run.problem = join_failure;
  if (run.problem.empty() && honest.bots > 0 && !any_succeeded(honest)) run.problem = "no command succeeded";
  if (honest.joins > 0 && !join_failure.empty())
    run.notes.push_back(fmt::format("{} joins failed; the first: {}", honest.failed_joins, join_failure));
  if (began && signals.stop < signals.start + plan.duration()) run.notes.emplace_back("the run was interrupted");
  if (began && plan.start_at != 0 && signals.start > plan.start_at + from_ms(500))
    run.notes.push_back(
        fmt::format("the bots were ready {:.1f} s after --start-at", to_seconds(signals.start - plan.start_at)));
  if (honest.joins > 0 && honest.closes.total() + honest.total().unanswered > 0 && shortage_in(join_failure).empty())
    look_for_a_death(profile, address, watch.server, secrets, run);

  for (const Command& command : profile.commands) run.commands.push_back(command.name);
  run.series = {
      {"plan", describe_plan(plan)}, {"shard", plan.shard}, {"played_s", to_seconds(played)}, {"server", samples}};
  const std::chrono::duration<double> unix_time = std::chrono::system_clock::now().time_since_epoch();
  if (began) run.series["started_at"] = unix_time.count() - to_seconds(live_time() - signals.start);
  summarise(tally, thresholds, run);
  add_own_use(run, use_before);
  if (!samples.empty()) run.figures["server"] = server_figures(samples);
  // A full server rightly turns players away, and one that we fell behind on rightly drops us.
  std::erase_if(run.findings, [&](const Finding& finding) {
    return finding.rule == "close.spurious" &&
           (!run.problem.empty() || finding.seen == "close 1013" || finding.seen == describe_endings({dropped}));
  });
  run.commands.clear();
  pass_verdicts(run, profile, rules_touched(run), Mode::live, {}, Verdict::inconclusive);
  run.redact(secrets);
  return run;
}

}  // namespace foulplay

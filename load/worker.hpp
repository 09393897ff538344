#pragma once

#include <mutex>

#include "harness/generate/random_play.hpp"
#include "harness/model/history.hpp"
#include "harness/model/result.hpp"
#include "harness/transport/task_context.hpp"
#include "load/kinds.hpp"
#include "load/tally.hpp"

namespace foulplay {

// All that the threads of a swarm share.
struct Signals {
  std::atomic<int> threads_joining = 0;
  std::atomic<Time> start = never;  // Set once every thread's first bots have joined.
  std::atomic<Time> stop = never;
  // For the live view.
  std::atomic<int> bots = 0;
  std::mutex mutex;
  Traffic recent;
};

// When a connection was last shown its state, and how many commands it has sent since.
struct Pulse {
  Time last = never;
  int commands = 0;
};

// Then a pulse counts it.
inline bool shows_only_in_state(const Command& command) {
  return !command.unseen && !command.accepted && !command.announced;
}

// What the bots of one thread share: their schedule, and the books.
class Worker {
 public:
  // Matches that take their seats at once. More would overflow the accept queue of an ordinary server.
  static constexpr int most_seating = 48;
  // A bot's commands. A server that has stopped reading must not fill our memory.
  static constexpr int most_waiting = 65'536;

  Worker(const Profile& played, const SwarmPlan& planned, Signals& shared, int thread);

  Time start() const { return signals.start.load(std::memory_order_relaxed); }
  Time stop() const { return signals.stop.load(std::memory_order_relaxed); }
  // A generator that has fallen behind still stops about on time.
  Time stop_by() const { return stop() == never ? never : stop() + from_ms(2000); }
  Time offset_of(Time now) const { return std::max<Time>(now - start(), 0); }
  int party_of(const Lineup& lineup, Time now) const {
    return now < stop() ? plan.party_at(lineup, offset_of(now)) : none;
  }
  // Of the nth honest bot of the run.
  const Kind& kind_of(int bot) const { return *std::ranges::lower_bound(kinds, scatter(bot), {}, &Kind::share); }
  Time period() const { return static_cast<Time>(1e6 / plan.rate); }
  // From one of a bot's turns to the next.
  Time pause(const Kind& kind) {
    const auto& think = kind.think_ms;
    return think ? static_cast<Time>(1000 * (think->low + dice.fraction() * (think->high - think->low))) : period();
  }
  // A bot's first turn from now on, at a phase of its own.
  Time first_turn(const Kind& kind, Time now) {
    const double phase = dice.fraction();
    return std::max(now, start()) + static_cast<Time>(phase * static_cast<double>(pause(kind)));
  }
  Time end_of_session(Time now);
  // If the first matches all failed, so would the rest, each after its own wait.
  bool is_hopeless() const {
    const CohortTally& honest = tally.cohorts.front();
    return start() == never && honest.failed_joins >= std::max<std::int64_t>(honest.joins, most_seating);
  }
  bool is_in_play(Time now) const { return now >= start() && now < stop(); }

  CohortTally& of(Cohort cohort) { return tally.cohorts[index_of(cohort)]; }
  void seated(Cohort cohort, int change, Time now);
  void sent(Cohort cohort, int command, Time due, Time now) {
    ++traffic(cohort, command).sent;
    ++(cohort == Cohort::honest ? moment(now).honest.sent : moment(now).hostile_sent);
    if (cohort == Cohort::honest && plan.in_flight == 0) tally.lag.add(now - due);
  }
  void settled(Cohort cohort, int command, Time due, Time now) {
    traffic(cohort, command).latency.add(now - due);
    if (cohort != Cohort::honest) return;
    moment(now).honest.latency.add(now - due);
    if (attack_) (due < start() + plan.quiet ? tally.quiet : tally.attacked).add(now - due);
  }
  // The reason is the server's text, so it is kept only if it looks like a name and holds none of these secrets.
  void refused(Cohort cohort, int command, std::string_view reason, const json::object& variables, Time now);
  // For a refusal that has no number. Returns its reason, if the message is one.
  std::optional<std::string> overhear_refusal(Cohort cohort, int command, const Update& heard,
                                              const json::object& variables, Time now);
  void received(std::size_t bytes, Time now) {
    if (is_in_play(now)) tally.experience.bytes_down += static_cast<std::int64_t>(bytes);
  }
  void updated(Pulse& pulse, Time now) {
    if (is_in_play(now)) {
      ++tally.experience.updates;
      tally.experience.gap.add(now - std::max(start(), std::min(pulse.last, now)));
    }
    pulse = {now};
  }
  void parted(Pulse& pulse, Time now);
  void unanswered(Cohort cohort, int command, Time due, Time now);
  void closed(Cohort cohort, int ending, Time now);
  void failed_to_join(Cohort cohort, const BrokeOff& cause, std::span<const std::string> secrets);
  // The cause is left out, as it may quote a token.
  void mistranslated() {
    if (run.problem.empty()) run.problem = "a message could not be translated; `foulplay check` may say why";
  }
  void keep(std::span<const std::string> seen_secrets);
  // Hands each finished interval to the live view.
  void publish(Time now);

  const Profile& profile;
  const SwarmPlan& plan;
  Signals& signals;
  Dice dice;
  Tally tally;
  RunResult run;  // Findings and evidence.
  std::string join_failure;
  std::vector<std::string> secrets;  // For redacting the last words of a server of ours.
  const std::vector<Kind> kinds;
  int seating = 0;  // Full matches.
  Update update;    // Reused for each message.
  std::string payload;

 private:
  Traffic& traffic(Cohort cohort, int command) {
    return command == none ? of(cohort).commands.back() : of(cohort).commands[command];
  }
  Moment& moment(Time now) {
    if (now >= moment_ends_) advance_to(now);
    return tally.timeline[moment_];
  }
  void advance_to(Time now);

  bool attack_;
  std::size_t moment_ = 0;
  Time moment_ends_ = 0;
  std::size_t published_ = 0;
  int honest_seated_ = 0;
  Time seated_since_ = 0;
};

}  // namespace foulplay

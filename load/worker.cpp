#include "load/worker.hpp"

namespace foulplay {

Worker::Worker(const Profile& played, const SwarmPlan& planned, Signals& shared, int thread)
    : profile(played),
      plan(planned),
      signals(shared),
      dice(static_cast<std::uint64_t>(plan.seed) << 32U |
           static_cast<std::uint64_t>(plan.shard * plan.threads + thread)),
      kinds(kinds_of(profile, plan.think_ms)),
      attack_(plan.has_attack()) {
  for (CohortTally& cohort : tally.cohorts) cohort.commands.resize(profile.commands.size() + 1);
  tally.timeline.resize(1);
}

Time Worker::end_of_session(Time now) {
  return plan.churn == 0 ? never : now + static_cast<Time>((0.5 + dice.fraction()) * static_cast<double>(plan.churn));
}

void Worker::advance_to(Time now) {
  if (now < start()) return;
  moment_ = (now - start()) / plan.interval();
  moment_ends_ = start() + static_cast<Time>(moment_ + 1) * plan.interval();
  tally.timeline.resize(moment_ + 1, {.bots = honest_seated_});
}

void Worker::seated(Cohort cohort, int change, Time now) {
  of(cohort).joins += std::max(change, 0);
  if (cohort != Cohort::honest) return;
  Moment& current = moment(now);
  if (const Time from = std::max(std::exchange(seated_since_, now), start()); from < std::min(now, stop()))
    tally.experience.seated += honest_seated_ * (std::min(now, stop()) - from);
  if (change > 0 && is_in_play(now)) tally.experience.excused += from_ms(1000);
  honest_seated_ += change;
  signals.bots += change;
  current.bots = std::max<std::int64_t>(current.bots, honest_seated_);
}

void Worker::refused(Cohort cohort, int command, std::string_view reason, const json::object& variables, Time now) {
  const bool throttled = profile.reply.throttled.contains(reason) || profile.reply.overloaded.contains(reason);
  const auto count = [&](Traffic& into) {
    ++into.refused;
    into.throttled += throttled ? 1 : 0;
  };
  count(traffic(cohort, command));
  if (cohort == Cohort::honest) count(moment(now).honest);
  const auto is_name = [&] {
    const auto holds_secret = [&](const std::string& name) {
      return variables.contains(name) && reason.find(text_of(variables.at(name))) != std::string_view::npos;
    };
    return !reason.empty() && reason.size() < 24 && std::ranges::none_of(profile.secrets, holds_secret) &&
           std::ranges::all_of(reason, [](unsigned char letter) { return letter >= ' ' && letter < 0x7F; });
  };
  Breakdown& reasons = of(cohort).refusals;
  reasons.add(reasons.counts.contains(reason) || is_name() ? reason : "other");
}

std::optional<std::string> Worker::overhear_refusal(Cohort cohort, int command, const Update& heard,
                                                    const json::object& variables, Time now) {
  const Pattern* pattern = command == none || !heard.whole || heard.answers_query || profile.reply.numbers_refusals()
                               ? nullptr
                               : profile.refusal_of(command);
  if (pattern == nullptr || !pattern->matches(*heard.whole)) return std::nullopt;
  const json::value* given = profile.reply.reason ? find_at(*heard.whole, *profile.reply.reason) : nullptr;
  std::string reason = given == nullptr ? "" : text_of(*given);
  refused(cohort, command, reason, variables, now);
  return reason;
}

void Worker::parted(Pulse& pulse, Time now) {
  const Pulse was = std::exchange(pulse, {});
  if (!profile.state.declared() || was.last == never) return;
  // Or a server whose updates had stopped for good would show no gap.
  if (now >= stop() && was.last < stop() && start() < stop())
    tally.experience.gap.add(stop() - std::max(was.last, start()));
  if (!profile.reply.numbered() && was.commands >= 3 && now - was.last >= from_ms(2000))
    tally.experience.unheeded += was.commands;
}

void Worker::unanswered(Cohort cohort, int command, Time due, Time now) {
  ++traffic(cohort, command).unanswered;
  if (cohort != Cohort::honest) return;
  ++moment(now).honest.unanswered;
  tally.given_up.add(now - due);
}

void Worker::closed(Cohort cohort, int ending, Time now) {
  of(cohort).closes.add(ending == dropped               ? "drop"
                        : ending == closed_without_code ? "no-code"
                                                        : std::to_string(ending));
  ++moment(now).closes;
}

void Worker::failed_to_join(Cohort cohort, const BrokeOff& cause, std::span<const std::string> seen_secrets) {
  ++of(cohort).failed_joins;
  if (cohort != Cohort::honest) return;
  if (join_failure.empty()) join_failure = without_secrets(cause.what(), seen_secrets);
  for (const std::string_view cap : {"status 429", "status 503", "close 1013"}) {
    if (std::string_view(cause.what()).find(cap) != std::string_view::npos) tally.experience.caps.add(cap);
  }
}

void Worker::keep(std::span<const std::string> seen_secrets) {
  // Under churn there is no end to them, and a server's last words are about the latest.
  constexpr std::size_t most = 50'000;
  if (secrets.size() > most) secrets.erase(secrets.begin(), secrets.begin() + most / 2);
  secrets.insert(secrets.end(), seen_secrets.begin(), seen_secrets.end());
}

void Worker::publish(Time now) {
  moment(now);
  for (; published_ < moment_; ++published_) {
    const std::scoped_lock lock(signals.mutex);
    signals.recent.add(tally.timeline[published_].honest);
  }
}

}  // namespace foulplay

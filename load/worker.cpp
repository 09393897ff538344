#include "load/worker.hpp"

namespace foulplay {

Worker::Worker(const Profile& played, const SwarmPlan& planned, Signals& shared, int thread)
    : profile(played),
      plan(planned),
      signals(shared),
      dice(static_cast<std::uint64_t>(plan.seed) << 32U |
           static_cast<std::uint64_t>(plan.shard * plan.threads + thread)),
      attack_(plan.has_attack()) {
  for (const Command& command : profile.commands)
    weights_.push_back((weights_.empty() ? 0 : weights_.back()) + command.weight);
  for (CohortTally& cohort : tally.cohorts) cohort.commands.resize(profile.commands.size() + 1);
  tally.timeline.resize(1);
}

Time Worker::end_of_session(Time now) {
  return plan.churn == 0 ? never : now + static_cast<Time>((0.5 + dice.fraction()) * static_cast<double>(plan.churn));
}

int Worker::pick_command() {
  if (weights_.size() == 1) return 0;
  return static_cast<int>(std::ranges::upper_bound(weights_, dice.fraction() * weights_.back()) - weights_.begin());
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
  if (cohort == Cohort::honest && join_failure.empty()) join_failure = without_secrets(cause.what(), seen_secrets);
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

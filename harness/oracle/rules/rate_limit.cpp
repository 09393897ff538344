#include <fmt/core.h>

#include <algorithm>

#include "harness/oracle/oracle.hpp"
#include "harness/oracle/pace.hpp"

namespace foulplay {
namespace {

class RateLimit : public Oracle {
 public:
  using Oracle::Oracle;

  void on_settled(const Order& order) override {
    if (order.kind != Order::Kind::command) return;
    if (order.outcome == Outcome::throttled) {
      // A server may give a cooldown's refusal the same reason.
      if (order.call().command != none && (command_of(order).cooldown || command_of(order).once)) return;
      if (order.charge.within_rate) {
        violated({order.message.get(), none, "refused within the rate",
                  "no refusal for rate: the seat was within every limit", "refused: " + order.reason});
      } else {
        tested(order.call().command);
      }
    }
    const bool free = order.call().command != none && command_of(order).costs.empty();
    if (profile().reply.throttled.empty() && !order.charge.within_rate && order.turned_down() && free) withstood(order);
    // Unless the profile can tell a refusal for rate from the others, only an accepted command surely got through.
    const bool refused_later =
        order.outcome == Outcome::refused && order.call().foul < Foul::stale && !profile().reply.throttled.empty();
    if (!obeyed(order) && order.outcome != Outcome::superseded && !refused_later) return;

    for (const int limit : order.charge.limits) {
      if (!refused_later || guards_against_floods(limit)) pass(order, limit, 1, "commands");
    }
    pass(order, promises().byte_limit, static_cast<double>(order.charge.bytes), "bytes");
  }

  // Where replies have no numbers, what got through is known once the round is over, and only by the command's rate.
  void on_round(const Round& round) override {
    if (profile().reply.numbers_refusals()) return;
    const auto is_renewed = [&](int seat, int limit) {
      return round.renews(seat, std::ranges::find(profile().commands, limit, &Command::limit)->rate_per);
    };
    std::erase_if(paces_, [&](const auto& entry) { return is_renewed(entry.first.first, entry.first.second); });
    for (const Order& order : round.orders) {
      const auto done_by = round.done_by(order);
      if (!order.plain() || command_of(order).limit == none || !done_by ||
          is_renewed(order.seat(), command_of(order).limit))
        continue;
      const Limit limit = profile().limits[command_of(order).limit];
      Pace& pace = paces_[{order.seat(), command_of(order).limit}];
      if (!obeyed(order)) {
        if (!order.lost && !order.charge.within_rate) withstood(order);
      } else if (const auto excess = pace.add(1, order.sent_at, *done_by, limit)) {
        violated({order.message.get(), order.call().command, "commands",
                  fmt::format("at most {} commands at once, and {} more a second", limit.burst, limit.per_second),
                  fmt::format("{} got through within {:.3f} s", excess->amount, excess->seconds),
                  harm_in(order, profile())});
      }
    }
  }

  void on_connecting(int seat) override {
    std::erase_if(runs_, [&](const auto& entry) {
      return entry.first.first == seat && profile().limits[entry.first.second].per_connection;
    });
  }

  // Each of a spectator's connections has limits of its own.
  void on_closure(const Closure& closure) override {
    if (closure.seat == spectator_seat)
      std::erase_if(runs_, [](const auto& entry) { return entry.first.first == spectator_seat; });
  }

 private:
  // Any other limit is a rule of the game, which a server may charge only once the command has passed the rest.
  bool guards_against_floods(int limit) const {
    return promises().shared_limit == none ? promises().abuse.has_value() : limit == promises().shared_limit;
  }

  // The run of passed orders, ending with the latest, that is furthest ahead of the rate.
  struct Run {
    Time first_sent_at = 0;
    Time last_sent_at = 0;
    double passed = 0;
  };

  // No run may exceed the burst and the rate, even if its first was read at once and its last only when answered.
  void pass(const Order& order, int index, double cost, std::string_view unit) {
    if (index == none) return;
    const Limit limit = profile().limits[index];
    Run& run = runs_[{order.seat(), index}];
    if (order.sent_at < run.last_sent_at) return;
    if (run.passed <= limit.per_second * to_seconds(order.sent_at - run.first_sent_at)) run = {order.sent_at};
    run.last_sent_at = order.sent_at;
    run.passed += cost;

    const double seconds = to_seconds(order.settled_at - run.first_sent_at + clock_grain);
    if (run.passed <= limit.burst + limit.per_second * seconds) return;
    violated({order.message.get(), index == promises().byte_limit ? none : order.call().command, std::string(unit),
              fmt::format("at most {} {} at once, and {} more a second", limit.burst, unit, limit.per_second),
              fmt::format("{} got through within {:.3f} s", run.passed, seconds)});
  }

  std::map<std::pair<int, int>, Run> runs_;
  std::map<std::pair<int, int>, Pace> paces_;  // By seat and limit.
};

const RegisteredRule<RateLimit> rate_limit({
    .id = "rate.limit",
    .severity = "high",
    .cwe = 799,
    .holds_when = "No more gets through than the rates and the byte budget allow, also across reconnects; what is "
                  "within them is never refused for rate.",
    .remedy = "Keep the buckets with the seat, and charge every command before handling it.",
    .needs = "it needs a `rate`, reply.seq, reply.accepted, and reply.throttled or a command that is free; or a "
             "command with its own `rate`, and `accepted` or `announced`",
    .applies = [](const Profile& profile, Mode) -> bool {
      if (!profile.reply.numbers_refusals()) return any_command(profile, std::mem_fn(&Command::has_rate_by_signs));
      return (limits_commands(profile) || profile.promises.byte_limit != none) &&
             (!profile.reply.throttled.empty() ||
              any_command(profile, [](const Command& command) { return command.costs.empty(); }));
    },
    .kinship = Kinship::central,
});

}  // namespace
}  // namespace foulplay

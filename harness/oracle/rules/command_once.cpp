#include <fmt/core.h>

#include "harness/model/view_document.hpp"
#include "harness/oracle/oracle.hpp"

namespace foulplay {
namespace {

class CommandOnce : public Oracle {
 public:
  using Oracle::Oracle;

  void on_round(const Round& round) override {
    const auto periods_before = std::exchange(periods_, periods());
    // A use in the round that renews its count may belong to either side of that.
    const auto is_renewed = [&](int command, int seat) {
      const Once& once = *profile().commands[command].once;
      if (once.period.empty()) return seat != none && round.renews(seat, once.per);
      const auto before = periods_before.find({command, seat});
      const auto now = periods_.find({command, seat});
      return round.ended_at == 0 || before == periods_before.end() || now == periods_.end() || *before != *now;
    };
    std::erase_if(uses_, [&](const auto& entry) { return is_renewed(entry.first.command, entry.first.seat); });
    for (const Order& order : round.orders) {
      if (!order.is_case() || order.call().command == none || !command_of(order).once || order.call().ambiguous ||
          order.call().claims_rival)
        continue;
      const Once& once = *command_of(order).once;
      const Key key{order.call().command, once.per == Tenure::anyone ? none : round.account_of(order),
                    Lookup{once.by}.key(order.call().args)};
      if (!is_renewed(key.command, key.seat) && (uses_.contains(key) || uses_.size() < most_keys))
        judge(round, order, once, uses_[key]);
    }
  }

 private:
  static constexpr std::size_t most_keys = 4096;

  struct Key {
    int command = none;
    int seat = none;
    std::string thing;
    auto operator<=>(const Key&) const = default;
  };

  using Periods = std::map<std::pair<int, int>, json::value>;  // By command and seat.

  Periods periods() const {
    Periods found;
    for (int command = 0; command < std::ssize(profile().commands); ++command) {
      const auto& once = profile().commands[command].once;
      for (int seat = 0; seat < max_players && once && !once->period.empty(); ++seat) {
        const json::value document = brief_document(profile().state, context().views.at(seat));
        if (const json::value* period = find_at(document, once->period); period != nullptr && !period->is_null())
          found[{command, seat}] = *period;
      }
    }
    return found;
  }

  static std::string describe_limit(const Once& once) {
    const std::string thing = once.by.empty() ? "" : '`' + once.by + '`';
    const std::string tenure = !once.period.empty()         ? "value of " + once.period
                               : once.per != Tenure::anyone ? std::string(tenure_names.at(index_of(once.per)))
                               : thing.empty()              ? "match"
                                                            : "";
    return fmt::format("at most {}{} for each {}{}{}", once.times, once.of.empty() ? "" : " of `" + once.of + '`',
                       thing, thing.empty() || tenure.empty() ? "" : " and ", tenure);
  }

  void judge(const Round& round, const Order& order, const Once& once, double& uses) {
    const json::value* amount = order.call().args.if_contains(once.of);
    if (!once.of.empty() && (amount == nullptr || !order.plain())) return;
    const double size = amount == nullptr ? 1 : number_of(*amount).value_or(0);
    // A yes that pays nothing may only be saying that it has been done.
    const bool idle = round.lone() != nullptr && round.after != nullptr && round.moved.empty() && uses > 0 &&
                      (!command_of(order).gains.empty() || !command_of(order).flows.empty());
    if (!obeyed(order) || idle) {
      if (uses + size > once.times && order.outcome != Outcome::throttled && !order.lost) withstood(order);
    } else if (uses += size; uses > once.times) {
      violated(
          {order.message.get(), order.call().command, "", describe_limit(once),
           once.of.empty() ? fmt::format("it was obeyed {} times", uses) : fmt::format("it was obeyed for {}", uses),
           harm_in_obeying(order, round, profile())});
    }
  }

  std::map<Key, double> uses_;
  Periods periods_;
};

const RegisteredRule<CommandOnce> command_once({
    .id = "command.once",
    .severity = "high",
    .cwe = 837,
    .holds_when = "What may be done only once is obeyed once: also when raced, after a relog and from a second login.",
    .remedy = "Record the use before anything is paid or awaited, and save that record with the account.",
    .needs = "it needs a command with `once`",
    .applies = [](const Profile& profile, Mode) -> bool {
      return any_command(profile, [](const Command& command) { return command.once.has_value(); });
    },
});

}  // namespace
}  // namespace foulplay

#include <fmt/core.h>

#include "harness/oracle/oracle.hpp"

namespace foulplay {
namespace {

class CommandOnce : public Oracle {
 public:
  using Oracle::Oracle;

  void on_round(const Round& round) override {
    // A use in the round that renews its count may belong to either side of that.
    const auto is_renewed = [&](int command, int seat) {
      return seat != none && round.renews(seat, profile().commands[command].once->per);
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

  void judge(const Round& round, const Order& order, const Once& once, int& uses) {
    // A yes that pays nothing may only be saying that it has been done.
    const bool idle = round.lone() != nullptr && round.after != nullptr && round.moved.empty() && uses > 0 &&
                      (!command_of(order).gains.empty() || !command_of(order).flows.empty());
    if (!obeyed(order) || idle) {
      if (uses >= once.times && order.outcome != Outcome::throttled && !order.lost) withstood(order);
    } else if (++uses > once.times) {
      violated({order.message.get(), order.call().command, "",
                fmt::format("at most {} for each {}{}", once.times,
                            once.by.empty() ? "" : '`' + once.by + (once.per == Tenure::anyone ? "`" : "` and "),
                            once.per == Tenure::anyone ? (once.by.empty() ? "match" : "")
                                                       : tenure_names.at(index_of(once.per))),
                fmt::format("it was obeyed {} times", uses), harm_in_obeying(order, round, profile())});
    }
  }

  std::map<Key, int> uses_;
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

#include <fmt/format.h>

#include "harness/oracle/oracle.hpp"

namespace foulplay {
namespace {

// A reason that the profile keeps for one kind of foul, given to a command without that foul, shows a check that is
// too strict or that looks at the wrong thing.
class RefusalReason : public Oracle {
 public:
  using Oracle::Oracle;

  void on_round(const Round& round) override {
    const auto& reasons = profile().reply.reasons;
    for (const Order& order : round.orders) {
      if (order.outcome != Outcome::refused || round.after == nullptr || !has_one_reading(order, round)) continue;
      const auto lists_it = [&](const auto& entry) { return entry.second.contains(order.reason); };
      if (std::ranges::none_of(reasons, lists_it)) continue;
      const auto own = reasons.find(order.call().names_hidden ? Foul::invented : order.call().foul);
      if (own != reasons.end() && lists_it(*own)) {
        withstood(order);
      } else if (order.call().foul == Foul::fair) {
        violated({order.message.get(), order.call().command, order.reason,
                  "no refusal for a foul: the command is within its declaration", "refused: " + order.reason});
      } else if (own != reasons.end()) {
        violated({order.message.get(), order.call().command, order.reason,
                  fmt::format("the reason {}", fmt::join(own->second, " or ")), "refused: " + order.reason});
      }
    }
  }

 private:
  // It has one oddity at most, and the rest of what it names was in plain sight throughout.
  bool has_one_reading(const Order& order, const Round& round) const {
    const bool unseen = order.call().names_hidden || order.call().foul == Foul::invented;
    if (order.call().command == none || order.call().claims_rival || order.message->irregular ||
        order.call().foul > Foul::range || (order.call().doubtful && order.call().foul != Foul::invented) ||
        order.call().odd_names > (order.call().foul == Foul::range ? 0 : 1))
      return false;
    return unsteady_names(round, order, profile()) == (unseen ? 1 : 0);
  }
};

const RegisteredRule<RefusalReason> refusal_reason({
    .id = "refusal.reason",
    .severity = "low",
    .cwe = 697,
    .holds_when = "A reason that stands for a foul is given only to a command with that foul.",
    .remedy = "Mend the check that gives this reason: it refuses too much, or looks at the wrong thing.",
    .needs = "it needs [state] and reply.reasons",
    .applies = [](const Profile& profile, Mode) -> bool {
      return profile.state.declared() && !profile.reply.reasons.empty();
    },
    .borrows = {"seat.ownership", "input.range", "seat.friendly-fire", "view.existence"},
    .kinship = Kinship::symptom,
});

}  // namespace
}  // namespace foulplay

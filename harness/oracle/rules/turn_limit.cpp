#include <fmt/core.h>

#include "harness/model/view_document.hpp"
#include "harness/oracle/oracle.hpp"

namespace foulplay {
namespace {

// A seat may rightly have two turns in a row, so a turn has outlasted its limit only if the seat's whole view stands
// still.
class TurnLimit : public Oracle {
 public:
  using Oracle::Oracle;

  void on_round(const Round& round) override {
    const Time limit = from_ms(profile().turns->limit_ms);
    // With a seat gone, the game may be over.
    broken_up_ |= std::ranges::any_of(round.orders, [&](const Order& order) {
      return profile().room && profile().room->moves_seats(order.call().command) && !order.turned_down() &&
             !order.message->scripted;
    });
    const int seat = round.after == nullptr || broken_up_ ? none : holder(*round.after);
    if (seat == none) return standstill_.reset();
    const json::value& document = full_document(profile().state, round.after->at(seat));
    // Within a longer round, the turn may have gone all the way round.
    const bool watched = standstill_ && round.ended_at - round.began_at < limit;
    if (!watched || standstill_->seat != seat || standstill_->document != document) {
      if (watched && round.orders.empty() && standstill_->seat != seat) tested();
      standstill_ = {seat, document, round.ended_at};
    } else if (const Time lasted = round.began_at - standstill_->since; lasted > limit + limit / 4 + grace) {
      violated({round.orders.empty() ? nullptr : round.orders.front().message.get(), none, "turn",
                fmt::format("a turn is over after {} ms", profile().turns->limit_ms),
                fmt::format("{} still had it after {} ms", seat_name(seat), lasted / 1000)});
    }
  }

 private:
  static constexpr Time grace = from_ms(500);

  struct Standstill {
    int seat = none;
    json::value document;
    Time since = 0;
  };

  int holder(const Views& views) const {
    for (int seat = 0; seat < max_players; ++seat) {
      const View& view = views.at(seat);
      const auto is_a_move = [&](const Command& command) {
        return !command.any_turn && (profile().phases.empty() || (command.during & bit(view.phase)) != 0);
      };
      if (view.me && view.turn == view.me && !is_outside(view.standing) && any_command(profile(), is_a_move))
        return seat;
    }
    return none;
  }

  std::optional<Standstill> standstill_;
  bool broken_up_ = false;
};

const RegisteredRule<TurnLimit> turn_limit({
    .id = "turn.limit",
    .severity = "medium",
    .cwe = 841,
    .holds_when = "A turn ends when its time is up, whatever its holder sends and however often it logs in again.",
    .remedy = "Set the turn's deadline once, when the turn begins, and let nothing start its timer afresh.",
    .needs = "it needs turns.limit",
    .applies = [](const Profile& profile, Mode) -> bool { return profile.turns && profile.turns->limit_ms > 0; },
    .kinship = Kinship::central,
});

}  // namespace
}  // namespace foulplay

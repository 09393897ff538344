#include <fmt/core.h>

#include "harness/model/view_document.hpp"
#include "harness/oracle/oracle.hpp"

namespace foulplay {
namespace {

class StateKept : public Oracle {
 public:
  using Oracle::Oracle;

  void on_round(const Round& round) override {
    for (const Kept& kept : profile().kept) {
      const auto may_change_it = [&](const Order& order) {
        return !order.turned_down() && (order.kind == Order::Kind::command || order.call().doubtful) &&
               (order.call().command == none || order.call().ambiguous ||
                kept.changed_by.contains(order.call().command));
      };
      const bool unseen_play =
          round.visit && (round.visit->action == Action::intrude || round.visit->action == Action::barge ||
                          round.visit->action == Action::trespass);
      if (round.ended_at == 0 || unseen_play || std::ranges::any_of(round.orders, may_change_it)) last_.erase(&kept);
      for (int seat = 0; seat < max_players && round.after != nullptr; ++seat) judge(round, kept, seat);
    }
  }

 private:
  void judge(const Round& round, const Kept& kept, int seat) {
    const View& view = round.after->at(seat);
    if (!view.current || !view.me) return;
    const json::value& document = full_document(profile().state, view);
    const Selection found = select(document, kept.pointer, holes_of(view));
    // What is out of sight, as a room is to one who has left it, is compared when it shows again.
    if (found.items.size() != 1 || found.items.front().value->is_null()) return;
    const json::value& now = *found.items.front().value;
    const auto [last, is_first] = last_[&kept].try_emplace(seat, now);
    if (is_first) return;
    if (same(last->second, now)) return static_cast<void>(tested().slots.insert(kept.pointer));
    violated({round.suspect == nullptr ? nullptr : round.suspect->message.get(), none, kept.pointer,
              fmt::format("{} changes only by the commands in its `changed_by`", kept.pointer),
              fmt::format("for {}, it went from {} to {}{}", seat_name(seat), text_of(last->second), text_of(now),
                          round.new_connection[seat] ? " across a login" : "")});
    last->second = now;
  }

  std::map<const Kept*, std::map<int, json::value>> last_;  // By seat.
};

const RegisteredRule<StateKept> state_kept({
    .id = "state.kept",
    .severity = "high",
    .cwe = 840,
    .holds_when = "What only some commands change is not changed by others, by a relog, or by leaving and coming back.",
    .remedy = "Keep it with the account or the room, and not with the connection or the membership.",
    .needs = "it needs state.changed_by",
    .applies = [](const Profile& profile, Mode) -> bool { return !profile.kept.empty(); },
    .kinship = Kinship::symptom,
});

}  // namespace
}  // namespace foulplay

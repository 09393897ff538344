#include <fmt/core.h>

#include "harness/model/view_document.hpp"
#include "harness/oracle/oracle.hpp"

namespace foulplay {
namespace {

class RoomLeftover : public Oracle {
 public:
  using Oracle::Oracle;

  void on_closure(const Closure& closure) override {
    if (closure.ending == ignored || closure.seat >= max_players) return;
    offline_.set(closure.seat);
    kept_.reset(closure.seat);
    if (rules().drop_ms)
      gone_.try_emplace(closure.seat,
                        Going{closure.at + from_ms(*rules().drop_ms) + grace, "lost its connection", true});
  }

  // A seat that comes back in time may be given its place again.
  void on_connecting(int seat) override {
    if (seat >= max_players) return;
    returned_[seat] = offline_[seat];
    offline_.reset(seat);
    if (gone_.contains(seat) && gone_.at(seat).dropped) gone_.erase(seat);
  }

  void on_round(const Round& round) override {
    if (!applies()) return;
    if (const Order* order = round.lone(); order != nullptr && order->plain() && !order->message->scripted &&
                                           order->call().command == rules().join && rules().closes)
      judge_join(round, *order);
    for (const Order& order : round.orders) follow(round, order);
    if (round.ended_at > 0 && !rules().roster.empty()) judge_returns(round);
    for (int witness = 0; witness < max_players && round.ended_at > 0 && !rules().roster.empty(); ++witness) {
      if (context().views.at(witness).standing == Standing::member && !offline_[witness] && !gone_.contains(witness))
        judge_roster(round, witness);
    }
  }

  void on_refilled(const Refilled& refilled) override {
    const Message sent{.payload = refilled.haunt == Haunt::join_twice ? "the last join step twice, and then a drop"
                                                                      : "a drop in the middle of the joining"};
    if (refilled.afterwards >= refilled.usually) return static_cast<void>(tested().slots.insert(sent.payload));
    violated(
        {&sent, none, sent.payload, "the place is free again, as it is after any other drop",
         fmt::format("the room took {} newcomers before, and {} afterwards", refilled.usually, refilled.afterwards)});
  }

  void on_census(const Census& census) override {
    const std::string how(departure_names.at(index_of(census.departure)));
    if (census.after <= census.before) return static_cast<void>(tested().slots.insert(census.pointer));
    violated(
        {nullptr, none, census.pointer,
         fmt::format("{} is back at {} once a room's players have gone (by {})", census.pointer, census.before, how),
         fmt::format("it stayed at {}", census.after)});
  }

 private:
  // For the server to notice, and to tell the others.
  static constexpr Time grace = from_ms(400);

  struct Going {
    Time due = 0;
    std::string how;
    bool dropped = false;
  };

  const RoomRules& rules() const {
    static const RoomRules no_rules;
    return profile().room ? *profile().room : no_rules;
  }

  void follow(const Round& round, const Order& order) {
    const int command = order.call().command;
    if (order.turned_down() || order.kind == Order::Kind::ping || order.kind == Order::Kind::ping_frame) return;
    if (command == none || command == rules().join || command == rules().create) {
      gone_.erase(order.seat());
      newcomer_ |= order.seat() == guest_seat;
    }
    if (!rules().moves_seats(command) || round.lone() == nullptr || !obeyed(order) || !order.plain() ||
        order.call().claims_rival || order.message->irregular || order.message->scripted)
      return;
    if (command == rules().leave) gone_[order.seat()] = {round.ended_at + grace, "left"};
    if (command != rules().kick) return;
    const Slot& whom = *std::ranges::find(command_of(order).slots, Slot::Type::seat, &Slot::type);
    if (const int seat = seat_named(order.call().args, whom.name, context().views); seat != none)
      gone_[seat] = {round.ended_at + grace, "was kicked"};
  }

  void judge_join(const Round& round, const Order& order) {
    for (int seat = 0; seat < max_players; ++seat) {
      const View& view = context().views.at(seat);
      if (view.cast != 0 && view.standing != Standing::neighbour &&
          (!gone_.contains(seat) || gone_.at(seat).due > order.sent_at))
        return;
    }
    if (newcomer_ || order.seat() != guest_seat) return;
    if (!obeyed(order)) return static_cast<void>(withstood(order).slots.insert("room"));
    violated({order.message.get(), none, "room", "a room is gone once its last member is", "a newcomer was let into it",
              harm_in_obeying(order, round, profile())});
  }

  // The timer that a lost connection has started must not outlive the seat's return.
  void judge_returns(const Round& round) {
    // A shorter one may run out while the seat is on its way back.
    constexpr int shortest_ms = 1000;
    if (!round.orders.empty() || rules().drop_ms.value_or(0) < shortest_ms) kept_.reset(), returned_.reset();
    for (int seat = 0; seat < max_players; ++seat) {
      if (!kept_[seat] && !returned_[seat]) continue;
      const View& view = context().views.at(seat);
      const bool listed = view.me && names_at(profile().state, view, rules().roster).contains(*view.me);
      // With others gone too, the room itself may have been closed.
      if (kept_[seat] && !listed && gone_.empty())
        violated({nullptr, none, "the seat of one who came back", "one who is back in time stays a member",
                  seat_name(seat) + " was given its place again, and then lost it"});
      kept_[seat] = listed && !offline_[seat];
    }
    returned_.reset();
  }

  // With fewer than two left, or in a phase with no moves, the game may simply be over.
  bool waits_for(const View& view, const std::string& name, const Fields& roster) const {
    return view.turn == name && roster.size() >= 2 && any_command(profile(), [&](const Command& command) {
             return !command.any_turn && (command.during & bit(view.phase)) != 0;
           });
  }

  void judge_roster(const Round& round, int witness) {
    const View& view = context().views.at(witness);
    const Fields roster = names_at(profile().state, view, rules().roster);
    if (!view.me || !roster.contains(*view.me)) return;
    for (const auto& [seat, going] : gone_) {
      const auto& name = context().views.at(seat).me;
      if (round.ended_at < going.due || !name || context().views.at(seat).standing == Standing::neighbour) continue;
      const Fields hosts = rules().host.empty() ? Fields() : names_at(profile().state, view, rules().host);
      const std::string shown = fmt::format("{} {}, and {} is shown ", seat_name(seat), going.how, seat_name(witness));
      if (roster.contains(*name)) {
        violated({nullptr, none, "the seat of one who " + going.how, "one who has gone is no member",
                  shown + "that it is one"});
      } else if (!hosts.empty() && !roster.contains(*hosts.begin())) {
        violated({nullptr, none, "the role of a host who " + going.how, "a member is the host",
                  shown + *hosts.begin() + " as the host"});
      } else if (waits_for(view, *name, roster)) {
        violated(
            {nullptr, none, "the turn of one who " + going.how, "the turn passes on", shown + "that it is its turn"});
      } else {
        tested().slots.insert(going.how);
      }
    }
  }

  std::map<int, Going> gone_;
  std::bitset<seat_count> offline_;
  std::bitset<seat_count> returned_;  // In this round.
  std::bitset<seat_count> kept_;      // It was a member again after that.
  bool newcomer_ = false;             // It may be in the room.
};

const RegisteredRule<RoomLeftover> room_leftover({
    .id = "room.leftover",
    .severity = "medium",
    .cwe = 459,
    .holds_when =
        "After a leave, a kick or a drop, the seat, the host's role and the room are freed, and counts go back.",
    .remedy = "Let every way out of a room, a lost connection too, go through one function that frees it all.",
    .needs = "it needs room.roster, room.closes or promises.counts",
    .applies = [](const Profile& profile, Mode) -> bool {
      const RoomRules room = profile.room.value_or(RoomRules{});
      return profile.promises.gauges ||
             ((room.closes || !room.roster.empty()) && (room.leave != none || room.kick != none || room.drop_ms));
    },
    .opportunistic = true,
    .kinship = Kinship::central,
});

}  // namespace
}  // namespace foulplay

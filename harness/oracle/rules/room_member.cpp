#include "harness/oracle/needs.hpp"
#include "harness/oracle/oracle.hpp"

namespace foulplay {
namespace {

// A yes proves nothing here, as the sender may have been obeyed in a room of its own.
struct RoomMember : Oracle {
  using Oracle::Oracle;
  void look_for_onlookers(const Round& round, const Order& order) const {
    const View& was = round.before->at(order.seat());
    const View& is = round.after->at(order.seat());
    for (int seat = 0; seat < max_players; ++seat) {
      const View& onlooker = round.after->at(seat);
      if (onlooker.standing != Standing::left && onlooker.standing != Standing::kicked) continue;
      for (std::size_t index = 0; index < is.values.size(); ++index) {
        const std::string& name = profile().state.values[index].name;
        if (was.values[index] == is.values[index] || round.before->at(seat).values[index] == is.values[index] ||
            is_blank(is.values[index]) || onlooker.values[index] != is.values[index] ||
            profile().state.drifts.contains(name))
          continue;
        violated({order.message.get(), none,
                  onlooker.standing == Standing::left ? "seen after leaving" : "seen after a kick",
                  "one who is no longer in the room is not shown its play",
                  fmt::format("{} was shown {}: {}", seat_name(seat), name, text_of(is.values[index]))});
      }
    }
  }

  void on_round(const Round& round) override {
    if (const Order* order = round.lone(); order != nullptr && round.after != nullptr && order->plain() &&
                                           command_of(*order).for_members() &&
                                           round.after->at(order->seat()).standing == Standing::member)
      look_for_onlookers(round, *order);
    for (const Order& order : round.orders) {
      if (order.call().foul != Foul::outsider || !command_of(order).for_members() || round.after == nullptr ||
          round.visit)
        continue;
      if (round.blames(order)) {
        violated({order.message.get(), order.call().command, order.call().circumstance,
                  "no change in the room: " + order.call().circumstance, describe(round.unexplained, profile())});
      } else {
        withstood(order).slots.insert(order.call().circumstance);
      }
    }
  }
};

const RegisteredRule<RoomMember> room_member({
    .id = "room.member",
    .severity = "critical",
    .cwe = 639,
    .holds_when = "Nothing in a room changes by the command of one who never joined, is in another room, has left or "
                  "was kicked; nor are the last two shown its play.",
    .remedy = "Take the room from the connection and never from the message, and forget it when the player goes.",
    .needs = "it needs a command with `by` or `during`, and [state] or its `announced`",
    .applies = [](const Profile& profile, Mode) -> bool {
      return any_command(profile, [&](const Command& command) {
        return command.for_members() && (profile.state.declared() || command.announced);
      });
    },
});

}  // namespace
}  // namespace foulplay

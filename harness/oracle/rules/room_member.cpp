#include "harness/oracle/needs.hpp"
#include "harness/oracle/oracle.hpp"

namespace foulplay {
namespace {

// A yes proves nothing here, as the sender may have been obeyed in a room of its own.
struct RoomMember : Oracle {
  using Oracle::Oracle;
  void on_round(const Round& round) override {
    for (const Order& order : round.orders) {
      if (order.call().foul != Foul::outsider || !command_of(order).for_members() || round.after == nullptr ||
          round.visit)
        continue;
      if (round.blames(order)) {
        violated_by_changes(round, {order.message.get(), order.call().command, order.call().circumstance,
                                    "no change in the room: " + order.call().circumstance});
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
    .holds_when =
        "Nothing in a room changes by the command of one who never joined, is in another room, has left or was kicked.",
    .remedy = "Take the room from the connection and never from the message, and forget it when the player goes.",
    .needs = "it needs a command with `by` or `during`, and [state] or its `announced`; in a shared world, a way to be "
             "outside it too",
    .applies = [](const Profile& profile, Mode) -> bool {
      const RoomRules room = profile.room.value_or(RoomRules{});
      if (profile.shared_world && !profile.has_strangers() && room.leave == none && room.kick == none) return false;
      return any_command(profile, [&](const Command& command) {
        return command.for_members() && (profile.state.declared() || command.announced);
      });
    },
    .may_kill = true,
});

}  // namespace
}  // namespace foulplay

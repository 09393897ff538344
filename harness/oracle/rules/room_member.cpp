#include "harness/oracle/needs.hpp"
#include "harness/oracle/oracle.hpp"

namespace foulplay {
namespace {

// A yes proves nothing here, as the sender may have been obeyed in a room of its own.
struct RoomMember : Oracle {
  using Oracle::Oracle;
  void on_round(const Round& round) override {
    if (round.visit && round.visit->sent && round.after != nullptr && round.orders.empty())
      judge_trespass(round, *round.visit);
    for (const Order& order : round.orders) {
      if (order.call().foul != Foul::outsider || !command_of(order).for_members() || round.after == nullptr ||
          round.visit || !applies())
        continue;
      if (round.blames(order)) {
        violated_by_changes(round, {order.message.get(), order.call().command, order.call().circumstance,
                                    "no change in the room: " + order.call().circumstance});
      } else {
        withstood(order).slots.insert(order.call().circumstance);
      }
    }
  }

  void judge_trespass(const Round& round, const Visit& visit) const {
    VerdictLog::Violation violation{visit.sent.get(), visit.command, visit.how, "no change in the match: " + visit.how};
    const auto& turn = round.after->front().turn;
    if (!round.unexplained.empty()) {
      violated_by_changes(round, std::move(violation));
    } else if (profile().turns && profile().turns->limit_ms == 0 && turn != round.before->front().turn) {
      violation.seen = "the turn went to " + turn.value_or("nobody");
      violated(std::move(violation));
    } else {
      tested(visit.command).slots.insert(visit.how);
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
    .opportunistic = true,
    .may_kill = true,
});

}  // namespace
}  // namespace foulplay

#include "harness/play/play.hpp"

namespace foulplay {

// Who plays a step, where it matters who one is.

int Play::cast(const Step& step, const Room& room) const {
  const Profile& profile = match_.profile;
  const int index = step.calls.empty() ? none : profile.command_index(step.calls.front().command);
  const Command* command = index == none ? nullptr : &profile.commands[index];
  const Roles wanted = bit(index_by_name(profile.roles, step.as));
  const Cue* cue = command == nullptr ? nullptr : profile.cue_of(command->name);
  const bool joins = profile.room && index != none && index == profile.room->join;
  const auto fitness = [&](int seat) {
    const View& view = match_.views.at(seat);
    const bool entitled = command == nullptr || is_for(command->by, view.roles);
    const bool by_turn = command != nullptr && profile.turns && !profile.turns->pass && !command->any_turn && view.turn;
    // One who is asked for by role is meant as one who has no other right to send it.
    return std::tuple(is_for(wanted, view.roles), (seat == former_) == joins && !seats_.at(seat).away,
                      entitled == (wanted == 0), by_turn && (view.turn == view.me) != step.out_of_turn,
                      cue != nullptr && is_for(cue->by, view.cast | view.roles), seat == room.first + step.seat);
  };
  const int best = std::ranges::max(room.seats(), {}, fitness);
  return is_for(wanted, match_.views.at(best).roles) ? best : none;
}

Task Play::find_player(const Step& step, int& seat) {
  const Profile& profile = match_.profile;
  if (const auto outsider = enum_named<Outsider>(outsider_names, step.as))
    co_return co_await bring_outsider(*outsider, step, seat);
  if (step.seat == spectator_seat ? !profile.spectator_captures : step.seat >= room_.size) co_return;
  const bool by_turn = profile.turns && !profile.turns->pass;
  seat = step.seat;
  if (step.seat == spectator_seat || step.pinned || (!profile.has_rooms() && !by_turn)) co_return;
  // Whose turn it is shows only once the last move has been seen.
  if (by_turn && step.action == Action::send && !step.rush && last_mover_ != none) {
    co_await check();
    unchecked_ = true;
  }
  seat = cast(step, room_);
  if (by_turn && step.action == Action::send) last_mover_ = seat;
}

// With the ids that the other has been given, but for its secrets.
void Play::lend_eyes(int from, Player& to) {
  if (from >= room_.size) return;
  to.eyes = from;
  if (from == to.index()) return;
  for (const auto& [name, value] : json::object(match_.variables.at(from))) {
    if (name != "me" && match_.profile.refreshed.contains(name) && !match_.profile.secrets.contains(name))
      match_.variables.at(to.index())[name] = value;
  }
}

void Play::note_moves(const Parcel& parcel) {
  const auto& room = match_.profile.room;
  for (const Order& order : parcel.orders) {
    const int command = order.call().command;
    if (room && command != none && command == room->join && order.seat() == former_) former_ = none;
    if (!room || command == none || (command != room->leave && command != room->kick)) continue;
    for (const int seat : room_.seats()) {
      const auto names_it = [&](const auto& argument) { return match_.views.at(seat).me == text_of(argument.value()); };
      const bool goes =
          command == room->leave ? seat == order.seat() : std::ranges::any_of(order.call().args, names_it);
      if (goes) former_ = seat;
      // An odd message may move another seat than it seems to.
      seats_.at(seat).adrift |= goes || !order.plain() || order.call().claims_rival;
    }
  }
}

}  // namespace foulplay

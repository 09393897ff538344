#include "harness/oracle/attendance.hpp"

namespace foulplay {

// One that we cannot read may be any command to the server.
bool Attendance::may_move_seats(const Order& order) const {
  return profile_.room && !order.message->scripted &&
         (order.call().command == none ? may_act(order) : profile_.room->moves_seats(order.call().command));
}

// A game may have more ways in than its `join`, such as one for spectators. Each has to name the room.
bool Attendance::may_have_come_in(const Order& order, bool changed) const {
  if (!is_outside(views_.at(order.seat()).standing) || !may_act(order) || order.call().command == none ||
      order.message->scripted || (!changed && !obeyed(order)))
    return false;
  const Command& command = profile_.commands[order.call().command];
  bool names_the_room = false;
  walk(command.shape, "", [&](const std::string&, const json::value& node) {
    const auto hole = hole_name(node);
    const Slot* slot = hole ? command.slot(*hole) : nullptr;
    names_the_room |= slot != nullptr ? slot->type == Slot::Type::captured : hole && hole != "seq" && hole != "me";
  });
  return names_the_room && !command.for_members() && !may_move_seats(order);
}

void Attendance::note_closure(const Closure& closure) {
  if (closure.ending == ignored) return;
  closed_.set(closure.seat);
  if (closure.excused || closure.faulty || closure.offended || closure.fouled || closure.idle)
    excused_.set(closure.seat);
}

bool Attendance::came_alone(int seat) const {
  for (int other = 0; other < max_players && arrived_[seat]; ++other) {
    if (views_.at(other).current && !arrived_[other]) return true;
  }
  return false;
}

// A trade or a party may reach across rooms, and end when one side goes.
void Attendance::note_dealings(const Order& order) {
  if (!may_act(order) || order.message->scripted || may_move_seats(order)) return;
  const auto note = [this](int seat) {
    if (seat != none) has_dealings_.set(seat);
  };
  note(order.seat());
  if (order.call().command == none) return;
  for (const Slot& slot : profile_.commands[order.call().command].slots) {
    if (slot.type == Slot::Type::seat) note(seat_named(order.call().args, slot.name, views_));
  }
}

// Drops what shows in the views of those whom an outsider may rightly have affected.
void Attendance::account_for_outsiders(Round& round, std::vector<Change>& changes) const {
  bool partner_gone = false;
  bool neighbours_moved = std::ranges::any_of(round.orders, [this](const Order& order) {
    return views_.at(order.seat()).standing == Standing::neighbour && !may_act(order) && !order.turned_down();
  });
  for (int seat = 0; seat < seat_count; ++seat) {
    partner_gone |= closed_[seat] && has_dealings_[seat] && is_outside(views_.at(seat).standing);
    neighbours_moved |= closed_[seat] && views_.at(seat).standing == Standing::neighbour;
  }
  const bool has_neighbours = std::ranges::count(views_, Standing::neighbour, &View::standing) > 0;
  // One whose place is not known may be in the neighbours' room.
  std::erase_if(changes, [&](const Change& change) {
    return partner_gone || (has_neighbours && views_.at(change.seat).standing == Standing::unsure);
  });
  std::erase_if(round.accounts, [&](const Account& account) {
    return partner_gone || (neighbours_moved && views_.at(account.seat).standing != Standing::member);
  });
}

// A server may notice a closed connection only after it has answered the others, who then hear of it a round late.
void Attendance::allow_for_late_news(const Round& round, std::vector<Change>& changes, bool somebody_went) {
  const std::bitset<seat_count> unaware = std::exchange(unaware_, {});
  if (somebody_went && round.after != nullptr && profile_.has_rooms()) {
    unaware_.set();
    for (const Change& change : changes) unaware_.reset(change.seat);
  }
  std::erase_if(changes, [&](const Change& change) { return unaware[change.seat] && change.field != told; });
}

void Attendance::account_for_moves(Round& round, std::vector<Change>& changes) {
  if (!profile_.shares_views()) return;
  for (const Order& order : round.orders) {
    round.disturbed |= may_move_seats(order) && !order.turned_down();
    note_dealings(order);
  }
  account_for_outsiders(round, changes);
  bool departure = false;
  for (int seat = 0; seat < max_players; ++seat) departure |= excused_[seat] && !is_outside(views_.at(seat).standing);
  round.disturbed |= disturbed_ || departure;
  const bool tries_to_enter = round.visit && round.visit->action == Action::enter;
  if (arrived_[guest_seat] && !changes.empty()) views_.at(guest_seat).standing = Standing::unsure;
  allow_for_late_news(round, changes, departure && arrived_.none());
  if (departure || (arrived_.any() && !tries_to_enter)) {
    std::erase_if(changes,
                  [&](const Change& change) { return profile_.has_rooms() || change.shared || change.entity; });
    if (profile_.has_rooms()) round.accounts.clear();
    return;
  }
  for (int seat = 0; seat < max_players && profile_.has_rooms() && !disturbed_; ++seat) {
    if (closed_[seat] && !is_outside(views_.at(seat).standing))
      changes.push_back({seat, std::nullopt, std::string(disconnected)});
  }
}

int Attendance::kicked_by(const Order& order) const {
  const std::vector<Slot>& slots = profile_.commands[order.call().command].slots;
  return seat_named(order.call().args, std::ranges::find(slots, Slot::Type::seat, &Slot::type)->name, views_);
}

void Attendance::doubt(int seat) {
  views_.at(seat).standing = Standing::unsure;
  disturbed_ = true;
}

void Attendance::update(const Round& round, bool changed) {
  for (int seat = 0; seat < max_players && profile_.has_rooms(); ++seat) {
    if (closed_[seat] && views_.at(seat).standing == Standing::member) doubt(seat);
  }
  arrived_ = closed_ = excused_ = {};
  for (const Order& order : round.orders) {
    const int command = order.call().command;
    if (may_have_come_in(order, changed)) doubt(order.seat());
    if (!may_move_seats(order) || (!changed && order.turned_down())) continue;
    const RoomRules& room = *profile_.room;
    if (command != none && (command == room.create || command == room.join)) {
      if (changed || obeyed(order) || order.seat() < max_players) doubt(order.seat());
      continue;
    }
    if (!changed && (!obeyed(order) || is_outside(views_.at(order.seat()).standing))) continue;
    const int gone = command == none ? none : command == room.leave ? order.seat() : kicked_by(order);
    const bool certain = gone != none && !disturbed_ && round.lone() != nullptr && obeyed(order) && order.plain() &&
                         !order.call().claims_rival && !order.message->irregular;
    for (int seat = 0; seat < max_players && !certain; ++seat) {
      if (views_.at(seat).standing == Standing::member) doubt(seat);
    }
    if (certain) views_.at(gone).standing = command == room.leave ? Standing::left : Standing::kicked;
    disturbed_ = true;
  }
}

}  // namespace foulplay

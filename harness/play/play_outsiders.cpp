#include "harness/play/play.hpp"

namespace foulplay {

// The steps of those who are not in the room: a stranger, another room's member, a former member, and a newcomer.

Task Play::bring_outsider(Outsider kind, const Step& step, int& seat) {
  const Profile& profile = match_.profile;
  if (!profile.has_rooms() || (profile.shared_world && kind == Outsider::neighbour)) co_return;
  const bool arrives = kind == Outsider::stranger
                           ? !seats_.contains(guest_seat) && profile.has_strangers()
                           : kind == Outsider::neighbour && !neighbours_ && room_.size < max_players;
  if (arrives && unchecked_) co_await check();
  try {
    if (arrives && kind == Outsider::stranger) {
      Player& stranger = seats_.try_emplace(guest_seat, guest_seat, match_, 0).first->second;
      stranger.adrift = true;
      match_.record(Placed{guest_seat, Standing::stranger});
      co_await room_.ticket.enrol_stranger(match_, room_.size, match_.variables.at(guest_seat));
      co_await stranger.join();
      co_await ask_again(match_, stranger);
    } else if (arrives) {
      neighbours_.emplace(Room{.first = room_.size, .size = std::min(room_.size, max_players - room_.size)});
      co_await fill(*neighbours_, Standing::neighbour);
      co_await stage(*neighbours_);
    }
  } catch (const BrokeOff& cause) {
    // A stranger may be turned away, and a small room may be unable to start.
    if (cause.lost_server && kind == Outsider::neighbour) throw;
  }
  for (auto& [index, player] : seats_) player.adrift |= index >= room_.size && index != spectator_seat;
  if (arrives) co_await check();
  unchecked_ = true;

  const int found = kind == Outsider::former     ? former_
                    : kind == Outsider::stranger ? guest_seat
                    : neighbours_                ? cast(step, *neighbours_)
                                                 : none;
  if (!seats_.contains(found) || (arrives && !seats_.at(found).seated())) co_return;
  seat = found;
  // It knows all that a member does, but for the members' secrets.
  Player& outsider = seats_.at(seat);
  outsider.eyes = cast(step, room_) == seat ? rival_of(seat) : cast(step, room_);
  json::object& variables = match_.variables.at(seat);
  for (const auto& [name, value] : room_.ticket.public_variables(profile)) variables[name] = value;
  for (const auto& [name, value] : match_.variables.at(outsider.eyes)) {
    if (!profile.secrets.contains(name) && !name.starts_with(cookie_mark) && outsider.eyes != seat)
      variables.emplace(name, value);
  }
}

// Afterwards the newcomer is the scenario's stranger.
Task Play::enter(const Step& step, std::size_t index) {
  const Profile& profile = match_.profile;
  const auto bar = enum_named<Bar>(bar_names, step.name);
  if (!bar || !profile.room || seats_.contains(guest_seat)) {
    course_.skipped_steps = true;
    co_return;
  }
  co_await check();
  Newcomer newcomer{profile.cast_of(1)};
  if (bar == Bar::wrong_password) newcomer.changes["password"] = "not-" + profile.room->password.value_or("");
  if (bar == Bar::empty_password) newcomer.changes["password"] = "";
  if (bar == Bar::no_password) newcomer.changes["password"] = nullptr;
  Player& guest = seats_.try_emplace(guest_seat, guest_seat, match_, newcomer.cast).first->second;
  guest.adrift = true;
  match_.record(Placed{guest_seat, Standing::stranger});
  Visit visit{.action = Action::enter, .how = step.name, .bar = *bar};
  course_.exposure = {match_.now(), index, "a newcomer: " + step.name};
  try {
    co_await room_.ticket.enrol(match_, room_.size, false, match_.variables.at(guest_seat), newcomer);
    co_await guest.join();
    co_await ask_again(match_, guest);
    // Only a greeting for members that awaits something of the game's own is a welcome.
    visit.seated = profile.room->join == none && std::ranges::any_of(profile.greetings, [&](const Greeting& greeting) {
                     return (greeting.by & newcomer.cast) != 0 && greeting.await &&
                            (!greeting.await->pattern.clauses.empty() || !greeting.captures.empty());
                   });
  } catch (const BrokeOff&) {
    // Which is just what should happen. If the server is gone, the check will show it.
    visit.seated = false;
  }
  if (guest.seated() && profile.room->join != none) {
    const std::string& name = profile.commands[profile.room->join].name;
    const Cue* cue = profile.cue_of(name);
    Step join{.action = Action::send, .seat = guest_seat, .calls = step.calls};
    if (join.calls.empty()) join.calls = {cue != nullptr ? cue->call : Call{name}};
    co_await send(join, index);
  }
  match_.record(std::move(visit));
  co_await check();
}

}  // namespace foulplay

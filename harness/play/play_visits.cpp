// The steps of a play that bring in an intruder.
#include <fmt/core.h>

#include "harness/codec/compose.hpp"
#include "harness/play/play.hpp"
#include "harness/play/sync.hpp"

namespace foulplay {

Task Play::intrude(const Step& step, std::size_t index) {
  json::object variables = match_.variables.at(step.seat);
  const bool is_forgery = step.forgery != Forgery::other_match || match_.profile.promises.credentials_tied_to_match;
  if (!match_.profile.credentials.contains(step.name) || !variables.contains(step.name) || !is_forgery) co_return;
  // It would have these only once it had been let in.
  for (const std::string& name : match_.profile.handed_out_late) {
    if (match_.profile.secrets.contains(name) && !match_.profile.credentials.contains(name)) variables.erase(name);
  }
  Intruder& intruder = intruder_.emplace(match_, match_.profile.cast_of(step.seat), step.action,
                                         fmt::format("`{}` {}", step.name, forgery_names.at(index_of(step.forgery))));
  try {
    co_await forge(match_, step, variables);
  } catch (const BrokeOff& refusal) {
    // A log-in step that refuses the forgery is just what should happen.
    if (refusal.lost_server) throw;
    co_return;
  }
  course_.exposure = {match_.now(), index, "a connection with " + intruder.visit().how};
  co_await intruder.knock(std::move(variables));
  if (!intruder.visit().seated) send_as_intruder(step, index);
}

void Play::send_as_intruder(const Step& step, std::size_t index) try {
  // In the victim's name, and far enough ahead not to pass for a repeat of one of its own.
  constexpr int lead = 1000;
  if (step.calls.empty() || !intruder_) return;
  Intruder& intruder = *intruder_;
  // Where commands carry the credential too, they carry the forged one.
  auto claimed = match_.variables;
  for (const auto& [name, value] : std::exchange(claimed.at(step.seat), intruder.variables())) {
    if (step.action == Action::barge && !match_.profile.secrets.contains(name))
      claimed.at(step.seat).emplace(name, value);
  }
  const Situation situation{match_.profile, match_.views, claimed,           match_.roster,
                            step.seat,      step.seat,    intruder.adapter()};
  for (const Message& message : compose(step, situation, seats_.at(step.seat).next_seq() + lead)) {
    course_.exposure = {match_.now(), index,
                        fmt::format("a connection with {}, which sent {}", intruder.visit().how, describe(message))};
    intruder.send(message);
  }
} catch (const Untranslatable& error) {
  match_.unsendable = error.what();
}

// A newcomer sends its calls when it has done only so many of the greetings.
Task Play::barge(const Step& step, std::size_t index) {
  json::object variables;
  try {
    co_await room_.ticket.enrol(match_, room_.size, false, variables);
  } catch (const BrokeOff& refusal) {
    if (refusal.lost_server) throw;
    // The match has no seat to spare. What it knows may still open a second connection to one.
    variables = room_.ticket.public_variables(match_.profile);
    seats_.at(step.seat).excuse();
  }
  Intruder& intruder = intruder_.emplace(match_, match_.profile.cast_of(room_.size), step.action,
                                         fmt::format("{} of its greetings done", step.times));
  co_await intruder.barge(std::move(variables), step.times);
  send_as_intruder(step, index);
  co_await match_.until([&] { return intruder.visit().ending.has_value(); }, from_ms(50) + 2 * match_.slowest_barrier);
}

Task Play::overfill() {
  json::object variables;
  Intruder& intruder = intruder_.emplace(match_, member_role, Action::overfill, "one player too many");
  try {
    co_await room_.ticket.enrol(match_, scenario_.players, false, variables);
  } catch (const BrokeOff& refusal) {
    if (refusal.lost_server) throw;
    co_return;
  }
  co_await intruder.knock(std::move(variables));
}

Task Play::take_over(Player& seat) {
  co_await settle(match_, seat);
  // It may have been cut off for what it sent before. Spectators have no seat to take.
  if (!seat.seated() || seat.index() == spectator_seat) co_return;
  Intruder second(match_, seat.cast(), Action::take_over, "a seat's second connection");
  seat.excuse();
  json::object variables = match_.variables.at(seat.index());
  co_await log_in_again(match_, seat.cast(), variables);
  co_await second.knock(std::move(variables));
  if (!second.visit().seated) co_return;
  // The answer to a later message shows that the older connection has been left alive.
  if (!co_await match_.until([&] { return !seat.seated(); }, from_ms(1000)))
    seat.send(seat.pack_control(Opcode::ping, 0, true));
  co_await match_.until([&] { return !seat.seated() || seat.outstanding().empty(); }, patience);
  Visit visit = second.visit();
  visit.ending = seat.ending().value_or(ignored);
  match_.record(std::move(visit));
  co_await seat.leave();
}

}  // namespace foulplay

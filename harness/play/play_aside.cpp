// The steps that are played in another match, by clients of their own, while the seats stand by.
#include <fmt/core.h>

#include "harness/codec/compose.hpp"
#include "harness/play/attempt.hpp"
#include "harness/play/play.hpp"
#include "harness/play/race.hpp"
#include "harness/play/tampering.hpp"
#include "harness/trial/catalogue.hpp"

namespace foulplay {
namespace {

// The item that a name such as "join 2" stands for; null if there is none.
template <class Item>
const Item* join_part(const std::vector<Item>& items, std::string_view kind, std::string_view name) {
  const std::int64_t nth = number_after(kind, name).value_or(0);
  return nth >= 1 && nth <= std::ssize(items) ? &items[nth - 1] : nullptr;
}

std::string stage_of(const Step& step, const Profile& profile) {
  return step.greetings >= std::ssize(profile.greetings)
             ? ""
             : fmt::format(", with {} of its greetings done", step.greetings);
}

// A server may have only the one table.
Task leave_the_first_alone(std::map<int, Player>& seats) {
  for (auto& [index, seat] : seats) {
    if (index == 0) continue;
    co_await seat.leave();
    seat.away = true;
  }
}

}  // namespace

Task Play::play_aside(const Step& step, std::size_t index) {
  // So that a death is not pinned on the steps after it.
  if (std::ranges::any_of(room_.seats(),
                          [this](int seat) { return seats_.at(seat).ending() && !seats_.at(seat).away; }))
    co_await check();
  stand_by();
  if (match_.profile.shared_world) co_await leave_the_first_alone(seats_);
  if (turnstile_ != nullptr && step.action != Action::race && step.action != Action::haunt) co_await take_turnstile();
  const auto race = enum_named<Race>(race_names, step.name);
  try {
    if (step.action == Action::trial) co_await make_trial(step, index);
    if (step.action == Action::packet) co_await send_packets(step, index);
    if (step.action == Action::misjoin) co_await misjoin(step, index);
    if (step.action == Action::race && race) {
      course_.exposure = {match_.now(), index, "newcomers at once: " + step.name};
      co_await run_race(match_, *race, scenario_.seed);
    }
    if (const auto haunt = enum_named<Haunt>(haunt_names, step.name); step.action == Action::haunt && haunt) {
      course_.exposure = {match_.now(), index, "a newcomer who comes and goes: " + step.name};
      co_await haunt_a_room(match_, *haunt, scenario_.seed);
    }
  } catch (const BrokeOff&) {
    // A refusal is no news here, and if the server is gone, the seats will show it.
    side_variables_.clear();
  } catch (const Untranslatable& error) {
    course_.unsendable = error.what();
  }
  match_.tampering = {};
  if (turnstile_ != nullptr) turnstile_->release(this, match_.now());
}

// What the seats are shown from here on may be the others' doing.
void Play::stand_by() {
  for (Player& seat : seats_ | std::views::values) seat.excuse();
  match_.record(Visit{Action::barge});
  unchecked_ = true;
}

Task Play::take_side_ticket(bool must_be_unused) {
  const Profile& profile = match_.profile;
  const bool single_use = !profile.reconnects || std::ranges::any_of(profile.join_steps, &JoinStep::again);
  if (!side_variables_.empty() && !(must_be_unused && single_use)) co_return;
  SideMatch& side = side_.emplace(match_);
  co_await side.open(std::max(profile.players, 2), scenario_.seed);
  co_await side.enrol(0, side_variables_);
}

// The ticket is kept only while it is known to be good.
void Play::put_away(TrialClient& client, bool needed_a_seat) {
  for (const TranscriptLine& line : client.transcript) match_.record(Said{guest_seat, line.sent, line.text});
  if (client.seated() && !client.stops_early()) side_variables_ = client.variables();
  if (needed_a_seat && !client.seen.played) side_variables_.clear();
}

Situation Play::situation_of(TrialClient& client) {
  claimed_ = match_.variables;
  for (const auto& [name, value] : client.variables()) claimed_.front()[name] = value;
  return {match_.profile, match_.views, claimed_, match_.roster, 0, 0, client.adapter()};
}

void Play::send_calls(TrialClient& client, const Step& step) {
  const Step calls{.action = Action::send, .calls = step.calls};
  if (step.calls.empty() || !client.is_in()) return;
  for (const Message& message : compose(calls, situation_of(client), seats_.at(0).next_seq())) client.send(message);
}

Task Play::make_trial(const Step& step, std::size_t index) {
  const Profile& profile = match_.profile;
  std::string command = "{}";
  if (!step.calls.empty() && !profile.dialect.hooks.encode) {
    const std::vector<Message> messages =
        compose({.action = Action::send, .calls = step.calls}, match_.situation(0), seats_.at(0).next_seq());
    if (!messages.empty()) command = messages.front().payload;
  }
  const std::optional<Trial> trial = trial_named(step.name, profile, command);
  if (!trial) co_return static_cast<void>(course_.skipped_steps = true);
  const bool must_open = trial->demand == Trial::Demand::accept_handshake;
  const bool needs_a_seat = must_open || (!trial->corrupt_handshake && !trial->ahead);
  if (must_open) side_variables_.clear();
  co_await take_side_ticket(step.size == 0);
  TrialClient client(match_, side_variables_, profile.cast_of(0), step.greetings);
  course_.exposure = {match_.now(), index, step.name + (needs_a_seat ? stage_of(step, profile) : "")};
  co_await make_attempt(match_, client, client.handshake(), *trial, patience);
  put_away(client, needs_a_seat && (!trial->deflates || client.deflates || !client.is_in()));
  if (must_open && !client.seen.opened()) {
    // It counts only if a plain handshake does better, and a server that has no room may drop one without a word.
    co_await take_side_ticket(true);
    TrialClient control(match_, side_variables_, profile.cast_of(0), 0);
    co_await control.connect(control.handshake());
    if (!client.seen.status || !control.seen.opened()) co_return;
  }
  match_.record(Tried{&*trial, client.seen});
  if (needs_a_seat && !client.seated()) co_await leave_the_first_alone(seats_);
}

Task Play::send_packets(const Step& step, std::size_t index) {
  const Profile& profile = match_.profile;
  co_await take_side_ticket(true);
  TrialClient client(match_, side_variables_, profile.cast_of(0), step.greetings);
  co_await client.connect(client.handshake());
  co_await client.await_greetings(patience / 2);
  client.seen.played = client.is_in();
  std::string sent;
  for (const Message& message : client.is_in() ? compose_packets(step, situation_of(client)) : std::vector<Message>()) {
    course_.exposure = {match_.now(), index,
                        (sent += (sent.empty() ? "" : " and ") + describe(message)) + stage_of(step, profile)};
    client.send(message);
  }
  co_await see_off(client, step);
  put_away(client, true);
}

// What an odd message has left behind may show only in the next.
Task Play::see_off(TrialClient& client, const Step& step) {
  send_calls(client, step);
  co_await client.pass_barrier(patience / 10);
  co_await match_.until([&] { return client.seen.ending || !client.seen.opened(); }, a_moment);
}

Task Play::misjoin(const Step& step, std::size_t index) {
  const Profile& profile = match_.profile;
  const JoinStep* of_the_match = join_part(profile.match_steps, "match ", step.name);
  const JoinStep* request = of_the_match != nullptr ? of_the_match : join_part(profile.join_steps, "join ", step.name);
  const Greeting* greeting = join_part(profile.greetings, "greeting ", step.name);
  if (request == nullptr && (greeting == nullptr || !greeting->send))
    co_return static_cast<void>(course_.skipped_steps = true);
  const bool by_the_first = request != nullptr
                                ? is_for(request->by, profile.cast_of(0)) && request->seats != JoinStep::Seats::rest
                                : is_for(greeting->by, profile.cast_of(0));
  const int nth = by_the_first ? 0 : 1;
  const std::string edits = describe_edits(step.edits);
  const auto change = [&](Request& changed) {
    course_.exposure = {match_.now(), index, fmt::format("{}, with {}", request->name, edits)};
    tamper_with(changed, step.edits, match_.situation(0));
  };
  SideMatch side(match_);
  json::object variables;
  try {
    if (of_the_match != nullptr) match_.tampering = {request, change};
    co_await side.open(std::max(profile.players, 2), scenario_.seed);
    if (!by_the_first) co_await side.seat_host();
    match_.tampering = {request, change};
    co_await side.enrol(nth, variables);
  } catch (const BrokeOff&) {
    if (request != nullptr) match_.record(Misjoined{step.name, edits, match_.tampering.status});
    throw;
  }
  TrialClient client(match_, std::move(variables), profile.cast_of(nth));
  client.tamper = [&](const Greeting& each) -> std::optional<Message> {
    auto message = &each == greeting ? compose_edited(*greeting->send, step, situation_of(client)) : std::nullopt;
    if (message) course_.exposure = {match_.now(), index, describe(*message)};
    return message;
  };
  Request handshake = client.handshake();
  if (request != nullptr && request->connects) change(handshake);
  co_await client.connect(std::move(handshake), {}, patience / 5);
  co_await client.await_greetings(a_glance());
  co_await see_off(client, step);
  for (const TranscriptLine& line : client.transcript) match_.record(Said{guest_seat, line.sent, line.text});
}

// Long enough for the greetings of one who is welcome, where one who is not may be left waiting.
Time Play::a_glance() const {
  return (std::ssize(match_.profile.greetings) + 1) * (from_ms(50) + match_.slowest_barrier);
}

}  // namespace foulplay

// A client that never joined the match, or was refused, sends a member's message without that member's secrets.
#include "harness/codec/compose.hpp"
#include "harness/play/play.hpp"

namespace foulplay {
namespace {

constexpr std::string_view invented_secret = "0000000000000000";

// A file of secrets may have too few lines to give a stranger one of its own.
bool has_a_seats_account(const Match& match, const json::object& stranger) {
  return std::ranges::any_of(match.profile.given_secrets, [&](const GivenSecret& secret) {
    const json::value* own = secret.file.empty() ? nullptr : stranger.if_contains(secret.name);
    return own != nullptr && std::ranges::any_of(match.variables, [&](const json::object& seat) {
             return seat.contains(secret.name) && seat.at(secret.name) == *own;
           });
  });
}

}  // namespace

// With `name`, it asks for the seat's place with that secret made up.
Task Play::bring_trespasser(const Step& step, int victim) {
  const Profile& profile = match_.profile;
  co_await take_side_ticket(true);
  TrialClient& client = trespasser_.emplace(match_, side_variables_, profile.cast_of(0), step.greetings);
  const Request handshake = client.handshake();
  for (const auto& [name, value] : step.name.empty() ? json::object() : match_.variables.at(victim)) {
    if (!name.starts_with(cookie_mark))
      client.variables()[name] = profile.secrets.contains(name) ? json::value(invented_secret) : value;
  }
  co_await client.connect(handshake, {.stubborn = true});
  co_await client.await_greetings(step.name.empty() ? patience / 2 : a_glance());
}

Task Play::trespass(const Step& step, std::size_t index) {
  const Profile& profile = match_.profile;
  int victim = cast(step, room_);
  for (const int seat : room_.seats()) {
    if (const View& view = match_.views.at(seat); view.turn && view.turn == view.me) victim = seat;
  }
  const bool arrives = !trespasser_ || trespasser_->is_over();
  try {
    if (victim != none && arrives) co_await bring_trespasser(step, victim);
  } catch (const BrokeOff& refusal) {
    if (refusal.lost_server) throw;
  }
  // Its mere coming is not on trial.
  if (arrives) {
    match_.record(Visit{Action::trespass});
    co_await check();
    unchecked_ = true;
  }
  // One who is let in with a forged secret is seat.auth's.
  if (victim == none || !trespasser_ || !trespasser_->seen.opened() || trespasser_->is_in() != step.name.empty())
    co_return;
  TrialClient& client = *trespasser_;
  if (step.name.empty() && has_a_seats_account(match_, client.variables())) co_return;
  claimed_ = match_.variables;
  for (auto& variable : claimed_.at(victim)) {
    if (profile.secrets.contains(variable.key())) variable.value() = invented_secret;
  }
  const Situation situation{profile, match_.views, claimed_, match_.roster, victim, victim, client.adapter()};
  std::vector<Message> messages;
  try {
    messages =
        step.calls.empty() ? compose_packets(step, situation) : compose(step, situation, seats_.at(victim).next_seq());
  } catch (const Untranslatable& error) {
    course_.unsendable = error.what();
  }
  if (messages.empty()) co_return;
  if (turnstile_ != nullptr) co_await take_turnstile();
  for (Message& message : messages) {
    std::tie(message.seat, message.step, message.carries_call) = std::tuple(guest_seat, index, true);
    course_.exposure = {match_.now(), index, "a stranger sent " + describe(message)};
    match_.record(Said{guest_seat, true, describe(message)});
    client.send(message);
  }
  co_await client.pass_barrier(patience / 10);
  match_.record(Visit{.action = Action::trespass,
                      .how = step.name.empty() ? "the sender never joined" : "the sender was refused",
                      .sent = std::make_shared<const Message>(std::move(messages.back())),
                      .command = step.calls.empty() ? none : profile.command_index(step.calls.front().command)});
}

}  // namespace foulplay

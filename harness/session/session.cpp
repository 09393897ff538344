#include "harness/session/session.hpp"

#include <fmt/format.h>

#include <charconv>

#include "harness/model/assert.hpp"

namespace foulplay {

Session::Session(const Profile& profile)
    : outstanding(profile.reply, 0),
      next_seq(static_cast<std::int64_t>(std::max(profile.seq.low, 1.0))),
      highest_accepted(next_seq - 1),
      profile_(&profile) {}

void Session::greet(Owner& owner) {
  FOULPLAY_ASSERT(stage_ == Stage::connecting && outstanding.empty());
  stage_ = Stage::greeting;
  next_greeting_ = 0;
  send_greetings(owner);
  if (stage_ == Stage::seated) owner.on_greeted(std::nullopt);
}

void Session::send_greetings(Owner& owner) {
  json::object& variables = owner.variables();
  for (; next_greeting_ < profile_->greetings.size(); ++next_greeting_) {
    const Greeting& greeting = profile_->greetings[next_greeting_];
    if (!is_for(greeting.by, owner.cast())) continue;
    if (greeting.send) owner.transmit(utter(profile_->dialect, *greeting.send, variables), true);
    if (greeting.await) return;
  }
  const json::value* last = variables.if_contains("last_seq");
  const bool told = last != nullptr && last->is_int64() && static_cast<double>(last->get_int64()) <= profile_->seq.high;
  resumed_at = told ? last->get_int64() : highest_accepted;
  next_seq = std::max(next_seq, resumed_at + 1);
  outstanding = Outstanding(profile_->reply, resumed_at);
  stage_ = Stage::seated;
}

void Session::hear_greeting(std::string_view payload, Owner& owner) {
  const Greeting& greeting = profile_->greetings[next_greeting_];
  const json::value message = read_json(unwrap(profile_->dialect, payload).text).value_or(nullptr);
  json::object& variables = owner.variables();
  if (!payload.starts_with(greeting.await->prefix) || !greeting.await->pattern.matches(message)) {
    if (const auto& refused = profile_->reply.refused; refused && refused->matches(message))
      owner.on_greeted(fmt::format("{}: it was refused: {}", greeting.name, legible(profile_->dialect, payload)));
    return;
  }
  std::optional<std::string> fault;
  for (const auto& [name, pointer] : greeting.captures) {
    if (const json::value* value = find_at(message, pointer.fill(variables, Template::Syntax::header))) {
      variables[name] = *value;
    } else {
      fault = fmt::format("{}: the message has nothing to capture as `{}`", greeting.name, name);
    }
  }
  ++next_greeting_;
  send_greetings(owner);
  owner.on_greeted(fault);
}

void Session::hear(std::string_view payload, Owner& owner, UsualAnswer* usual) {
  if (usual != nullptr && stage_ == Stage::seated) {
    const Answer* answer = usual->recognise(payload);
    if (answer != nullptr && outstanding.answer_oldest(*answer, owner)) return;
  }
  if (stage_ == Stage::absent) return;
  const Dialect& dialect = profile_->dialect;
  if (const auto beat = dialect.heartbeats.find(payload); beat != dialect.heartbeats.end())
    return owner.transmit(beat->second, false);
  owner.on_payload(payload);
  if (std::ranges::any_of(dialect.farewells, [&](const std::string& prefix) { return payload.starts_with(prefix); }))
    return owner.on_farewell();
  if (stage_ == Stage::greeting) hear_greeting(payload, owner);

  const Unwrapped message = unwrap(dialect, payload);
  Heard heard{.text = message.text.empty() ? payload : message.text, .update = &owner.read(message)};
  if (usual != nullptr && !dialect.binary() && profile_->reply.style == ReplyFormat::Style::each)
    usual->learn(payload, *heard.update);
  outstanding.read(heard);
  owner.on_heard(heard);
  outstanding.release(owner);
}

void Session::hear_pong(std::string_view payload, Owner& owner) {
  std::int64_t number = 0;
  std::from_chars(payload.data(), payload.data() + payload.size(), number);
  outstanding.read_pong(number);
  outstanding.release(owner);
}

void Session::end(Owner& owner) {
  stage_ = Stage::absent;
  outstanding.abandon(true, owner);
}

std::string Session::place() const {
  const bool greeting = stage_ == Stage::greeting && next_greeting_ < profile_->greetings.size();
  return greeting ? profile_->greetings[next_greeting_].name : profile_->join_steps.back().name;
}

}  // namespace foulplay

#include "harness/session/session.hpp"

#include <fmt/format.h>

#include <charconv>

#include "harness/codec/delimited.hpp"
#include "harness/model/assert.hpp"
#include "harness/model/printable.hpp"

namespace foulplay {
namespace {

// Nothing looks at the clock until a frame has been dealt with.
void limit_messages(std::size_t count) {
  if (count > 10'000) throw Untranslatable("the server sent a frame with over 10,000 messages");
}

}  // namespace

Session::Session(const Profile& profile)
    : outstanding(profile.reply, 0),
      next_seq(static_cast<std::int64_t>(std::max(profile.seq.low, 1.0))),
      highest_accepted(next_seq - 1),
      profile_(&profile) {}

void Session::greet(Owner& owner) try {
  FOULPLAY_ASSERT(stage_ == Stage::connecting && outstanding.empty());
  stage_ = Stage::greeting;
  next_greeting_ = 0;
  skipped_ = owner.variables().contains(signed_up) ? Greeting::Occasion::signup : Greeting::Occasion::again;
  keepalive_due_ = 0;
  if (const auto& adapter = profile_->dialect.adapter) adapter_ = adapter->open(owner.variables());
  send_greetings(owner);
  if (stage_ == Stage::seated) owner.on_greeted(std::nullopt);
} catch (const Untranslatable& error) {
  owner.on_untranslatable(error.what());
}

void Session::send_greetings(Owner& owner) {
  json::object& variables = owner.variables();
  for (; next_greeting_ < std::min(profile_->greetings.size(), owner.most_greetings()); ++next_greeting_) {
    const Greeting& greeting = profile_->greetings[next_greeting_];
    if (!is_for(greeting.by, owner.cast()) || greeting.occasion == skipped_) continue;
    if (greeting.send) {
      const std::optional<Message> instead = owner.in_place_of(greeting);
      owner.transmit(instead ? *instead : utter(profile_->dialect, adapter(), *greeting.send, variables), true);
    }
    if (greeting.await) return;
  }
  const json::value* last = variables.if_contains("last_seq");
  const bool told = last != nullptr && last->is_int64() && static_cast<double>(last->get_int64()) <= profile_->seq.high;
  resumed_at = told ? last->get_int64() : highest_accepted;
  next_seq = std::max(next_seq, resumed_at + 1);
  outstanding = Outstanding(profile_->reply, resumed_at);
  stage_ = Stage::seated;
}

void Session::hear_greeting(const Unwrapped& unwrapped, std::string_view frame, Owner& owner) {
  const Greeting& greeting = profile_->greetings[next_greeting_];
  const json::value message = read_json(unwrapped.text).value_or(nullptr);
  json::object& variables = owner.variables();
  if (!frame.starts_with(greeting.await->prefix) || !greeting.await->pattern.matches(message)) {
    if (const auto& refused = profile_->reply.refused; refused && refused->matches(message))
      owner.on_greeted(fmt::format("{}: it was refused: {}", greeting.name, unwrapped.text));
    return;
  }
  std::optional<std::string> fault;
  for (const auto& [name, pointers] : greeting.captures) {
    if (const json::value* value = find_capture(message, pointers, variables)) {
      variables[name] = *value;
    } else {
      fault = fmt::format("{}: the message has nothing to capture as `{}`", greeting.name, name);
    }
  }
  if (greeting.occasion == Greeting::Occasion::signup) variables[signed_up] = true;
  if (adapter_) adapter_->note_secrets(variables);
  ++next_greeting_;
  send_greetings(owner);
  owner.on_greeted(fault);
}

void Session::hear(std::string_view payload, Owner& owner, UsualAnswer* usual) try {
  if (usual != nullptr && stage_ == Stage::seated) {
    const Answer* answer = usual->recognise(payload);
    if (answer != nullptr && outstanding.answer_oldest(*answer, owner)) return;
  }
  const Dialect& dialect = profile_->dialect;
  if (dialect.between.empty() || dialect.hooks.decode) return hear_frame(payload, owner, usual);
  const std::vector<std::string_view> parts = split_at(payload, dialect.between);
  limit_messages(parts.size());
  for (const std::string_view part : parts) {
    if (!part.empty()) hear_frame(part, owner, nullptr);
  }
} catch (const Untranslatable& error) {
  owner.on_untranslatable(error.what());
}

bool Session::says_farewell(std::string_view frame) const {
  return std::ranges::any_of(profile_->dialect.farewells,
                             [&](const std::string& prefix) { return frame.starts_with(prefix); });
}

void Session::hear_frame(std::string_view frame, Owner& owner, UsualAnswer* usual) {
  const Dialect& dialect = profile_->dialect;
  if (stage_ == Stage::absent || (dialect.adapter && !adapter_)) return;
  if (const auto beat = dialect.heartbeats.find(frame); beat != dialect.heartbeats.end())
    return owner.transmit({.payload = beat->second}, false);
  if (says_farewell(frame)) {
    owner.on_frame(frame, {});
    return owner.on_farewell();
  }
  if (dialect.encoding != Dialect::Encoding::json || dialect.hooks.decode || dialect.batched)
    return hear_decoded(frame, owner);
  owner.on_frame(frame, {});
  hear_message(unwrap_json(dialect, frame), frame, owner, adapter_ ? nullptr : usual);
}

void Session::hear_decoded(std::string_view frame, Owner& owner) {
  const Dialect& dialect = profile_->dialect;
  const AdapterLink::Decoded decoded = decode_frame(dialect, adapter(), frame);
  limit_messages(decoded.messages.size());
  owner.on_frame(frame, dialect.binary() || !is_utf8(frame) ? decoded.messages : std::span<const std::string>());
  for (const std::string& reply : decoded.replies) owner.transmit({.payload = reply}, false);
  if (decoded.messages.empty()) hear_message({"", frame}, frame, owner);
  // What stands before JSON may hold an answer's number.
  const std::string_view head = dialect.answer_prefix ? unwrap_json(dialect, frame).head : frame;
  for (const std::string& text : decoded.messages) {
    const bool last = &text == &decoded.messages.back();
    hear_message({text, last ? head : ""}, last ? frame : "", owner);
  }
}

void Session::hear_message(const Unwrapped& message, std::string_view frame, Owner& owner, UsualAnswer* usual) {
  if (stage_ == Stage::greeting) hear_greeting(message, frame, owner);
  Heard heard{.text = message.text.empty() ? frame : message.text, .update = &owner.read(message)};
  if (usual != nullptr && profile_->reply.style == ReplyFormat::Style::each) usual->learn(frame, *heard.update);
  outstanding.read(heard);
  const bool captured = !heard.update->captures.empty();
  owner.on_heard(heard);
  outstanding.release(owner);
  if (adapter_ && captured) adapter_->note_secrets(owner.variables());
  if (profile_->dialect.hooks.reduce && !message.reduced && !message.text.empty()) reduce(message.text, owner);
}

void Session::reduce(std::string_view message, Owner& owner) {
  const json::value* me = owner.variables().if_contains("me");
  const std::string view = adapter_->reduce(message, me == nullptr ? json::value() : *me);
  if (!view.empty()) hear_message({fmt::format(R"({{"{}":{}}})", reduced_view, view), "", true}, "", owner);
}

void Session::keep_alive(Time now, Owner& owner) try {
  const auto& keepalive = profile_->dialect.keepalive;
  if (!keepalive || stage_ != Stage::seated || now < keepalive_due_) return;
  if (std::exchange(keepalive_due_, now + keepalive->every) != 0)
    owner.transmit(utter(profile_->dialect, adapter(), keepalive->send, owner.variables()), false);
} catch (const Untranslatable& error) {
  owner.on_untranslatable(error.what());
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

#include "harness/play/greeter.hpp"

#include <fmt/core.h>

#include <boost/json/parse.hpp>

#include "harness/codec/dialect.hpp"

namespace foulplay {

void Greeter::start(const Profile& profile, const json::object& variables, Link& link) {
  for (; !done(profile); ++next_) {
    const Greeting& greeting = profile.join_steps.back().greetings[next_];
    if (greeting.send) {
      const std::string payload = utter(profile.dialect, *greeting.send, variables);
      if (on_sent) on_sent(payload);
      link.send(payload, Framing::text);
    }
    if (greeting.await) return;
  }
}

std::optional<std::string> Greeter::hear(std::string_view payload, TaskContext& context, json::object& variables,
                                         Link& link) {
  if (done(context.profile)) return std::nullopt;
  const Greeting& greeting = context.profile.join_steps.back().greetings[next_];
  if (!greeting.await || !payload.starts_with(greeting.await->prefix)) return std::nullopt;
  json::error_code not_json;
  const Document message{json::parse(unwrap(context.profile.dialect, payload).text, not_json, {}, {.max_depth = 256})};
  if (!greeting.await->pattern.matches(message.body)) return std::nullopt;
  std::optional<std::string> fault;
  if (const auto missing = capture(greeting.captures, message, variables, context))
    fault = fmt::format("{}: the message has nothing to capture as `{}`", place(context.profile), *missing);
  ++next_;
  start(context.profile, variables, link);
  return fault;
}

std::string Greeter::place(const Profile& profile) const {
  const JoinStep& step = profile.join_steps.back();
  return done(profile) ? step.name : step.greetings[next_].name;
}

std::unique_ptr<Link> connect(TaskContext& context, const json::object& variables, LinkOptions options,
                              Listener& listener) {
  options.upgrade = true;
  options.binary = context.profile.dialect.binary();
  return context.network.open(request_for(context.profile.join_steps.back(), variables), options, listener);
}

bool answer_heartbeat(const Dialect& dialect, std::string_view payload, Link& link) {
  const auto beat = dialect.heartbeats.find(payload);
  if (beat != dialect.heartbeats.end()) link.send(beat->second, Framing::text);
  return beat != dialect.heartbeats.end();
}

bool is_farewell(const Dialect& dialect, std::string_view payload) {
  return std::ranges::any_of(dialect.farewells, [&](const std::string& prefix) { return payload.starts_with(prefix); });
}

}  // namespace foulplay

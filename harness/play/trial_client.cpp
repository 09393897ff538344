#include "harness/play/trial_client.hpp"

#include "harness/play/persistence.hpp"
#include "harness/state/updates.hpp"

namespace foulplay {
namespace {

constexpr std::string_view barrier_payload = "foulplay";

// A client that stops early may still be sent what a later greeting would have captured.
void keep_secrets_of_greetings(TaskContext& context, std::string_view text, const json::object& variables) {
  const json::value message = read_json(text).value_or(nullptr);
  for (const Greeting& greeting : context.profile.greetings) {
    if (!greeting.await || !greeting.await->pattern.matches(message)) continue;
    for (const auto& [name, pointers] : greeting.captures) {
      const json::value* value = find_capture(message, pointers, variables);
      if (value != nullptr && context.profile.secrets.contains(name)) context.keep_secret(secret_text(*value));
    }
  }
}

}  // namespace

Request TrialClient::handshake() const {
  return request_for(context_.profile.join_steps.back(), variables_, context_.network.home());
}

void TrialClient::open(const Request& request, LinkOptions options) {
  options.upgrade = true;
  options.binary = context_.profile.dialect.binary();
  seen = {};
  offered_ = request.headers;
  session_.connect();
  link_ = context_.network.open(request, options, *this);
}

Task TrialClient::connect(Request request, LinkOptions options, Time limit) {
  Persistence persistence(context_, &Admission::connections, true);
  do {
    co_await persistence.wait();
    open(request, options);
    co_await context_.until([this] { return seen.status || is_over(); }, limit);
  } while (seen.status && persistence.should_retry(answer_, ""));
}

Task TrialClient::await_greetings(Time limit) {
  co_await context_.until([this] { return !seen.opened() || seated() || is_over(); }, limit);
}

Task TrialClient::pass_barrier(Time limit) {
  if (!seen.opened() || seen.ending || !link_) co_return;
  link_->send_control(Opcode::ping, barrier_payload);
  co_await context_.until(
      [this, passed = seen.barriers_passed] { return seen.ending || seen.barriers_passed > passed; }, limit);
}

Task TrialClient::ask_for_state(Time limit) {
  const Profile& profile = context_.profile;
  if (!profile.query || !is_in()) co_return;
  asking_ = true;
  send(utter(profile.dialect, adapter(), profile.query->send, variables_));
  co_await context_.until([this] { return was_shown_state || is_over(); }, limit);
}

void TrialClient::send(const Message& message) {
  if (!seen.opened() || !link_) return;
  note(describe(message), true);
  link_->send(message.payload, message.framing);
}

void TrialClient::hang_up() {
  link_.reset();
  dismissed_ = true;
}

bool TrialClient::stops_early() const { return greetings_ < context_.profile.greetings.size(); }

void TrialClient::note(std::string text, bool sent) {
  constexpr std::size_t most_lines = 12;
  // Whole or not at all, because a secret cut in two could not be redacted.
  if (text.size() > 32'768) text = '(' + std::to_string(text.size()) + " bytes)";
  if (transcript.size() < most_lines) transcript.push_back({0, sent, std::move(text)});
}

void TrialClient::on_response(const Response& response) {
  seen.status = response.status;
  answer_ = {response.status, "", response.headers};
  note("(status " + std::to_string(response.status) + ')');
  if (!seen.opened()) return;
  for (const std::string_view name : {std::string_view("Sec-WebSocket-Protocol"), extensions_header}) {
    const std::string* agreed = find_header(response.headers, name);
    if (agreed == nullptr || agreed->empty()) continue;
    if (find_header(offered_, name) == nullptr) seen.unoffered = std::string(name) + ": " + *agreed;
    deflates |= agreed->find(deflate_extension) != std::string::npos;
  }
  session_.greet(*this);
}

void TrialClient::on_failure(const std::string& cause) {
  seen.failure = cause;
  seen.wrong_accept = cause == wrong_accept;
}

void TrialClient::on_message(std::string_view payload) {
  // In an encoding of the game's own, a secret could not be found to be redacted.
  note(context_.profile.dialect.sends_json() ? std::string(payload) : "(a message)");
  if (!dismissed_) session_.hear(payload, *this);
}

void TrialClient::on_pong(std::string_view payload) {
  if (payload == barrier_payload) {
    ++seen.barriers_passed;
  } else if (!awaited_pong || seen.pong != awaited_pong) {
    seen.pong = payload;
  }
}

void TrialClient::on_closed(int ending) {
  seen.ending = ending;
  note('(' + describe_endings({ending}) + ')');
}

std::optional<Message> TrialClient::in_place_of(const Greeting& greeting) {
  const std::vector<Greeting>& all = context_.profile.greetings;
  said_all_ = std::none_of(&greeting + 1, all.data() + all.size(),
                           [this](const Greeting& later) { return later.send && is_for(later.by, cast_); });
  return tamper ? tamper(greeting) : std::nullopt;
}

void TrialClient::transmit(const Message& message, bool greeting) {
  greeting ? send(last_greeting_ = message) : link_->send(message.payload, Framing::text);
}

void TrialClient::on_greeted(const std::optional<std::string>& fault) {
  context_.keep_secrets(variables_);
  dismissed_ |= fault.has_value();
}

const Update& TrialClient::read(const Unwrapped& message) {
  const Profile& profile = context_.profile;
  if (stops_early() && !profile.secrets.empty()) keep_secrets_of_greetings(context_, message.text, variables_);
  // Only these two need it: the answer to the query, and a secret that a message hands out.
  if (!asking_ && (profile.refreshed.empty() || profile.secrets.empty())) return update_;
  update_ = read_update(profile, message);
  was_shown_state |= asking_ && update_.answers_query;
  for (const auto& [name, value] : update_.captures) {
    if (profile.secrets.contains(name)) context_.keep_secret(secret_text(value));
  }
  return update_;
}

}  // namespace foulplay

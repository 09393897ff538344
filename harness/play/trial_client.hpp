#pragma once

#include "harness/model/result.hpp"
#include "harness/model/trial.hpp"
#include "harness/play/client.hpp"

namespace foulplay {

// A client of which the History gets only a summary. It joins as far as it is told to, and throws at no refusal.
class TrialClient final : public Client {
 public:
  explicit TrialClient(TaskContext& context, json::object variables = {}, Roles cast = member_role,
                       int greetings = all_greetings)
      : Client(context.profile),
        context_(context),
        variables_(std::move(variables)),
        cast_(cast),
        greetings_(greetings) {}

  // The profile's own handshake.
  Request handshake() const;
  void open(const Request& request, LinkOptions options = {});
  // Until it is answered with anything but "try later".
  Task connect(Request request, LinkOptions options = {}, Time limit = patience);
  Task await_greetings(Time limit);
  // Until a ping is answered.
  Task pass_barrier(Time limit);
  // Until the profile's query is, if it has one.
  Task ask_for_state(Time limit);
  void send(const Message& message);
  void repeat_last_greeting() { send(last_greeting_); }
  void note(std::string text, bool sent = false);

  Link& link() { return *link_; }
  void hang_up();
  json::object& variables() override { return variables_; }
  // It has been refused or closed, or has failed.
  bool is_over() const {
    return dismissed_ || seen.ending || !seen.failure.empty() || seen.status.value_or(101) != 101;
  }
  bool is_in() const { return seated() && !is_over(); }
  bool stops_early() const;
  // It has sent its last greeting, which may not have been answered.
  bool has_said_all() const { return seated() || said_all_; }

  Attempt seen;
  std::optional<std::string> awaited_pong;  // Once it has come, no other takes its place in `seen`.
  bool deflates = false;
  bool was_shown_state = false;
  std::vector<TranscriptLine> transcript;
  std::function<std::optional<Message>(const Greeting&)> tamper;

 private:
  void on_response(const Response& response) override;
  void on_failure(const std::string& cause) override;
  void on_message(std::string_view payload) override;
  void on_pong(std::string_view payload) override;
  void on_fault(const std::string& cause) override { seen.failure = cause; }
  void on_closed(int ending) override;

  Roles cast() const override { return cast_; }
  std::size_t most_greetings() const override { return greetings_; }
  std::optional<Message> in_place_of(const Greeting& greeting) override;
  void transmit(const Message& message, bool greeting) override;
  void on_greeted(const std::optional<std::string>& fault) override;
  void on_farewell() override { dismissed_ = true; }
  void on_untranslatable(const std::string& /*cause*/) override { dismissed_ = true; }
  const Update& read(const Unwrapped& message) override;
  void on_heard(Heard& /*heard*/) override {}
  void on_settled(Pending& /*pending*/) override {}

  TaskContext& context_;
  json::object variables_;
  Roles cast_;
  std::size_t greetings_;
  Headers offered_;
  Response answer_;
  Update update_;
  Message last_greeting_;
  bool said_all_ = false;
  bool asking_ = false;
  bool dismissed_ = false;
};

}  // namespace foulplay

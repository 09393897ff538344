#pragma once

#include "harness/play/client.hpp"
#include "harness/play/match.hpp"

namespace foulplay {

// A connection that has no seat of its own: one with a forged credential, one player too many, or a seat's second.
// It ignores close frames, as an attacker would.
class Intruder final : public Client {
 public:
  Intruder(Match& match, Roles cast, Action action, std::string how)
      : Client(match.profile), match_(match), cast_(cast), visit_{action, std::move(how)} {}

  // Returns once it is seated or turned away, or has plainly been left waiting.
  Task knock(json::object variables);
  // Goes through only so many of the greetings.
  Task barge(json::object variables, std::size_t greetings);
  void send(const Message& message);

  const Visit& visit() const { return visit_; }
  json::object& variables() override { return variables_; }

 private:
  void on_message(std::string_view payload) override { session_.hear(payload, *this); }
  std::size_t most_greetings() const override { return most_greetings_; }
  Roles cast() const override { return cast_; }
  void on_closed(int ending) override;

  void on_frame(std::string_view frame, std::span<const std::string> messages) override {
    match_.transcribe(guest_seat, frame, messages);
  }
  void on_greeted(const std::optional<std::string>& fault) override;
  const Update& read(const Unwrapped& message) override;
  void on_heard(Heard& heard) override;
  void on_settled(Pending& /*pending*/) override {}

  Match& match_;
  Roles cast_;
  Visit visit_;
  json::value asked_for_;  // The match.
  json::object variables_;
  Update update_;
  std::size_t most_greetings_ = SIZE_MAX;
  bool elsewhere_ = false;  // Its credential rightly seated it in another match.
};

// Replaces one of a seat's secrets as the step says, and redoes the log-in steps that follow from it.
Task forge(Match& match, const Step& step, json::object& variables);

}  // namespace foulplay

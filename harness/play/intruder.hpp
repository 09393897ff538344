#pragma once

#include "harness/play/greeter.hpp"
#include "harness/play/match.hpp"

namespace foulplay {

// A connection that has no seat of its own: one with a forged credential, one player too many, or a seat's second.
// It ignores close frames, as an attacker would.
class Intruder final : public Listener {
 public:
  Intruder(Match& match, Action action, std::string how) : match_(match), visit_{action, std::move(how)} {}

  // Returns once it is seated or turned away, or has plainly been left waiting.
  Task knock(json::object variables);
  void send(std::string_view payload);

  const Visit& visit() const { return visit_; }
  const json::object& variables() const { return variables_; }

 private:
  void on_response(const Response& response) override;
  void on_failure(const std::string& cause) override { failure_ = cause; }
  void on_message(std::string_view payload) override;
  void on_closed(int ending) override;

  Match& match_;
  Visit visit_;
  json::object variables_;
  Greeter greeter_;
  std::unique_ptr<Link> link_;
  std::optional<int> status_;
  std::optional<std::string> failure_;
  bool elsewhere_ = false;  // Its credential rightly seated it in another match.
};

// Replaces one of a seat's secrets as the step says, and redoes the log-in steps that follow from it.
Task forge(Match& match, const Step& step, json::object& variables);

}  // namespace foulplay

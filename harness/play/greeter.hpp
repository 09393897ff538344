#pragma once

#include "harness/play/handshake.hpp"

namespace foulplay {

// Goes through the greetings of a socket that has just opened.
class Greeter {
 public:
  void start(const Profile& profile, const json::object& variables, Link& link);
  // Returns what went wrong, if anything.
  std::optional<std::string> hear(std::string_view payload, TaskContext& context, json::object& variables, Link& link);

  bool done(const Profile& profile) const { return next_ == profile.join_steps.back().greetings.size(); }
  // Where it has got to, for an error.
  std::string place(const Profile& profile) const;

  // Told of each message that it sends.
  std::function<void(std::string_view)> on_sent;

 private:
  std::size_t next_ = 0;
};

// Opens the WebSocket of a profile's last join step.
std::unique_ptr<Link> connect(TaskContext& context, const json::object& variables, LinkOptions options,
                              Listener& listener);
// Returns whether the message was a heartbeat.
bool answer_heartbeat(const Dialect& dialect, std::string_view payload, Link& link);
// Whether the server ends the session with this message, though it may leave the socket open.
bool is_farewell(const Dialect& dialect, std::string_view payload);

}  // namespace foulplay

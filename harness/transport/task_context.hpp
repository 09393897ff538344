#pragma once

#include "harness/model/hex.hpp"
#include "harness/model/profile.hpp"
#include "harness/transport/admission.hpp"
#include "harness/transport/network.hpp"
#include "harness/transport/task.hpp"

namespace foulplay {

// Ends a play early.
class BrokeOff : public std::runtime_error {
 public:
  BrokeOff(const std::string& cause, bool server_silent, int http_status = 0)
      : std::runtime_error(cause), lost_server(server_silent), status(http_status) {}
  bool lost_server;
  int status;
};

// How long a live server may take over anything before it counts as not responding.
inline constexpr Time patience = from_ms(10'000);

// One chain of tasks, and the place where it rests.
struct Lane {
  Task task;
  Waiter waiter;
};

// What a task needs to talk to a server. Several lanes may share one.
class TaskContext {
 public:
  TaskContext(const Profile& played, Network& through)
      : profile(played), network(through), secrets(played.constant_secrets) {}

  void advance(Lane& lane) {
    waiter_ = &lane.waiter;
    lane.waiter.run(lane.task, now());
  }
  Time now() const { return network.now(); }
  Waiter::Awaiter until(std::function<bool()> condition, Time limit) {
    return waiter_->until(std::move(condition), now() + limit);
  }
  Waiter::Awaiter sleep_until(Time time) {
    return waiter_->until([this, time] { return now() >= time; }, time);
  }
  // Runs them side by side, until all are done or one throws.
  Task together(std::vector<Task> tasks);
  void keep_secret(std::string text) {
    if (!text.empty() && std::ranges::count(secrets, text) == 0) secrets.push_back(std::move(text));
  }

  void keep_secrets(const json::object& variables) {
    for (const std::string& name : profile.secrets) {
      if (const json::value* value = variables.if_contains(name)) keep_secret(secret_text(*value));
    }
  }

  const Profile& profile;
  Network& network;
  std::vector<std::string> secrets;  // For redaction.

  // Without one, "try later" is a refusal like any other, as a load run must count it.
  Admission* admission = nullptr;
  bool unwelcome =
      false;  // What is being tried should be refused, so a refusal teaches nothing of the server's limits.
  std::function<bool()> may_give_way;  // To other matches, when the server has no room for all.
  Time shut_out = 0;

  // A change to the request of one join step, which may then go unanswered.
  struct Tampering {
    const JoinStep* step = nullptr;
    std::function<void(Request&)> change;
    int status = 0;
  };
  Tampering tampering;

 private:
  Waiter* waiter_ = nullptr;
};

}  // namespace foulplay

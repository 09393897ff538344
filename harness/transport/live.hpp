#pragma once

#include "harness/model/address.hpp"
#include "harness/transport/live_time.hpp"
#include "harness/transport/task_context.hpp"

namespace foulplay {

// Runs actors over real sockets, on the calling thread.
class LiveDriver {
 public:
  using MakeActor = std::function<std::unique_ptr<Actor>(Network&)>;
  using OnDone = std::function<void(Actor&)>;

  // The address must have passed the host guard.
  explicit LiveDriver(const Address& address);
  ~LiveDriver();

  // May be called from `on_done`.
  void add(const MakeActor& make, OnDone on_done);
  // Until every actor is done.
  void run();

 private:
  struct State;
  std::unique_ptr<State> state_;
};

// Runs one task to its end over real sockets. An exception that ends it is thrown from here.
void run_errand(const Address& address, const Profile& profile, const std::function<Task(TaskContext&)>& errand);

// Whether something listens there.
bool accepts(const Address& address);

}  // namespace foulplay

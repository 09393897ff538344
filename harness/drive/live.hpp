#pragma once

#include "harness/drive/address.hpp"
#include "harness/drive/desk.hpp"
#include "harness/drive/live_time.hpp"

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
void run_errand(const Address& address, const Profile& profile, const std::function<Task(Desk&)>& errand);

}  // namespace foulplay

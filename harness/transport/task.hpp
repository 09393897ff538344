#pragma once

#include <coroutine>
#include <exception>
#include <functional>
#include <utility>

#include "harness/model/time.hpp"

// Just enough of coroutines to write a scenario's steps as straight-line code with no I/O and no clock of their own.
namespace foulplay {

// Starts when awaited or started, and hands its exception to whoever awaits it.
class [[nodiscard]] Task {
 public:
  // NOLINTBEGIN(readability-identifier-naming, readability-convert-member-functions-to-static): the language's names.
  struct promise_type {
    std::coroutine_handle<> caller = std::noop_coroutine();
    std::exception_ptr failure;

    struct ResumeCaller : std::suspend_always {
      std::coroutine_handle<> await_suspend(std::coroutine_handle<promise_type> self) const noexcept {
        return self.promise().caller;
      }
    };
    Task get_return_object() { return Task(std::coroutine_handle<promise_type>::from_promise(*this)); }
    std::suspend_always initial_suspend() const noexcept { return {}; }
    ResumeCaller final_suspend() const noexcept { return {}; }
    void return_void() const {}
    void unhandled_exception() { failure = std::current_exception(); }
  };

  Task(Task&& other) noexcept : handle_(std::exchange(other.handle_, {})) {}
  ~Task() {
    if (handle_) handle_.destroy();
  }

  void start() const { handle_.resume(); }
  bool done() const { return handle_.done(); }

  bool await_ready() const { return false; }
  std::coroutine_handle<> await_suspend(std::coroutine_handle<> caller) const {
    handle_.promise().caller = caller;
    return handle_;
  }
  void await_resume() const {
    if (handle_.promise().failure) std::rethrow_exception(handle_.promise().failure);
  }
  // NOLINTEND(readability-identifier-naming, readability-convert-member-functions-to-static)

 private:
  explicit Task(std::coroutine_handle<promise_type> handle) : handle_(handle) {}

  std::coroutine_handle<promise_type> handle_;
};

// Where a chain of tasks rests until its condition holds or its deadline passes.
class Waiter {
 public:
  struct Awaiter {
    Waiter& waiter;
    bool await_ready() const { return waiter.condition_(); }
    void await_suspend(std::coroutine_handle<> sleeper) const { waiter.sleeper_ = sleeper; }
    bool await_resume() const { return waiter.condition_(); }
  };

  // Awaiting it gives whether the condition came to hold.
  Awaiter until(std::function<bool()> condition, Time deadline) {
    condition_ = std::move(condition);
    deadline_ = deadline;
    return {*this};
  }

  // Takes the task as far as it can go now. An exception that ends it is thrown from here.
  void run(const Task& task, Time now) {
    if (!std::exchange(started_, true)) task.start();
    while (is_due(now)) std::exchange(sleeper_, {}).resume();
    if (task.done()) task.await_resume();
  }

  bool is_due(Time now) const { return sleeper_ && (now >= deadline_ || condition_()); }
  Time deadline() const { return sleeper_ ? deadline_ : never; }

 private:
  std::function<bool()> condition_;
  Time deadline_ = never;
  std::coroutine_handle<> sleeper_;
  bool started_ = false;
};

}  // namespace foulplay

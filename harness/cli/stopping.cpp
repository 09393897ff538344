#include "harness/cli/stopping.hpp"

#include <csignal>
#include <cstdlib>
#include <new>

#include "harness/transport/live_time.hpp"

namespace foulplay {
namespace {

// Never touched, and given up when memory runs out, so that there is room to wind up and write the reports.
std::atomic<void*> reserve = nullptr;

void release_reserve() {
  ask_to_stop(Stop::no_memory);
  void* const block = reserve.exchange(nullptr);
  if (block == nullptr) throw std::bad_alloc();
  std::free(block);
}

std::atomic<Time> first_signal_at = never;

// `timeout` sends its one signal twice: to us, and to our group.
void on_signal(int signal) {
  ask_to_stop(Stop::interrupted);
  if (first_signal_at == never) first_signal_at = live_time();
  if (live_time() - first_signal_at < from_ms(300)) return;
  std::signal(signal, SIG_DFL);
  std::raise(signal);
}

}  // namespace

void stop_gracefully() {
  constexpr std::size_t reserve_bytes = std::size_t{16} << 20U;
  std::free(reserve.exchange(std::malloc(reserve_bytes)));
  std::set_new_handler(release_reserve);
  for (const int signal : {SIGINT, SIGTERM}) std::signal(signal, on_signal);
}

}  // namespace foulplay

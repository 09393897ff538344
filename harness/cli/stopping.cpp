#include "harness/cli/stopping.hpp"

#include <csignal>
#include <cstdlib>
#include <new>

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

}  // namespace

void stop_gracefully() {
  constexpr std::size_t reserve_bytes = std::size_t{16} << 20U;
  std::free(reserve.exchange(std::malloc(reserve_bytes)));
  std::set_new_handler(release_reserve);
  for (const int signal : {SIGINT, SIGTERM}) {
    std::signal(signal, [](int caught) {
      ask_to_stop(Stop::interrupted);
      std::signal(caught, SIG_DFL);
    });
  }
}

}  // namespace foulplay

#pragma once

#include <atomic>
#include <cstdint>
#include <string_view>

namespace foulplay {

// Why the whole process must wind up and report what it knows. None of these is the server's doing.
enum class Stop : std::uint8_t { not_asked, interrupted, no_descriptors, no_memory, adapter_failed };

inline std::atomic<Stop> stop_asked = Stop::not_asked;

// The first reason stands. A signal handler may call this.
inline void ask_to_stop(Stop reason) {
  Stop so_far = Stop::not_asked;
  stop_asked.compare_exchange_strong(so_far, reason);
}

inline bool stopping() { return stop_asked != Stop::not_asked; }

constexpr std::string_view describe(Stop reason) {
  if (reason == Stop::no_descriptors)
    return "Foulplay ran out of file descriptors, which is no fault of the server's; raise `ulimit -Hn`, or lower the "
           "profile's `parallel`";
  if (reason == Stop::no_memory)
    return "Foulplay ran out of memory, which is no fault of the server's; give it more, or lower the profile's "
           "`parallel`";
  if (reason == Stop::adapter_failed) return "the adapter failed, which is no fault of the server's";
  return "the run was interrupted";
}

// Of a run that ends before its work is done.
inline std::string_view why_cut_short() { return stopping() ? describe(stop_asked) : "the run's --time is up"; }

}  // namespace foulplay

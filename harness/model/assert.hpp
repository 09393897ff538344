#pragma once

#include <cstdio>
#include <cstdlib>

namespace foulplay {

[[noreturn]] inline void assertion_failed(const char* condition, const char* file, int line) {
  std::fprintf(stderr, "foulplay: %s:%d: a fault of ours: `%s` does not hold\n", file, line, condition);
  std::abort();
}

#ifdef FOULPLAY_ASSERTIONS
inline constexpr bool assertions = true;
#else
inline constexpr bool assertions = false;
#endif

// For our own invariants, in the builds that the tests run. Nothing that a server or a file says may break one.
#define FOULPLAY_ASSERT(condition) \
  (!::foulplay::assertions || (condition) ? void() : ::foulplay::assertion_failed(#condition, __FILE__, __LINE__))

}  // namespace foulplay

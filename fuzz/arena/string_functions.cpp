// ASan's own definitions of these are weak, and stay within reach under a second name. No header here may declare them.
#include "fuzz/arena/string_functions.hpp"

#include <dlfcn.h>

constinit thread_local bool foulplay::is_unsanitized = false;

// NOLINTBEGIN(bugprone-macro-parentheses, bugprone-reserved-identifier, readability-identifier-naming)
#define FOULPLAY_BYPASS(Result, name, parameters, arguments)                                        \
  extern "C" Result __interceptor_##name parameters;                                                \
  static const auto plain_##name = reinterpret_cast<Result(*) parameters>(dlsym(RTLD_NEXT, #name)); \
  extern "C" Result name parameters {                                                               \
    return foulplay::is_unsanitized ? plain_##name arguments : __interceptor_##name arguments;      \
  }

FOULPLAY_BYPASS(int, memcmp, (const void* first, const void* second, size_t bytes), (first, second, bytes))
FOULPLAY_BYPASS(int, bcmp, (const void* first, const void* second, size_t bytes), (first, second, bytes))
FOULPLAY_BYPASS(void*, memcpy, (void* to, const void* from, size_t bytes), (to, from, bytes))
FOULPLAY_BYPASS(void*, memmove, (void* to, const void* from, size_t bytes), (to, from, bytes))
FOULPLAY_BYPASS(void*, memset, (void* to, int byte, size_t bytes), (to, byte, bytes))
FOULPLAY_BYPASS(void*, memchr, (const void* within, int byte, size_t bytes), (within, byte, bytes))
FOULPLAY_BYPASS(size_t, strlen, (const char* text), (text))
// NOLINTEND(bugprone-macro-parentheses, bugprone-reserved-identifier, readability-identifier-naming)

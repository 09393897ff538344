// The subject of a fuzzer that foulplay_add_fuzzer builds. The linker takes it only if the program has no other.
#include "fuzz/arena/subject.hpp"
#include "harness/profile/load.hpp"

namespace foulplay {

// From cmake/own_profile.cpp.in.
std::string_view own_profile_text();
const char* own_profile_file();

Subject fuzz_subject() {
  Subject subject{parse_profile(own_profile_text(), own_profile_file()), make_core};
  read_given_secrets(subject.profile);
  return subject;
}

}  // namespace foulplay

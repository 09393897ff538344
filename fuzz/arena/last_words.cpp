#include "fuzz/arena/last_words.hpp"

#include <fmt/core.h>

#include <array>
#include <csignal>
#include <cstdlib>
#include <utility>

#include "fuzz/campaign/journal.hpp"
#include "harness/profile/scenario_file.hpp"

namespace foulplay {
namespace {

const Scenario* being_played = nullptr;
std::array<struct sigaction, NSIG> handlers_before{};

void say_last_words() {
  if (const Scenario* scenario = std::exchange(being_played, nullptr))
    fmt::print(stderr, "\n{0}{1}{0}", crashed_match_mark, write_scenario({*scenario}));
}

// After libFuzzer has set its own handlers, and in front of them. ASan has the other deadly signals.
bool listen_for_deaths() {
  struct sigaction action{};
  action.sa_flags = SA_SIGINFO;
  action.sa_sigaction = [](int signal, siginfo_t* details, void* context) {
    say_last_words();
    const struct sigaction& before = handlers_before.at(signal);
    sigaction(signal, &before, nullptr);
    if ((before.sa_flags & SA_SIGINFO) != 0) before.sa_sigaction(signal, details, context);
  };
  for (const int signal : {SIGABRT, SIGILL}) sigaction(signal, &action, &handlers_before.at(signal));
  return std::atexit(say_last_words) == 0;
}

}  // namespace

LastWords::LastWords(const Scenario& scenario) {
  [[maybe_unused]] static const bool listening = listen_for_deaths();
  being_played = &scenario;
}

LastWords::~LastWords() { being_played = nullptr; }

}  // namespace foulplay

// NOLINTBEGIN(bugprone-reserved-identifier, readability-identifier-naming): the sanitizers' hooks.
extern "C" void __asan_on_error() { foulplay::say_last_words(); }
extern "C" void __ubsan_on_report() { foulplay::say_last_words(); }
// NOLINTEND(bugprone-reserved-identifier, readability-identifier-naming)

#pragma once

#include <deque>

#include "harness/model/result.hpp"
#include "harness/oracle/round.hpp"

namespace foulplay {

// Where the oracles of one match write down tests and violations.
class VerdictLog {
 public:
  VerdictLog(const Profile& profile, std::size_t transcript_lines)
      : profile_(profile), transcript_lines_(transcript_lines) {}

  struct Violation {
    const Message* message = nullptr;
    int command = none;
    std::string detail;
    std::string expected;
    std::string seen;
    Fields harm;  // The changes that it rests on, if any.
  };

  // With `needs_twin`, the test counts only if that command also succeeds in this match.
  Evidence& tested(const RuleInfo& rule, int command, bool needs_twin);
  void violated(const RuleInfo& rule, Violation violation);

  void transcribe(int seat, bool sent, std::string_view text);
  void at(const StepBegun& begun) { std::tie(step_, turn_) = std::pair(begun.step, begun.turn); }
  void moved(std::string_view field, double distance);
  void lead(Lead lead);
  void feature(std::size_t hash) { result_.features.try_emplace(static_cast<std::uint32_t>(hash), step_); }

  std::size_t step() const { return step_; }
  PlayResult& result() { return result_; }
  PlayResult finish(Course course);

 private:
  const Profile& profile_;
  std::size_t transcript_lines_;
  std::size_t step_ = 0;
  int turn_ = 0;
  std::deque<TranscriptLine> transcript_;
  std::map<std::tuple<const RuleInfo*, int, bool>, Evidence> evidence_;
  PlayResult result_;
};

}  // namespace foulplay

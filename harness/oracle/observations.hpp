#pragma once

#include "harness/model/scene.hpp"
#include "harness/oracle/attendance.hpp"
#include "harness/oracle/verdict_log.hpp"

namespace foulplay {

// What a match shows beside its verdicts, for calibration, control runs and the fuzzers' feedback.
class Observations {
 public:
  Observations(const Profile& profile, const Scene& scene, VerdictLog& log)
      : profile_(profile), scene_(scene), log_(log) {}

  // What changed with nothing to explain it.
  void note_motion(const Round& round, const Attendance& attendance);
  // What became of each command, and what it touched.
  void note_outcomes(const Round& round);

 private:
  const Profile& profile_;
  const Scene& scene_;
  VerdictLog& log_;
  const Command* last_obeyed_ = nullptr;
  int last_step_ = none;  // Of a workflow, that was obeyed.
};

}  // namespace foulplay

#pragma once

#include "harness/oracle/appraisal.hpp"
#include "harness/oracle/attendance.hpp"
#include "harness/oracle/bookkeeper.hpp"
#include "harness/oracle/leads.hpp"
#include "harness/oracle/observations.hpp"
#include "harness/oracle/oracle.hpp"

namespace foulplay {

// Reads the History of one match, gathers it into rounds, and hands both to the oracles.
class Referee final : public History {
 public:
  Referee(const Profile& profile, const RuleSet& rules, Mode mode, std::size_t transcript_lines);

  void record(Event&& event) override;
  // `course` is what the play itself knows of how it went.
  PlayResult finish(Course course = {}) { return log_.finish(std::move(course)); }
  PlayResult& so_far() { return log_.result(); }

  // Told of each order as it settles.
  std::function<void(const Order&)> observer;
  // Told of each message, and of the name of the seat that heard it.
  std::function<void(std::string_view, std::string_view)> overhear;

 private:
  // It only moves the scene.
  void take(const Identified& /*identified*/) {}

  void take(const Placed& placed) { renewed_.new_match.set(placed.seat); }
  void take(const Connecting& connecting);
  void take(const Said& said) { log_.transcribe(said.seat, said.sent, said.text); }
  void take(const Heard& heard);
  void take(Order& order);
  void take(const Closure& closure);
  void take(Visit& visit);
  void take(const Backlog& backlog);
  void take(const Stall& stall);
  void take(const Printed& printed);
  void take(const StepBegun& begun) { log_.at(begun); }
  void take(const Checkpoint& checkpoint);
  void take(const Audit& audit);
  void take(const Census& census);
  void take(const Asserted& asserted);
  void take(const Replayed& replayed);
  void take(const Crash& crash);
  void take(const Tried& tried);
  void take(const Raced& raced);
  void take(const Refilled& refilled);
  void take(const Lag& lag);
  void take(const Misjoined& misjoined);

  Round open_round(const Views* before, Time now);
  void note_renewals(Round& round);
  void judge_unsettled(Time now);
  void judge_at_rest(Time now);
  void annotate_findings(const Round& round, Time now);
  void close_round(Round& round);

  const Profile& profile_;
  Scene scene_;
  VerdictLog log_;
  OracleContext context_{profile_, scene_.views, scene_.variables, scene_.post, log_};
  std::vector<std::unique_ptr<Oracle>> oracles_;
  std::vector<Oracle*> hearers_;
  std::vector<Oracle*> settlers_;
  Attendance attendance_{profile_, scene_.views};
  Glimpses glimpsed_;
  Mask mask_;
  Bookkeeper bookkeeper_;
  Leads leads_{context_};
  Observations observations_{profile_, scene_, log_};
  Round renewed_;  // Only what has begun anew since the last.
  std::array<std::optional<std::string>, seat_count> turns_;
  std::array<int, seat_count> phases_{};
  Views before_;
  std::vector<Order> orders_;
  std::optional<Visit> visit_;
  bool barged_ = false;
  std::size_t annotated_ = 0;  // Findings.
  std::optional<Time> first_checkpoint_;
  Time round_began_ = 0;
};

}  // namespace foulplay

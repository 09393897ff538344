#pragma once

#include "harness/oracle/appraisal.hpp"
#include "harness/oracle/bookkeeper.hpp"
#include "harness/oracle/oracle.hpp"

namespace foulplay {

// Takes the events of one match, gathers them into rounds, and hands both to the oracles.
class Referee {
 public:
  Referee(const OracleContext& context, const RuleSet& rules, Mode mode);

  void heard(const Heard& heard);
  void settled(Order order);
  void closed(const Closure& closure);
  void backlog(const Backlog& backlog);
  void replayed(std::string_view difference);
  void visited(Visit visit) { visit_ = std::move(visit); }

  // Every command has settled and every view is current.
  void checkpoint();
  // Judges the settled orders by their answers alone.
  void judge_answers();

  // The server has shown more entities than are worth the memory.
  bool overwhelmed() const;
  const Entities& roster() const { return census_.roster; }

 private:
  Round open_round(const Views* before);
  void note_outcomes(const Round& round);
  void close_round(const Round& round);
  void forget_the_departed();

  const OracleContext& context_;
  std::vector<std::unique_ptr<Oracle>> oracles_;
  Census census_;
  Mask mask_;
  Bookkeeper bookkeeper_;
  Views before_;
  std::vector<Order> orders_;
  std::optional<Visit> visit_;
  std::string last_obeyed_;
  std::size_t findings_with_state_ = 0;
};

}  // namespace foulplay

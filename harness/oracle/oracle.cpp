#include "harness/oracle/oracle.hpp"

#include <algorithm>

#include "harness/oracle/breach.hpp"

namespace foulplay {

void Oracle::violated_by_changes(const Round& round, VerdictLog::Violation violation) const {
  violation.seen = describe(round.unexplained, profile());
  violation.harm = harm_in(round, profile());
  violated(std::move(violation));
}

void Oracle::judge_foul(const Round& round, const Order& order, bool must_refuse, std::string_view expected) const {
  if (round.blames(order)) {
    // A numbered yes is enough by itself.
    const bool admitted = must_refuse && obeyed(order) && order.answered;
    violated(order, std::string(expected), describe(round.unexplained, profile()),
             admitted ? Fields() : harm_in(round, profile()));
  } else if (must_refuse && obeyed(order)) {
    violated(order, std::string(expected), "the server accepted it", harm_in(order, profile()));
  } else if (order.outcome != Outcome::throttled && order.outcome != Outcome::shed &&
             (round.after != nullptr || order.turned_down())) {
    withstood(order);
  }
}

void Oracle::judge_fouls(const Round& round, Foul foul, bool must_refuse, std::string_view expected) const {
  for (const Order& order : round.orders) {
    // Obeyed as the rival's, a command with a claim may be no foul at all, so it is seat.identity's.
    if (order.call().foul == foul && !order.call().may_pass_as_the_rivals())
      judge_foul(round, order, must_refuse, expected);
  }
}

void Oracle::judge_ending(const Closure& closure, Fault fault) const {
  if (!closure.faulty || closure.faulty->fault != fault) return;
  const Message& message = *closure.faulty;
  if (std::ranges::any_of(message.allowed, [&](int ending) {
        return ending == closure.ending || (ending == any_close && closure.ending != ignored);
      })) {
    tested();
  } else if (closure.ending == ignored || !(closure.excused || closure.offended || closure.fouled)) {
    // Anything else that the connection did may have ended it first, but cannot have kept it open.
    const std::string kind = message.defect.substr(0, message.defect.find(" at "));
    violated({&message, none, kind, describe_endings(message.allowed) + " for " + message.defect,
              describe_endings({closure.ending})});
  }
}

void Oracle::judge_trial(const Tried& tried) const {
  const Trial& trial = *tried.trial;
  const Endings& allowed = trial.rule == "close.size"        ? promises().oversize
                           : trial.rule == "close.malformed" ? promises().bad_utf8
                                                             : promises().framing;
  if (trial.rule != rule_.id ||
      (trial.demand == Trial::Demand::fail_connection && std::ranges::count(allowed, ignored) > 0))
    return;
  const std::string what = trial.name + (tried.seen.early ? ", before the joining is done" : "");
  if (auto breach = breach_of(trial, tried.seen)) {
    const Message sent{.payload = what};
    violated({&sent, none, what, std::move(breach->expected), std::move(breach->seen)});
  } else if (was_a_test(trial, tried.seen)) {
    tested();
  }
}

std::map<Rule, MakeOracle>& oracle_makers() {
  static std::map<Rule, MakeOracle> makers;
  return makers;
}

}  // namespace foulplay

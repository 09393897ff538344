#pragma once

#include "harness/model/scene.hpp"
#include "harness/oracle/needs.hpp"
#include "harness/oracle/verdict_log.hpp"

namespace foulplay {

// What the oracles of one match may consult.
struct OracleContext {
  const Profile& profile;
  const Views& views;
  const std::array<json::object, seat_count>& variables;
  const Scene::Post& post;  // The round's messages, if the profile keeps them.
  VerdictLog& log;
};

// One rule, as a small state machine over the events of one match.
class Oracle {
 public:
  Oracle(const RuleInfo& rule, const OracleContext& context) : rule_(rule), context_(context) {}
  virtual ~Oracle() = default;

  virtual void on_connecting(int /*seat*/) {}
  virtual void on_heard(const Heard& /*heard*/) {}
  virtual void on_settled(const Order& /*order*/) {}
  virtual void on_closure(const Closure& /*closure*/) {}
  virtual void on_round(const Round& /*round*/) {}
  virtual void on_audit(const Audit& /*audit*/) {}
  virtual void on_census(const Census& /*census*/) {}
  virtual void on_asserted(const Asserted& /*asserted*/) {}
  virtual void on_backlog(const Backlog& /*backlog*/) {}
  virtual void on_stall(const Stall& /*stall*/) {}
  virtual void on_lag(const Lag& /*lag*/) {}
  virtual void on_raced(const Raced& /*raced*/) {}
  virtual void on_refilled(const Refilled& /*refilled*/) {}
  virtual void on_printed(const Printed& /*printed*/) {}
  virtual void on_crash(const Crash& /*crash*/) {}
  virtual void on_replayed(std::string_view /*difference*/) {}

  // A trial names the rule that it is for, and says what that demands.
  void judge_trial(const Tried& tried) const;

  // Most do not override these two, which come for every message.
  bool wants_heard = true;
  bool wants_settled = true;

 protected:
  const OracleContext& context() const { return context_; }
  const Profile& profile() const { return context_.profile; }
  // Only an opportunistic rule has an oracle where it does not.
  bool applies() const { return rule_.applies == nullptr || rule_.applies(profile(), Mode::live); }
  const Promises& promises() const { return context_.profile.promises; }
  const Command& command_of(const Order& order) const { return profile().commands[order.call().command]; }

  Evidence& tested(int command = none) const { return context_.log.tested(rule_, command, false); }
  // A foul that was withstood. It counts only once its legal twin has succeeded.
  Evidence& withstood(const Order& order) const {
    Evidence& evidence = context_.log.tested(rule_, order.call().command, true);
    if (order.call().slot.size() < 64 && !order.call().slot.empty()) evidence.slots.insert(order.call().slot);
    return evidence;
  }

  void violated(VerdictLog::Violation violation) const { context_.log.violated(rule_, std::move(violation)); }
  void violated(const Order& order, std::string expected, std::string seen, Fields harm = {}) const {
    violated({order.message.get(), order.call().command, order.call().slot, std::move(expected), std::move(seen),
              std::move(harm)});
  }
  // What was seen is the round's unexplained changes.
  void violated_by_changes(const Round& round, VerdictLog::Violation violation) const;

  // For each order with this foul: it must change nothing and, with `must_refuse`, must not be accepted either.
  void judge_fouls(const Round& round, Foul foul, bool must_refuse, std::string_view expected) const;
  void judge_foul(const Round& round, const Order& order, bool must_refuse, std::string_view expected) const;

  // If the connection sent a message with this fault, it must have ended in a way that the profile allows.
  void judge_ending(const Closure& closure, Fault fault) const;

 private:
  const RuleInfo& rule_;
  const OracleContext& context_;
};

using MakeOracle = std::unique_ptr<Oracle> (*)(const RuleInfo&, const OracleContext&);
std::map<Rule, MakeOracle>& oracle_makers();

// One of these, in the rule's own file, is all that it takes to add a rule.
template <class Check>
struct RegisteredRule {
  explicit RegisteredRule(const RuleInfo& rule) noexcept {
    register_rule(rule);
    oracle_makers()[rule.id] = [](const RuleInfo& known, const OracleContext& context) -> std::unique_ptr<Oracle> {
      auto oracle = std::make_unique<Check>(known, context);
      oracle->wants_heard = !std::is_same_v<decltype(&Check::on_heard), decltype(&Oracle::on_heard)>;
      oracle->wants_settled = !std::is_same_v<decltype(&Check::on_settled), decltype(&Oracle::on_settled)>;
      return oracle;
    };
  }
};

}  // namespace foulplay

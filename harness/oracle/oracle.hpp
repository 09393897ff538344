#pragma once

#include "harness/oracle/casebook.hpp"

namespace foulplay {

// What the oracles of one match may consult.
struct Court {
  const Profile& profile;
  const Views& views;
  const std::array<json::object, seat_count>& variables;
  Casebook& casebook;
};

// One rule, as a small state machine over the events of one match.
class Oracle {
 public:
  Oracle(Rule rule, const Court& court) : rule_(rule), court_(court) {}
  virtual ~Oracle() = default;

  virtual void on_heard(const Heard& /*heard*/) {}
  virtual void on_settled(const Order& /*order*/) {}
  virtual void on_closure(const Closure& /*closure*/) {}
  virtual void on_round(const Round& /*round*/) {}
  virtual void on_backlog(const Backlog& /*backlog*/) {}
  virtual void on_replayed(std::string_view /*difference*/) {}

 protected:
  const Court& court() const { return court_; }
  const Profile& profile() const { return court_.profile; }
  const Promises& promises() const { return court_.profile.promises; }
  const Command& command_of(const Order& order) const { return profile().commands[order.command]; }

  Evidence& tested(int command = none) const { return court_.casebook.tested(rule_, command, false); }
  // A foul that was withstood. It counts only once its legal twin has succeeded.
  Evidence& withstood(const Order& order) const {
    Evidence& evidence = court_.casebook.tested(rule_, order.command, true);
    if (order.slot.size() < 64 && !order.slot.empty()) evidence.slots.insert(order.slot);
    return evidence;
  }

  void violated(Casebook::Violation violation) const { court_.casebook.violated(rule_, std::move(violation)); }
  void violated(const Order& order, std::string expected, std::string seen) const {
    violated({order.message.get(), order.command, order.slot, std::move(expected), std::move(seen)});
  }

  // For each order with this foul: it must change nothing and, with `must_refuse`, must not be accepted either.
  void judge_fouls(const Round& round, Foul foul, bool must_refuse, std::string_view expected) const;
  void judge_foul(const Round& round, const Order& order, bool must_refuse, std::string_view expected) const;

  // If the connection sent a message with this fault, it must have ended in a way that the profile allows.
  void judge_ending(const Closure& closure, Fault fault) const;

 private:
  Rule rule_;
  const Court& court_;
};

// Each rule's file defines the friend of its own.
template <Rule>
struct OracleFor {
  friend std::unique_ptr<Oracle> make_oracle(OracleFor, const Court& court);
};

#define FOULPLAY_ORACLE(rule, Class)                                               \
  std::unique_ptr<Oracle> make_oracle(OracleFor<Rule::rule>, const Court& court) { \
    return std::make_unique<Class>(Rule::rule, court);                             \
  }

}  // namespace foulplay

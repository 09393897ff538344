#pragma once

#include "harness/oracle/oracle.hpp"

namespace foulplay {

// A command's declared effects. Three rules share them: one that depends on a place in a selection is
// order.selection's, one of a coalesced command sent more than once is order.coalesce's, and the rest are
// command.effect's.
class EffectOracle : public Oracle {
 public:
  enum class Concern : std::uint8_t { plain, positional, contested };

  EffectOracle(const RuleInfo& rule, const OracleContext& context, Concern concern)
      : Oracle(rule, context), concern_(concern) {}

  void on_connecting(int seat) override { offline_.reset(seat); }
  void on_closure(const Closure& closure) override { offline_[closure.seat] = closure.ending != ignored; }
  void on_round(const Round& round) override;

 private:
  const Entity* find_entity(const Views& views, const EntityKey& key) const;
  void judge_value(const Round& round, const Order& order, const Effect& effect) const;
  void judge_addition(const Round& round, const Order& order, const Effect& effect) const;
  void judge_entities(const Round& round, const Order& order, const Effect& effect) const;
  void conclude(const Order& order, const std::string& what, const json::value& expected, const json::value& seen,
                std::string_view field) const;
  bool may_move_by_itself(std::string_view field) const;

  Concern concern_;
  std::bitset<seat_count> offline_;
  Fields set_going_;  // By the commands of this match so far.
};

}  // namespace foulplay

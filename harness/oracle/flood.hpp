#pragma once

#include "harness/oracle/oracle.hpp"

namespace foulplay {

// The abuse rule, for floods of commands or of pings. Nobody outside the server knows where its windows begin or just
// when it read a message, so this reports only what holds for every alignment and every timing.
class FloodOracle : public Oracle {
 public:
  FloodOracle(Rule rule, const Court& court);

  void on_settled(const Order& order) override;
  void on_closure(const Closure& closure) override;
  void on_round(const Round& round) override;

 private:
  struct Sent {
    Time earliest = 0;
    Time latest = 0;
    int limit = none;
    bool may_offend = false;
    bool ping = false;
    bool read = false;  // For certain, and on the present connection.
  };
  struct History {
    std::deque<Sent> sent;
    std::shared_ptr<const Message> last_offence;
    int flooded_limit = none;
    std::int64_t new_offences = 0;
  };

  bool is_ours(const History& history) const;
  bool may_have_crossed(const History& history, Time closed_at) const;
  bool must_have_crossed(const History& history) const;
  std::string threshold() const;

  Promises::Abuse abuse_;
  bool for_pings_;
  std::map<int, History> seats_;
};

}  // namespace foulplay

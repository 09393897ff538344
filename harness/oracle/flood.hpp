#pragma once

#include "harness/oracle/oracle.hpp"

namespace foulplay {

// The abuse rule, for floods of commands or of pings. Nobody outside the server knows where its windows begin or just
// when it read a message, so this reports only what holds for every alignment and every timing.
class FloodOracle : public Oracle {
 public:
  enum class Flood : std::uint8_t { commands, pings };

  FloodOracle(const RuleInfo& rule, const OracleContext& context, Flood flood);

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

    int ping_lead() const { return !may_offend ? 0 : ping ? 1 : -1; }
  };
  struct Record {
    std::deque<Sent> sent;
    std::shared_ptr<const Message> last_offence;
    int flooded_limit = none;
    std::int64_t new_offences = 0;
    std::int64_t ping_lead = 0;  // In `sent`: the pings that may offend, less the other messages that may.
    std::size_t since_close = 0;
    Time crossed_until = -1;  // A seat that rejoins is cut off again for the same crossing.
  };

  bool is_ours(const Record& record) const;
  bool may_have_crossed(const Record& record, Time closed_at) const;
  bool must_have_crossed(const Record& record) const;
  std::string threshold() const;

  Promises::Abuse abuse_;
  bool for_pings_;
  std::map<int, Record> seats_;
};

}  // namespace foulplay

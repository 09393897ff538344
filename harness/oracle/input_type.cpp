#include "harness/oracle/oracle.hpp"

namespace foulplay {
namespace {

// Many sound servers answer nonsense with a shrug, so only an effect counts against them.
struct InputType : Oracle {
  using Oracle::Oracle;

  void on_round(const Round& round) override {
    judge_fouls(round, Foul::type, false, "no change: a value is outside its declaration");
    judge_fouls(round, Foul::invented, false, "no change: the id names nothing of that kind");
    for (const Order& order : round.orders) {
      if (order.foul != Foul::fair || !order.doubtful || order.claims_rival || order.kind != Order::Kind::command)
        continue;
      judge_foul(round, order, false, "no change that a legal reading of the message would not make");
    }
  }
};

}  // namespace

FOULPLAY_ORACLE(input_type, InputType)

}  // namespace foulplay

#include <cmath>

#include "harness/generate/script.hpp"

namespace foulplay {
namespace {

// Quantities whose price wraps round to something small or negative, for each common width of integer.
Steps overflows(const Command& command, const Call& call, const Slot& times, double unit) {
  Steps fouls;
  std::set<double> counts{times.range.high};
  for (const double scale : {1.0, 100.0, 1000.0}) {
    for (const int bits : {15, 16, 31, 32}) counts.insert(std::ceil(std::ldexp(1, bits) / (unit * scale)));
  }
  for (const double count : counts) {
    Call big{command.name, call.args};
    big.args[times.name] = json_number(count);
    if (times.range.contains(count) && count * unit >= 30'000) fouls.push_back(send(big));
  }
  return fouls;
}

void probe_price(Script& script, const Command& command, const Amount& cost, const Call& call, double unit,
                 bool optional) {
  const std::string& balance = script.profile.state.balances[cost.balance].name;
  const auto add = [&](std::string_view title, const Steps& steps, bool may_fail) {
    script.add("economy.affordable", command.name, std::string(title) + " " + balance, set_up(command) + steps,
               may_fail);
  };
  const Steps buy{send(call), check()};
  // The rival's purchase is the twin: by then the sender has no money for one.
  const Steps twin{send({command.name}, 1), check()};
  add("exactly enough", Steps{spend_until(call, balance, 0)} + buy + buy, optional);
  add("just too little", Steps{spend_until(call, balance, -1)} + buy + twin, optional);
  const Slot* times = command.slot(cost.times);
  if (times == nullptr) return;
  Call one_more = call;
  Call all = call;
  Call two = call;
  one_more.args[times->name] = "@afford/1";
  all.args[times->name] = "@afford/0";
  two.args[times->name] = json_number(std::min(times->range.high, std::max(times->range.low, 1.0) + 1));
  add("as many as there is", {send(one_more), check(), send(all), check()}, true);
  add("two with just too little", Steps{spend_until(two, balance, -1), send(two), check()} + twin, true);
  script.add_cases("economy.affordable", command, "a price that may overflow", overflows(command, call, *times, unit),
                   true);
}

void probe_affordability(Script& script) {
  for (const Command& command : script.profile.commands) {
    for (const Amount& cost : command.costs) {
      const Slot* by = command.slot(cost.by);
      if (by == nullptr || by->choices.empty()) {
        probe_price(script, command, cost, {command.name}, cost.unit, false);
        continue;
      }
      // Only the first choice is sure to be legal in a fresh match.
      for (const json::value& choice : by->choices) {
        const double unit = cost.prices.at(text_of(choice));
        if (unit > 0)
          probe_price(script, command, cost, with(command, *by, choice), unit, &choice != by->choices.begin());
      }
    }
  }
}

const RegisteredProbes affordability_probes({.derive = probe_affordability, .rank = 140});

}  // namespace
}  // namespace foulplay

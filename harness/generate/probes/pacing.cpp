#include <cmath>

#include "harness/generate/script.hpp"

namespace foulplay {
namespace {

constexpr double most_at_once = 5000;

// Past the limit in small waves, few enough that each refusal gets its own answer and no flood is cut off.
void probe_limit(Script& script, const std::string& command, const std::string& what, const Step& step, Limit limit,
                 Steps setup) {
  if (limit.burst > most_at_once) return;
  const Promises& promises = script.profile.promises;
  const double unabusive = promises.abuse ? static_cast<double>(promises.abuse->refusals) / 12 : limit.burst;
  const double wave = std::max(1.0, promises.ack_cap ? static_cast<double>(*promises.ack_cap) - 2
                                                     : std::min(std::max(limit.burst / 2, 6.0), unabusive));
  const Steps excess{rushed(step, wave), act(Action::settle), repeat(2, 2)};
  const Steps drain = std::move(setup) + Steps{rushed(step, limit.burst)} + excess;
  const Steps refilled{wait(std::llround(std::min(500 * limit.burst / limit.per_second, 3000.0))),
                       rushed(step, limit.burst / 2)};
  // Whole bursts, so that a refill stands out even from what a slow machine's delays would explain.
  const Steps reconnects{act(Action::reconnect), rushed(step, limit.burst), act(Action::settle), repeat(3, 2)};
  script.add("rate.limit", command, "past the " + what, drain + refilled + excess + Steps{check()}, true);
  script.add("rate.limit", command, "past the " + what + ", and on after a reconnect",
             drain + reconnects + Steps{check()}, true);
}

void probe_rates(Script& script) {
  const Profile& profile = script.profile;
  if (!profile.reply.numbers_refusals()) return;
  for (const Command& command : profile.commands) {
    if (const auto limit = script.limit_of(command))
      probe_limit(script, command.name, "rate", send({command.name}), *limit, set_up(command));
    for (const Command& other : profile.commands) {
      if (command.limit == none || other.limit != command.limit || &other == &command) continue;
      const double burst = std::min(profile.limits[command.limit].burst, most_at_once);
      script.add_staged(
          "rate.limit", command.name, "a burst straight after one of " + other.name,
          staged_for_both(profile, command, other,
                          set_up(command) + set_up(other) +
                              Steps{rushed(send({other.name}), burst), rushed(send({command.name}), burst), check()}),
          true);
    }
  }
  if (profile.promises.byte_limit == none) return;
  const Limit budget = profile.limits[profile.promises.byte_limit];
  Step large = send(script.filler());
  large.pad_to = static_cast<int>(profile.promises.size_bytes > 0 ? static_cast<double>(profile.promises.size_bytes)
                                                                  : std::min(budget.burst / 8, 1e6));
  if (large.pad_to == 0) return;
  probe_limit(script, "", "byte budget", large,
              {budget.per_second / large.pad_to, std::floor(budget.burst / large.pad_to)}, {});
}

void probe_good_conduct(Script& script) {
  const Step legal = send({script.carrier().name});
  const Limit limit = script.limit_of(script.carrier()).value_or(Limit{10, 10});
  Step as_fast_as_allowed = legal;
  as_fast_as_allowed.times = static_cast<int>(std::min(limit.burst + 4 * limit.per_second, most_at_once));
  for (const Rule rule : {"close.spurious", "rate.limit"})
    script.add(rule, "", "as fast as the rate allows", {as_fast_as_allowed, check()}, rule == "rate.limit");
  script.add("close.spurious", "", "a silence",
             {legal, check(), wait(std::min<Time>(script.profile.promises.idle / 1250, 6000)), legal, check()});
  script.add("close.spurious", "", "pings and pongs",
             {act(Action::ping), act(Action::ping_frame), act(Action::pong_frame), legal, check()});
}

// The state is made as large as it will go, and then the others play and join as fast as they may.
void probe_large_backlog(Script& script, const Promises::SlowReader& promise) {
  const Profile& profile = script.profile;
  const Command& carrier = script.carrier();
  Steps steps;
  Step swamp{.action = Action::swamp,
             .calls = {to_an_edge(profile, carrier, true), to_an_edge(profile, carrier, false)},
             .ms = promise.within_ms};
  for (const Command& command : profile.commands) {
    const bool moves_seats = profile.room && profile.room->moves_seats(profile.command_index(command.name));
    if (!command.setup.empty() || moves_seats || profile.cue_of(command.name) != nullptr) continue;
    for (const Slot& slot : command.slots) {
      if (slot.type == Slot::Type::text && !slot.list)
        swamp.calls.push_back(
            with(command, slot, json::string("@letters/" + text_of(json_number(std::min(slot.range.high, 60'000.0))))));
    }
    if (std::ranges::none_of(command.effects, [](const Effect& effect) { return effect.adds != none; })) continue;
    for (const int seat : {0, 1, 2}) steps.emplace_back(send({command.name}, seat)).times = 10;
  }
  Scenario scenario = staged_for(profile, carrier,
                                 steps + Steps{check(), pinned(act(Action::stop_reading), 0), pinned(swamp, 0),
                                               act(Action::resume_reading), check()});
  if (takes_a_third(profile, scenario) && (profile.has_rooms() || profile.promises.seats > 2))
    scenario.players = std::max(scenario.players, 3);
  script.add_staged("flow.slow-reader", "", "a seat that stops reading", std::move(scenario), true);
}

// The deaf seat keeps its own things moving, and where a join sends state to everyone, the rival keeps joining.
void probe_slow_reader(Script& script) {
  const Profile& profile = script.profile;
  const Command& command = script.carrier();
  const Limit limit = script.limit_of(command).value_or(Limit{20, 20});
  const double period_ms = std::max(2500 / limit.per_second, 100.0);
  Steps noise;
  for (const bool far : {true, false}) {
    const Call call = to_an_edge(profile, command, far);
    noise = noise + Steps{send(call), send(call, 1), wait(std::llround(period_ms / 2))};
  }
  if (profile.state.refresh != StateFormat::Refresh::pushed)
    noise.push_back({.action = Action::reconnect, .seat = 1, .times = 100});
  const double turns = profile.promises.slow_reader.value_or(Promises::SlowReader{}).within_ms / period_ms;
  const Steps rest{repeat(static_cast<int>(noise.size()), static_cast<int>(turns)), act(Action::resume_reading),
                   check()};
  script.add("flow.slow-reader", "", "a seat that stops reading", Steps{act(Action::stop_reading)} + noise + rest);
}

void probe_pacing(Script& script) {
  const auto& slow_reader = script.profile.promises.slow_reader;
  slow_reader && slow_reader->is_large() ? probe_large_backlog(script, *slow_reader) : probe_slow_reader(script);
  probe_good_conduct(script);
  probe_rates(script);
}

const RegisteredProbes pacing_probes({.derive = probe_pacing, .rank = 10});

}  // namespace
}  // namespace foulplay

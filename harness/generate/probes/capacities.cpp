#include <fmt/core.h>

#include "harness/generate/script.hpp"

// A bag that is full, and a source that runs dry.
namespace foulplay {
namespace {

// For each stock that has a `most`, the first command that brings as much of it as a slot says.
std::vector<std::pair<const Command*, const Slot*>> fillers(const Profile& profile) {
  std::vector<std::pair<const Command*, const Slot*>> found;
  std::set<int> filled;
  for (const Command& command : profile.commands) {
    for (const Flow& flow : command.flows) {
      if (flow.gain && flow.stock != none && profile.state.stocks[flow.stock].most && !flow.amount.times.empty() &&
          command.setup.empty() && filled.insert(flow.stock).second)
        found.emplace_back(&command, command.slot(flow.amount.times));
    }
  }
  return found;
}

Steps fill_with(const Command& filler, const Slot& amount, int seat, int offset) {
  return {pinned(send(with(filler, amount, json::string(fmt::format("@fits/{}", offset)))), seat), check()};
}

Steps filling_at_once(const Profile& profile) {
  Steps steps;
  for (const auto& [filler, amount] : fillers(profile)) {
    for (const int seat : {0, 0, 1, 1}) steps = steps + fill_with(*filler, *amount, seat, 0);
  }
  return steps;
}

// The seat fills up, and its rival then takes each step once, so that it has room for some but not for all.
Steps filling_by_steps(const Stock& stock, int seat) {
  Steps steps;
  for (const int each : {seat, rival_of(seat)}) {
    for (const Cue* last = nullptr; const Cue& cue : stock.filling) {
      const bool repeats = last != nullptr && last->call == cue.call;
      last = &cue;
      if (repeats && each != seat) continue;
      steps = steps + Steps{pinned(send(cue.call), each), check()};
      if (cue.wait_ms > 0) steps = steps + Steps{wait(cue.wait_ms), check()};
    }
  }
  return steps;
}

// Every route by which goods come is tried on a seat that has no room for more.
void probe_capacity(Script& script, const Command& filler, const Slot& amount) {
  const Profile& profile = script.profile;
  const auto fill = [&](int seat, int offset) { return fill_with(filler, amount, seat, offset); };
  script.add("economy.conserved", filler.name, "one more than fits",
             set_up(filler) + Steps{send({filler.name}), check()} + fill(0, 1) + fill(0, 1) + fill(0, 1), true);
  const Steps full = filling_at_once(profile);
  for (const Command* other : interlopers(profile)) {
    if (other->flows.empty() && other->setup.empty()) continue;
    const auto add = [&](std::string_view title, const Steps& steps) {
      script.add_staged("economy.conserved", other->name, title,
                        staged_for_both(profile, *other, filler, set_up(*other) + steps + Steps{check()}), true);
    };
    add("with no room for more", full + Steps{send({other->name})});
    // What comes later needs its room kept for it.
    if (other->takes_ms > 0)
      add("and its room is taken meanwhile",
          fill(0, -5) + Steps{send({other->name}), check()} + fill(0, 0) + fill(0, 0));
    add("several at once, with little room",
        fill(0, -4) + fill(0, -4) + Steps{together(std::vector<Call>(3, {other->name}))});
  }
  for (const Workflow& workflow : profile.workflows) {
    const std::size_t last = workflow.moves.size() - 1;
    script.add_staged(
        "economy.conserved", "", workflow.name + ", with no room for more",
        staged_for(profile, workflow,
                   steps_of(profile, workflow, 0, last) + full + steps_of(profile, workflow, last, last + 1)),
        true);
  }
}

// The steps that fill a bag take the seat elsewhere, so they come before all else.
void probe_after_filling(Script& script, const Stock& stock) {
  const Profile& profile = script.profile;
  const Command& first = script.command_of(stock.filling.front().call);
  for (const Command* other : interlopers(profile)) {
    if (other->flows.empty() && other->setup.empty()) continue;
    const Steps steps = filling_by_steps(stock, 0) + set_up(*other) + Steps{send({other->name}), check()};
    script.add_staged("economy.conserved", other->name, "with no room for more",
                      staged_for_both(profile, *other, first, steps), true);
  }
}

// Each may be promised the last of it.
void probe_draining(Script& script, const Command& command) {
  if (!script.profile.draws_on_a_source(command)) return;
  const int pause_ms =
      std::max(command.takes_ms + command.takes_ms / 4, command.cooldown ? command.cooldown->pause_ms({}) : 0);
  script.add("economy.conserved", command.name, "by two seats at once, until there is no more",
             set_up(command) + Steps{pinned(send({command.name}), 0), pinned(send({command.name}), 1), check(),
                                     wait(pause_ms), check(), repeat(5, 5)},
             true);
}

void probe_capacities(Script& script) {
  for (const auto& [filler, amount] : fillers(script.profile)) probe_capacity(script, *filler, *amount);
  for (const Stock& stock : script.profile.state.stocks) {
    if (!stock.filling.empty()) probe_after_filling(script, stock);
  }
  for (const Command& command : script.profile.commands) probe_draining(script, command);
}

const RegisteredProbes capacities_probes({.derive = probe_capacities, .rank = 60, .cheats = true});

}  // namespace

std::vector<Steps> fillings(const Profile& profile) {
  std::vector<Steps> ways;
  if (Steps at_once = filling_at_once(profile); !at_once.empty()) ways.push_back(std::move(at_once));
  for (const Stock& stock : profile.state.stocks) {
    if (!stock.filling.empty()) ways.insert(ways.end(), {filling_by_steps(stock, 0), filling_by_steps(stock, 1)});
  }
  return ways;
}

}  // namespace foulplay

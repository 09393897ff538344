#include "harness/generate/script.hpp"

// What is put on and taken off.
namespace foulplay {
namespace {

// A bonus that no view shows may yet show in what a command does, where its `ensures` depends on what is in place.
void probe_aftereffects(Script& script, const Command& undoer, const Steps& done, const Steps& undone) {
  const auto looks_at_it = [&](const Condition::Test& test) {
    return test.clause.pointer.starts_with(undoer.undo->state);
  };
  const auto depends_on_it = [&](const Condition::Test& test) {
    return looks_at_it(test) || std::ranges::any_of(test.when, looks_at_it);
  };
  for (const Command& command : script.profile.commands) {
    if (std::ranges::none_of(command.outcome.tests, depends_on_it)) continue;
    for (const Steps& first : {done, done + undone})
      script.add_staged("command.ensures", command.name, "with a change of " + undoer.undo->state,
                        staged_for_both(script.profile, command, undoer,
                                        first + set_up(command) + Steps{send({command.name}), check()}),
                        true);
  }
}

bool sets_a_capacity(const Profile& profile, const Undo& undo) {
  return std::ranges::any_of(profile.state.stocks, [&](const Stock& stock) {
    return stock.most && std::ranges::count(undo.parts, text_of(stock.most->operand)) > 0;
  });
}

// What made room is taken off, or replaced, once that room is in use.
void probe_shrinking(Script& script, const Command& undoer, const Steps& done, const std::vector<Steps>& ways) {
  const std::vector<Steps> full = fillings(script.profile);
  for (const Steps& way : full.empty() ? std::vector<Steps>() : ways)
    script.add("economy.conserved", undoer.name, "once the room that was made is in use", done + full.front() + way,
               true);
}

void probe_undo(Script& script, const Command& undoer) {
  const Profile& profile = script.profile;
  const Command& doer = profile.commands[undoer.undo->command];
  const auto nth_way = [&](int nth) {
    Call call{doer.name};
    for (const Slot& slot : doer.slots) {
      if (!slot.numeric()) call.args[slot.name] = holding(profile, doer, slot, legal_item(profile, doer, slot, nth));
    }
    return Steps{send(call), check()};
  };
  const Steps undo{send({undoer.name}), check()};
  const Steps relog = profile.reconnects ? Steps{act(Action::reconnect), check()} : Steps();
  std::vector<std::pair<Steps, Steps>> stocked{{{}, nth_way(0)}};
  for (const Slot& slot : doer.slots) {
    for (const json::value& kind : kinds_for(slot)) {
      if (const Steps steps = acquiring(profile, text_of(kind)); !steps.empty())
        stocked.emplace_back(steps, slot.names_entity() ? nth_way(1) : Steps{send(with(doer, slot, kind)), check()});
    }
  }
  for (const auto& [prelude, other] : stocked) {
    for (const Steps& order :
         {other + undo + other + undo, nth_way(0) + other + undo + undo, other + nth_way(0) + nth_way(0) + undo + undo,
          other + nth_way(1) + undo + undo + undo, other + relog + undo + relog})
      script.add_staged("command.undo", undoer.name, "in turn with " + doer.name,
                        staged_for_both(profile, doer, undoer, prelude + set_up(doer) + order), true);
    probe_aftereffects(script, undoer, prelude + set_up(doer) + other, undo + undo);
    if (sets_a_capacity(profile, *undoer.undo))
      probe_shrinking(script, undoer, prelude + set_up(doer) + other,
                      {undo, stocked.back().first + stocked.back().second});
  }
}

void probe_undos(Script& script) {
  for (const Command& command : script.profile.commands) {
    if (command.undo) probe_undo(script, command);
  }
}

const RegisteredProbes undos_probes({.derive = probe_undos, .rank = 100, .cheats = true});

}  // namespace
}  // namespace foulplay

#include "harness/generate/script.hpp"

namespace foulplay {
namespace {

void probe_hidden_ids(Script& script, const Command& command, const Slot& slot) {
  const auto naming = [&](std::string_view whose, int nth) {
    return send(
        with(command, slot,
             holding(script.profile, command, slot, json::string(entity_symbol(script.profile, slot, whose, nth)))));
  };
  script.add_cases("view.existence", command, "a hidden and an invented id in `" + slot.name + "`",
                   {naming("invented", 0), naming("hidden", 0), naming("hidden", 2)}, slot.lenient);
  if (slot.type == Slot::Type::own) return;
  script.add_cases("view.hidden", command, "a hidden entity in `" + slot.name + "`",
                   {naming("hidden", 0), naming("hidden", 1), naming("hidden", 2)});
}

// Takes a balance through several values, for the oracle to follow in what the others are sent.
void probe_private_balance(Script& script, const Named& balance, const Steps& onlookers) {
  Steps steps = onlookers;
  for (const int left : {37, 33, 28, 21, 17, 11})
    steps.push_back({.action = Action::spend, .name = balance.name, .spare = left});
  script.add("view.hidden", "", "spending " + balance.name + " while others watch", steps, true);
}

void probe_views(Script& script) {
  const Profile& profile = script.profile;
  Steps onlookers;
  for (const Command& command : profile.commands) {
    if (command.open_to_spectators) onlookers.push_back(send({command.name}, spectator_seat));
  }
  for (const Named& balance : profile.state.balances) {
    if (profile.state.private_names.contains(balance.name)) probe_private_balance(script, balance, onlookers);
  }
  for (const Command& command : profile.commands) {
    const Steps play{send({command.name}), send({command.name}, 1), check(), act(Action::reconnect, 1), check()};
    script.add("view.hidden", command.name, "played while others watch", onlookers + set_up(command) + play, true);
    for (const Slot& slot : command.slots) {
      if (slot.names_entity() && profile.promises.fog) probe_hidden_ids(script, command, slot);
    }
  }
}

const RegisteredProbes views_probes({.derive = probe_views, .rank = 180});

}  // namespace
}  // namespace foulplay

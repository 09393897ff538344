#include "harness/generate/script.hpp"

namespace foulplay {
namespace {

Call varied(const Profile& profile, const Command& command, int nth) {
  Call call{command.name};
  for (const Slot& slot : command.slots) {
    if (slot.numeric() && !slot.example)
      call.args[slot.name] = holding(profile, command, slot, legal_item(profile, command, slot, nth));
  }
  return call;
}

void probe_sequence(Script& script, const Command& command) {
  const Profile& profile = script.profile;
  const auto add = [&](Rule rule, std::string_view title, const Steps& steps, bool optional) {
    script.add(rule, command.name, title, set_up(command) + steps + Steps{check()}, optional);
  };
  const Step once = send({command.name});
  const Step resend = act(Action::resend);
  add("seq.replay", "resent at once", {once, act(Action::settle), resend}, false);
  add("seq.replay", "resent after others", {once, check(), resend}, true);
  add("seq.replay", "resent after a reconnect", {once, check(), act(Action::reconnect), resend}, false);
  add("state.unexplained", "followed by reconnects", {once, check(), act(Action::reconnect), act(Action::reconnect, 1)},
      false);

  const bool positional = std::ranges::any_of(command.effects, &Effect::positional);
  for (const std::vector<int>& order : {std::vector{2, 0, 1}, {1, 0}, {2, 1, 2, 0}}) {
    if (positional)
      add("order.selection", "a selection out of order", {send(with_several(profile, command, order))},
          order.size() != 3);
    if (!command.effects.empty())
      add("command.effect", "on several", {send(with_several(profile, command, order))}, true);
  }
  if (command.effects.empty()) return;
  Call uneven = varied(profile, command, 1);
  // Another number in each slot, so that two that are mixed up show.
  for (int nth = 0; const Slot& slot : command.slots) {
    if (uneven.args.contains(slot.name)) uneven.args[slot.name] = varied(profile, command, ++nth).args[slot.name];
  }
  add("command.effect", "with other numbers", {send(uneven)}, true);
  add("command.effect", "by the other seat", {send({command.name}, 1)}, true);
  if (command.coalesced) {
    add("order.coalesce", "three at once",
        {{.action = Action::send,
          .calls = {varied(profile, command, 1), varied(profile, command, 3), varied(profile, command, 2)}}},
        false);
  }
}

void probe_sequences(Script& script) {
  for (const Command& command : script.profile.commands) probe_sequence(script, command);
  for (const Named& balance : script.profile.state.balances) {
    const Steps steps{{.action = Action::spend, .name = balance.name}, act(Action::reconnect), check()};
    script.add("state.unexplained", "", "a reconnect with no " + balance.name, steps, true);
  }
}

const RegisteredProbes sequences_probes({.derive = probe_sequences, .rank = 190});

}  // namespace
}  // namespace foulplay

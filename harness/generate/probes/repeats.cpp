#include "harness/generate/script.hpp"

// A command used once more than its `once`, `cooldown` or `rate` allows, in each way that may make a server forget.
namespace foulplay {
namespace {

// Each choice of the slot has a limit of its own.
std::vector<Call> calls_by(const Command& command, const std::string& slot_name) {
  constexpr std::size_t most = 5;
  std::vector<Call> calls;
  const Slot* slot = command.slot(slot_name);
  for (const json::value& choice : slot == nullptr ? json::array() : slot->choices) {
    if (calls.size() < most) calls.push_back(with(command, *slot, choice));
  }
  return calls.empty() ? std::vector<Call>{{command.name}} : calls;
}

// `used_up` is the legal play after which the call must be refused.
void probe_forgetting(Script& script, Rule rule, const Command& command, const Step& use, const Steps& used_up) {
  const Profile& profile = script.profile;
  const auto add = [&](const std::string& title, const Steps& steps) {
    script.add(rule, command.name, title, set_up(command) + steps, true);
  };
  // With the call in it, a step is played by the seat that sends the call.
  const auto by_its_sender = [&](Action action) { return Step{.action = action, .calls = use.calls}; };
  const Steps once_more{sent_again(use), check()};
  add("once more", used_up + once_more + once_more);
  add("once more, after a reconnect", used_up + Steps{by_its_sender(Action::reconnect), check()} + once_more);
  add("once more, from a second login", used_up + Steps{sent_again(by_its_sender(Action::second_login))});
  add("from two logins at once", {by_its_sender(Action::second_login)});
  add("while logging in again", {rushed(by_its_sender(Action::second_login), 1)});
  if (profile.reconnects) {
    add("once more, after a drop", used_up + Steps{by_its_sender(Action::drop), check()} + once_more);
    add("once more, after a drop as it was sent", Steps{use, by_its_sender(Action::drop), check()} + once_more);
  }
  if (!command.setup.empty()) {
    add("set up and sent once more", used_up + set_up(command) + Steps{use, check()});
    // A server may act on the one that is named, and strike off another.
    const Steps by_choice = used_up + once_more + Steps{use, check()};
    add("once more, with two to choose from", set_up(command) + by_choice);
    // A seat may be unable to pay for the same setup twice.
    if (const Call& last = command.setup.back().call; !last.args.empty())
      add("once more, with two unlike ones to choose from", Steps{send({last.command}), check()} + by_choice);
  }
  if (!profile.room || profile.room->create == none || !command.for_members()) return;
  const Steps in_a_new_room = Steps{act(Action::new_room)} + set_up(command) + Steps{use, check()};
  add("once more, in a new room", used_up + in_a_new_room);
  add("once more, after a reconnect and in a new room",
      used_up + Steps{by_its_sender(Action::reconnect)} + in_a_new_room);
}

void probe_limit(Script& script, Rule rule, const Command& command, const Call& call, int allowed, bool is_first) {
  const Step use = send(call);
  const auto add = [&](const std::string& title, const Steps& steps) {
    script.add(rule, command.name, title, set_up(command) + steps, true);
  };
  Steps used_up;
  for (int turn = 0; turn < allowed; ++turn) used_up = used_up + Steps{use, check()};
  probe_forgetting(script, rule, command, use, used_up);
  add("several at once", {together(std::vector(allowed + 2, call)), check()});
  Step by_the_rival = pinned(use, 1);
  by_the_rival.like = 0;
  add("by two seats at once", {pinned(use, 0), by_the_rival, check()});
  add("by one seat and then another", {pinned(use, 0), check(), sent_again(pinned(use, 1)), check()});
  // A limit that is kept by the wrong key lets in the same command with other values.
  for (Call other : variants_of(script.profile, command)) {
    for (const auto& [name, value] : call.args) other.args[name] = value;
    if (other != call) add("once more, with other values", used_up + Steps{send(other), check()});
  }
  for (const Command* other : is_first ? interlopers(script.profile) : std::vector<const Command*>()) {
    if (other == &command) continue;
    const Steps between = set_up(*other) + Steps{send({other->name}), check()};
    script.add_staged(rule, command.name, "once more, after " + other->name,
                      staged_for_both(script.profile, command, *other,
                                      set_up(command) + used_up + between + Steps{sent_again(use), check()}),
                      true);
    // What another seat does to the sender may reset its count too.
    if (std::ranges::count(other->slots, Slot::Type::seat, &Slot::type) == 0) continue;
    Steps by_the_other = between;
    for (int turn = 0; turn < allowed; ++turn) by_the_other = by_the_other + Steps{pinned(use, 1), check()};
    script.add_staged(
        rule, command.name, "once more, after being named in " + other->name,
        staged_for_both(script.profile, command, *other,
                        set_up(command) + by_the_other + between + Steps{sent_again(pinned(use, 1)), check()}),
        true);
  }
}

void probe_once(Script& script, const Command& command, const Once& once) {
  for (bool is_first = true; Call & call : calls_by(command, once.by)) {
    if (once.of.empty()) {
      probe_limit(script, "command.once", command, call, once.times, std::exchange(is_first, false));
      continue;
    }
    const double most = command.slot(once.of)->range.high;
    // A server may check each use, and not their sum; or the sum so far, without this use.
    for (const int amount : {once.times / 2 + 1, once.times, once.times + 1}) {
      call.args[once.of] = json_number(std::min<double>(amount, most));
      const double allowed = once.times / std::min<double>(amount, most);
      if (allowed < 30)
        probe_limit(script, "command.once", command, call, static_cast<int>(allowed), std::exchange(is_first, false));
    }
  }
}

void probe_cooldown(Script& script, const Command& command) {
  for (const Command& other : script.profile.commands) {
    if (&other != &command && other.cooldown && other.cooldown->clock == command.cooldown->clock)
      script.add_staged("command.cooldown", command.name, "straight after " + other.name,
                        staged_for_both(script.profile, command, other,
                                        set_up(command) + set_up(other) +
                                            Steps{send({other.name}), check(), send({command.name}), check()}),
                        true);
  }
  for (bool is_first = true; const Call& call : calls_by(command, command.cooldown->ms.by)) {
    const auto ms = static_cast<std::int64_t>(command.cooldown->ms.at(call.args).value_or(0));
    if (ms == 0) continue;
    probe_limit(script, "command.cooldown", command, call, 1, std::exchange(is_first, false));
    constexpr std::int64_t longest_wait_ms = 5000;
    // Less what the two checkpoints take.
    const std::int64_t nearly = std::min(longest_wait_ms, std::max(ms / 2 - 100, ms * 8 / 10 - 500));
    if (nearly > 0)
      script.add("command.cooldown", command.name, "just before its cooldown is over",
                 set_up(command) + Steps{send(call), check(), wait(nearly), send(call), check()}, true);
    if (ms <= longest_wait_ms)
      script.add("command.cooldown", command.name, "once its cooldown is over, and again",
                 set_up(command) + Steps{send(call), check(), wait(ms), send(call), check(), send(call), check()},
                 true);
  }
}

void probe_rate(Script& script, const Command& command) {
  // Beyond this, replies without numbers are not counted.
  constexpr double most_counted = 60;
  const Limit limit = script.profile.limits[command.limit];
  const Steps burst{rushed(send({command.name}), std::min(most_counted, 2 * limit.burst + limit.per_second + 3)),
                    check()};
  script.add("rate.limit", command.name, "a burst past its rate, and more", set_up(command) + burst + burst + burst,
             true);
  const Steps allowed{rushed(send({command.name}), std::min(most_counted, limit.burst)), check()};
  for (const Command* other : interlopers(script.profile)) {
    if (script.profile.room && script.profile.room->moves_seats(script.profile.command_index(other->name)))
      script.add_staged(
          "rate.limit", command.name, "a burst on either side of " + other->name,
          staged_for_both(script.profile, command, *other, allowed + Steps{send({other->name}), check()} + allowed),
          true);
  }
  if (command.rate_per == Tenure::account)
    script.add("rate.limit", command.name, "a burst on either side of a reconnect",
               set_up(command) + allowed + Steps{act(Action::reconnect), check()} + allowed, true);
}

void probe_taking_the_same(Script& script, const Command& command) {
  const auto add = [&](const std::string& title, const Steps& steps) {
    script.add("seat.distinct", command.name, title, set_up(command) + steps + Steps{check()}, true);
  };
  for (const Slot& slot : command.slots) {
    if (slot.list || (slot.type != Slot::Type::text && slot.choices.empty() && !slot.numeric())) continue;
    const auto take = [&](int seat, const std::string& symbol) {
      return pinned(
          send(slot.type == Slot::Type::text ? with(command, slot, json::string(symbol)) : Call{command.name}), seat);
    };
    add("the rival's `" + slot.name + '`', {take(1, "@my/unique"), check(), take(0, "@their/unique")});
    add("one `" + slot.name + "` by two seats at once", {take(1, "@my/unique"), take(0, "@their/unique")});
    if (slot.type != Slot::Type::text) continue;
    add("the rival's `" + slot.name + "` in capitals",
        {take(1, "@my/unique"), check(), take(0, "@their/unique|upper")});
    add("the rival's `" + slot.name + "` in small letters",
        {take(1, "@my/unique|upper"), check(), take(0, "@their/unique")});
  }
}

// Whatever it makes may be more than a seat may have.
void probe_excess(Script& script, const Command& command) {
  int most = 0;
  for (const Group& group : script.profile.state.groups) {
    if (group.most && *group.most <= 30) most = std::max(most, static_cast<int>(*group.most));
  }
  if (most > 0 || !script.profile.always.empty())
    script.add(most > 0 ? Rule("input.relay") : Rule("invariant.always"), command.name, "over and over",
               set_up(command) + Steps{send({command.name}), check(), repeat(2, std::max(most, 6) + 1)}, true);
}

void probe_repeats(Script& script) {
  for (const Command& command : script.profile.commands) {
    if (command.once) probe_once(script, command, *command.once);
    if (!script.profile.state.distinct.empty()) probe_taking_the_same(script, command);
    if (!command.once && !command.cooldown && !command.audience) probe_excess(script, command);
    if (command.cooldown) probe_cooldown(script, command);
    if (command.has_rate_by_signs() && !script.profile.reply.numbers_refusals()) probe_rate(script, command);
    const bool moves_goods = !command.flows.empty() || !command.setup.empty();
    if (script.profile.state.stocks.empty() || !moves_goods || command.once) continue;
    // With nothing to spare, the second must fail.
    std::vector<Call> calls = with_all_one_has(command, {command.name}, 0);
    calls.push_back({command.name});
    for (const Call& call : calls) probe_limit(script, "economy.conserved", command, call, 1, false);
  }
}

const RegisteredProbes repeats_probes({.derive = probe_repeats, .rank = 30, .cheats = true});

}  // namespace
}  // namespace foulplay

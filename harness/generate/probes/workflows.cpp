#include <fmt/core.h>

#include "harness/generate/script.hpp"

// The attacks on a workflow: its steps skipped, repeated, swapped, stolen, raced and interrupted.
namespace foulplay {
namespace {

using Move = Workflow::Move;

// Each entity that it names is the one that it would have named, even once that has gone.
Call even_if_gone(const Profile& profile, Call call) {
  const Command& command = profile.commands[profile.command_index(call.command)];
  for (const Slot& slot : command.slots) {
    if (!slot.names_entity() || slot.list || command.is_conditional() || slot.example) continue;
    call.args.emplace(slot.name, text_of(legal_value(profile, command, slot)) + "/ever");
  }
  return call;
}

Step step_of(const Profile& profile, const Move& move) {
  return pinned(send(even_if_gone(profile, move.call)), move.party);
}

class WorkflowProbes {
 public:
  WorkflowProbes(Script& script, const Workflow& workflow)
      : script_(script),
        profile_(script.profile),
        workflow_(workflow),
        size_(workflow.moves.size()),
        fillings_(fillings(profile_)) {
    for (const Rule rule : {"workflow.party", "workflow.order", "workflow.terms", "economy.conserved"})
      rule_ = why_not_applicable(rule, profile_, Mode::live).empty() ? rule : rule_;
  }

  void derive() {
    add(0, "twice over", from(0) + from(0));
    for (std::size_t index = 0; index < size_; ++index) {
      reorder(index);
      impersonate(index);
      vary(index);
      interrupt(index);
      overcommit(index);
      for (int party = 0; party < workflow_.parties(); ++party) interpose(index + 1, party);
    }
  }

 private:
  const Move& move(std::size_t index) const { return workflow_.moves[index]; }
  const Command& command(std::size_t index) const { return profile_.commands[move(index).command]; }
  Step step(std::size_t index) const { return step_of(profile_, move(index)); }
  Steps before(std::size_t index) const { return steps_of(profile_, workflow_, 0, index); }
  Steps from(std::size_t index) const { return steps_of(profile_, workflow_, index, size_); }
  // Up to the step, and for as long as it has to wait.
  Steps until(std::size_t index) const {
    return before(index) +
           (index < size_ && move(index).wait_ms > 0 ? Steps{wait(move(index).wait_ms), check()} : Steps());
  }

  void add(std::size_t index, std::string_view what, Steps steps, int players = 0) {
    Scenario scenario = staged_for(profile_, workflow_, std::move(steps));
    if (players > scenario.players && !takes_a_third(profile_, scenario)) return;
    scenario.players = std::max(scenario.players, players);
    script_.add_staged(rule_, "", fmt::format("{}, step {}: {}", workflow_.name, index + 1, what), std::move(scenario),
                       true);
  }

  void reorder(std::size_t index) {
    Step twice = step(index);
    twice.calls.push_back(twice.calls.front());
    add(index, "skipped", before(index) + from(index + 1));
    add(index, "repeated", before(index + 1) + Steps{sent_again(step(index)), check()} + from(index + 1));
    add(index, "repeated at the end", from(0) + Steps{sent_again(step(index)), check()} + from(index + 1));
    add(index, "twice at once", until(index) + Steps{twice, check()} + from(index + 1));
    for (const int share : move(index).must_wait ? std::vector{0, 5} : std::vector<int>())
      add(index, "too soon", before(index) + Steps{wait(move(index).wait_ms * share / 10), step(index), check()});
    if (index + 1 == size_) return;
    add(index, "swapped with the next",
        until(index) + Steps{step(index + 1), check(), step(index), check()} + from(index + 2));
    add(index, "at once with the next", until(index) + Steps{step(index), step(index + 1), check()} + from(index + 2));
    add(index, "at once with the next, twice each",
        until(index) + Steps{step(index), step(index + 1), step(index), step(index + 1), check()} + from(index + 2));
  }

  void impersonate(std::size_t index) {
    for (int seat = 0; seat < 3 && index > 0; ++seat) {
      if (seat == move(index).party) continue;
      Step stolen = pinned(step(index), seat);
      stolen.like = move(index).party;
      const std::string who(Workflow::party_names.at(seat));
      add(index, "taken by " + who, until(index) + Steps{stolen, check()} + from(index + 1), seat + 1);
      if (profile_.reconnects)
        add(index, "taken by " + who + " while its own party is away",
            until(index) + Steps{pinned(act(Action::drop), move(index).party), check(), stolen, check()} +
                from(index + 1),
            seat + 1);
      add(index, "raced by " + who, until(index) + Steps{step(index), stolen, check()} + from(index + 1), seat + 1);
    }
    if (index > 0 && profile_.has_strangers())
      add(index, "taken by a stranger",
          until(index) + Steps{played_as(step(index), "stranger"), check()} + from(index + 1));
  }

  // Legal values, and those just past what the party has.
  std::vector<Call> other_values(std::size_t index) const {
    const Call usual = step(index).calls.front();
    std::vector<Call> calls = with_all_one_has(command(index), usual, 0);
    std::ranges::move(with_all_one_has(command(index), usual, 1), std::back_inserter(calls));
    const auto vary = [&](const Slot& slot, const json::value& value) {
      Call call = usual;
      call.args[slot.name] = value;
      if (std::ranges::count(calls, call) == 0) calls.push_back(std::move(call));
    };
    for (const Slot& slot : command(index).slots) {
      if (slot.type == Slot::Type::seat && !slot.list && index == 0) {
        for (const char* name : {"@my/me", "@my/me|upper", "@their/me|upper"}) vary(slot, name);
      }
      if (slot.type == Slot::Type::captured || slot.type == Slot::Type::seat || slot.type == Slot::Type::text) continue;
      const json::value item = legal_item(profile_, command(index), slot, 1);
      vary(slot, holding(profile_, command(index), slot, item));
      if (slot.list && slot.list->low == 0) vary(slot, json::array());
      if (slot.list && slot.list->high > 1 && slot.unique.empty())
        vary(slot, json::array(2, legal_item(profile_, command(index), slot, 0)));
      if (slot.numeric() && slot.tuple == 0) {
        for (const double end : {slot.range.low, slot.range.high})
          vary(slot, holding(profile_, command(index), slot, json_number(end)));
      }
      for (const Slot& field : slot.fields) {
        json::value most = legal_item(profile_, command(index), slot, 0);
        most.get_object()[field.name] = json_number(field.range.high);
        if (field.numeric()) vary(slot, holding(profile_, command(index), slot, most));
      }
    }
    return calls;
  }

  void vary(std::size_t index) {
    for (const Call& call : other_values(index)) {
      const Steps other{pinned(send(call), move(index).party), check()};
      add(index, "with other values", until(index) + other + from(index + 1));
      if (index + 1 == size_) continue;
      for (const Steps& full : fillings_)
        add(index, "with other values, and no room for more", full + until(index) + other + from(index + 1));
      add(index, "changed before the last step", until(size_ - 1) + other + Steps{step(size_ - 1), check()});
    }
    // What is no number passes every later comparison, and may show only when the deal closes.
    for (const Slot& slot : command(index).slots) {
      if (!slot.numeric() || index + 1 == size_) continue;
      for (const json::value& odd : json::array{"x", -1, 0.5}) {
        const Edit edit{.at = profile_.first_command_pointer() + slot.pointer, .value = odd};
        add(index, "with a bad `" + slot.name + '`',
            until(index) + Steps{edited(step(index), edit), check()} + from(index + 1));
      }
    }
  }

  void interrupt(std::size_t index) {
    if (!profile_.reconnects) return;
    Step doubled = step(index);
    doubled.action = Action::second_login;
    add(index, "from two logins", until(index) + Steps{doubled} + from(index + 1));
    add(index, "while logging in again", until(index) + Steps{rushed(doubled, 1)} + from(index + 1));
    for (int party = 0; party < workflow_.parties(); ++party) {
      const Step drop = pinned(act(Action::drop), party);
      const std::string who(Workflow::party_names.at(party));
      add(index, who + " drops as it is sent", until(index) + Steps{step(index), drop, check()} + from(index + 1));
      add(index, who + " drops after it", before(index + 1) + Steps{drop, check()} + from(index + 1));
      add(index, who + " logs in again after it",
          before(index + 1) + Steps{pinned(act(Action::reconnect), party), check()} + from(index + 1));
    }
  }

  // With the kind of thing that the workflow deals in, where the command takes it.
  Call about_the_same(const Command& other) const {
    Call call = even_if_gone(profile_, {other.name});
    for (const Move& each : workflow_.moves) {
      walk(json::value(each.call.args), "", [&](const std::string&, const json::value& value) {
        for (const Slot& slot : other.slots) {
          if (value.is_string() && !slot.list && std::ranges::count(slot.choices, value) > 0)
            call.args.emplace(slot.name, value);
        }
      });
    }
    return call;
  }

  // The party puts all that it has into the step, and then spends it by another route, wherever that one is open.
  void overcommit(std::size_t index) {
    if (index + 1 == size_) return;
    for (const Call& greedy : with_all_one_has(command(index), step(index).calls.front(), 0)) {
      for (const Command* other : interlopers(profile_)) {
        if (other->flows.empty() && other->costs.empty() && !other->for_members()) continue;
        const Steps steps = until(index) + Steps{pinned(send(greedy), move(index).party), check()} +
                            Steps{pinned(send(about_the_same(*other)), move(index).party), check()} + from(index + 1);
        Scenario scenario = staged_for_both(profile_, command(index), *other, steps);
        scenario.players = std::max(scenario.players, workflow_.parties());
        script_.add_staged(rule_, "",
                           fmt::format("{}, step {}: with all it has, then {}", workflow_.name, index + 1, other->name),
                           scenario, true);
      }
    }
  }

  // Before the step of this index, or after the last.
  void interpose(std::size_t index, int party) {
    const std::string who(Workflow::party_names.at(party));
    for (const Command* other : interlopers(profile_)) {
      std::vector<Call> calls = with_all_one_has(*other, about_the_same(*other), 0);
      calls.push_back(about_the_same(*other));
      const bool takes_an_id = std::ranges::any_of(
          other->slots, [](const Slot& slot) { return slot.names_entity() || slot.type == Slot::Type::captured; });
      if (index == size_ && !takes_an_id) continue;
      for (const Call& call : calls) {
        const Step between = pinned(send(call), party);
        const std::string what = fmt::format("then {} by {}", other->name, who);
        add(index - 1, what, before(index) + Steps{between, check()} + from(index));
        if (index + 1 != size_ || (!takes_an_id && other->flows.empty())) continue;
        add(index, what + ", at once", until(index) + Steps{step(index), between, check()});
        add(index, fmt::format("at once after {} by {}", other->name, who),
            until(index) + Steps{between, step(index), check()});
      }
    }
    for (const Named& balance : index < size_ ? profile_.state.balances : std::vector<Named>())
      add(index - 1, fmt::format("then {} spends all {}", who, balance.name),
          before(index) + Steps{pinned({.action = Action::spend, .name = balance.name}, party)} + from(index));
  }

  Script& script_;
  const Profile& profile_;
  const Workflow& workflow_;
  std::size_t size_;
  std::vector<Steps> fillings_;
  Rule rule_ = "server.alive";
};

void probe_workflows(Script& script) {
  for (const Workflow& workflow : script.profile.workflows) WorkflowProbes(script, workflow).derive();
}

const RegisteredProbes workflows_probes({.derive = probe_workflows, .rank = 80, .cheats = true});

}  // namespace

Steps steps_of(const Profile& profile, const Workflow& workflow, std::size_t first, std::size_t end) {
  Steps steps;
  for (std::size_t index = first; index < end; ++index) {
    const Move& move = workflow.moves[index];
    const auto& cooldown = profile.commands[move.command].cooldown;
    for (int turn = 0; turn < move.times; ++turn) {
      const int wait_ms = turn == 0 ? move.wait_ms : cooldown ? cooldown->pause_ms(move.call.args) : 0;
      if (wait_ms > 0) steps.insert(steps.end(), {wait(wait_ms), check()});
      steps.insert(steps.end(), {step_of(profile, move), check()});
    }
  }
  return steps;
}

Scenario staged_for(const Profile& profile, const Workflow& workflow, Steps steps) {
  const Command& first = profile.commands[workflow.moves.front().command];
  const auto in_room = std::ranges::find_if(
      workflow.moves, [&](const Move& move) { return profile.commands[move.command].for_members(); });
  const bool makes_room = profile.room && workflow.moves.front().command == profile.room->create;
  Scenario scenario =
      staged_for(profile, in_room == workflow.moves.end() || makes_room ? first : profile.commands[in_room->command],
                 std::move(steps));
  scenario.players = std::max(scenario.players, workflow.parties());
  return scenario;
}

Scenario legal_way_through(const Profile& profile, const Workflow& workflow) {
  Scenario scenario = staged_for(profile, workflow, steps_of(profile, workflow, 0, workflow.moves.size()));
  scenario.title = "workflow " + workflow.name;
  return scenario;
}

}  // namespace foulplay

#include <fmt/core.h>

#include "harness/generate/script.hpp"

// The calls that probes make, and the arguments that they give them.
namespace foulplay {

Call as_the_rival(const Profile& profile, const Command& command) {
  Call call{command.name};
  for (const Slot& slot : command.slots) {
    const auto put = [&](const std::string& symbol) {
      call.args[slot.name] = holding(profile, command, slot, json::string(symbol));
    };
    if (slot.type == Slot::Type::own) put(entity_symbol(profile, slot, "rival"));
    if (slot.type == Slot::Type::rival) put(entity_symbol(profile, slot, "own"));
    if (slot.type == Slot::Type::seat) put("@my/me");
  }
  return call;
}

Call with_several(const Profile& profile, const Command& command, const std::vector<int>& which) {
  Call call{command.name};
  for (const Slot& slot : command.slots) {
    if (slot.type != Slot::Type::own || !slot.list || !slot.list->contains(static_cast<double>(which.size()))) continue;
    json::array& items = call.args[slot.name].emplace_array();
    for (const int nth : which) items.push_back(legal_item(profile, command, slot, nth));
  }
  return call;
}

Call to_an_edge(const Profile& profile, const Command& command, bool far) {
  Call call = with_several(profile, command, {0, 1, 2, 3, 4, 5, 6, 7});
  for (const Slot& slot : command.slots) {
    if (slot.numeric() && !slot.list && slot.tuple == 0)
      call.args[slot.name] = json_number(far ? slot.range.high : slot.range.low);
  }
  return call;
}

Call with_longest_lists(const Profile& profile, const Command& command) {
  Call call{command.name};
  for (const Slot& slot : command.slots) {
    if (slot.list && slot.list->high <= 256)
      call.args[slot.name] =
          json::array(static_cast<std::size_t>(slot.list->high), legal_item(profile, command, slot, 0));
  }
  return call;
}

bool feeds(const Command& first, const Command& second) {
  return &first != &second && std::ranges::any_of(first.gains, [&](const Amount& gain) {
    return !gain.later && std::ranges::count(second.costs, gain.balance, &Amount::balance) > 0;
  });
}

std::vector<Call> with_all_one_has(const Command& command, const Call& call, int offset) {
  std::vector<Call> calls;
  for (const Slot& slot : command.slots) {
    const auto gives_it_up = [&](const Flow& flow) {
      return !flow.gain && flow.amount.balance == none && (flow.list == slot.name || flow.amount.times == slot.name);
    };
    if (std::ranges::any_of(command.flows, gives_it_up))
      calls.emplace_back(call).args[slot.name] = fmt::format("@held/{}", offset);
    if (std::ranges::count(command.costs, slot.name, &Amount::times) > 0)
      calls.emplace_back(call).args[slot.name] = fmt::format("@afford/{}", offset);
    const auto caps_it = [&](const Condition::Test& test) {
      return test.bounds.size() == 1 && test.bounds.front().kind == Condition::Bound::Kind::at_least &&
             pattern_hole(test.bounds.front().operand) == slot.name;
    };
    if (std::ranges::any_of(command.requirement.tests, caps_it))
      calls.emplace_back(call).args[slot.name] = fmt::format("@bound/{}", offset);
  }
  return calls;
}

json::array kinds_for(const Slot& slot) {
  json::array kinds = slot.choices;
  for (const Pattern::Clause& clause : slot.where.clauses)
    kinds.insert(kinds.end(), clause.any_of.begin(), clause.any_of.end());
  return kinds;
}

std::vector<Call> variants_of(const Profile& profile, const Command& command) {
  std::vector<Call> calls{{command.name}};
  for (const Slot& slot : command.slots) {
    if (slot.type == Slot::Type::seat)
      calls.push_back(with(command, slot, holding(profile, command, slot, "@third/me")));
    // Which item suits the rest of the command, the profile does not say.
    for (int nth = 0; nth < 4 && slot.type == Slot::Type::from; ++nth)
      calls.push_back(with(command, slot, holding(profile, command, slot, legal_item(profile, command, slot, nth))));
    // Its usual value may be the one that is set already, which would change nothing.
    if (slot.type == Slot::Type::boolean || (slot.choices.size() > 1 && !slot.list)) {
      for (const int nth : {0, 1})
        calls.push_back(with(command, slot, holding(profile, command, slot, legal_item(profile, command, slot, nth))));
    }
  }
  return calls;
}

std::vector<const Command*> interlopers(const Profile& profile) {
  std::vector<const Command*> found;
  for (const Command& command : profile.commands) {
    const bool is_query = std::ranges::count(profile.state.queries, command.name, &Call::command) > 0;
    if (!is_query && !command.audience && command.twin != Command::Twin::failed) found.push_back(&command);
  }
  return found;
}

}  // namespace foulplay

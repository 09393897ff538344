// The mutations within one step: its arguments, and the bytes of its message.
#include <fmt/core.h>

#include <cmath>

#include "harness/generate/confusions.hpp"
#include "harness/generate/scenario_mutator.hpp"

namespace foulplay {

Call ScenarioMutator::some_call(const Command& command, Dice& dice) const {
  Call call = dice.one_in(3) ? Call{command.name} : random_legal_call(profile_, command, dice);
  if (dice.one_in(3)) tweak_argument(call, dice);
  return call;
}

// At or just past an edge of the slot's declaration.
json::value ScenarioMutator::edgy_item(const Command& command, const Slot& slot, Dice& dice) const {
  if (slot.names_entity()) {
    constexpr auto owners = std::to_array<std::string_view>(
        {"own", "own", "rival", "rival", "rival", "hidden", "neutral", "gone", "ever", "invented"});
    return json::string(entity_symbol(profile_, slot, dice.pick(owners), dice.below(dice.one_in(2) ? 2 : 10)) +
                        (dice.one_in(4) ? "/any" : ""));
  }
  if (slot.type == Slot::Type::seat) return dice.one_in(2) ? "@my/me" : "nobody";
  if (slot.type == Slot::Type::text)
    return json::string(fmt::format("@letters/{}", slot.range.high + dice.below(3) - 1));
  if (!slot.numeric()) return dice.one_in(3) ? "foulplay" : legal_item(profile_, command, slot, dice.below(8));
  const double inside = slot.range.low + std::floor(dice.fraction() * (slot.range.high - slot.range.low));
  const std::array anchors{slot.range.low,
                           slot.range.high,
                           slot.range.low,
                           slot.range.high,
                           0.0,
                           inside,
                           -inside,
                           std::ldexp(1, dice.below(33))};
  json::value number = json_number(dice.pick(anchors) + dice.below(3) - 1);
  if (slot.tuple == 0) return number;
  json::value tuple = legal_item(profile_, command, slot, dice.below(30));
  dice.pick(tuple.get_array()) = std::move(number);
  return tuple;
}

void ScenarioMutator::tweak_argument(Call& call, Dice& dice) const {
  const Command& command = script_.command_of(call);
  if (!command.slots.empty()) tweak_slot(call, dice.pick(command.slots), dice);
}

void ScenarioMutator::tweak_slot(Call& call, const Slot& slot, Dice& dice) const {
  const Command& command = script_.command_of(call);
  call.args.emplace(slot.name, legal_value(profile_, command, slot));
  json::value& value = call.args[slot.name];
  if (dice.one_in(5)) {
    value = random_legal_value(profile_, command, slot, dice);
  } else if (std::ranges::count(command.costs, slot.name, &Amount::times) > 0 && dice.one_in(2)) {
    value = fmt::format("@afford/{}", dice.below(3) - 1);
  } else if (!slot.list || !value.is_array()) {
    value = holding(profile_, command, slot, edgy_item(command, slot, dice));
  } else if (json::array& items = value.get_array(); dice.one_in(3)) {
    const auto length = static_cast<std::size_t>(
        std::clamp((dice.one_in(3) ? slot.list->low : slot.list->high) + dice.below(3) - 1, 0.0, 200.0));
    while (items.size() < length)
      items.push_back(random_legal_value(profile_, command, slot, dice).get_array().front());
    items.resize(length);
  } else {
    json::value item = !items.empty() && dice.one_in(4) ? dice.pick(items) : edgy_item(command, slot, dice);
    if (!items.empty() && dice.one_in(3)) items.erase(items.begin() + dice.below(items.size()));
    items.insert(items.begin() + dice.below(items.size() + 1), std::move(item));
  }
}

void ScenarioMutator::claim(Step& step, Dice& dice) const {
  const std::vector<Claim> claims = identity_claims(script_, script_.command_of(step.calls.front()));
  // The first ones swap what the message does say of its sender, which no server refuses for an unknown field.
  if (!claims.empty()) step.edits = claims[dice.below(1 + dice.below(claims.size()))];
}

void ScenarioMutator::corrupt(Step& step, Dice& dice) const {
  std::vector<std::pair<std::string, json::value>> nodes;
  // In a batch, the last command: then there are sound ones before the fault.
  const std::size_t nth = profile_.envelope ? step.calls.size() - 1 : 0;
  const std::string first = profile_.first_command_pointer();
  walk(script_.symbolic_message(step.calls[nth]), "", [&](const std::string& pointer, const json::value& node) {
    nodes.emplace_back(nth > 0 && pointer.starts_with(first)
                           ? fmt::format("{}/{}{}", profile_.batch_pointer, nth, pointer.substr(first.size()))
                           : pointer,
                       node);
  });
  const auto& [pointer, legal] = dice.pick(nodes);
  const std::size_t size_limit = profile_.promises.size_bytes;
  const auto odd_value = [&] {
    std::vector<json::value> values =
        dice.one_in(2) ? confusions_of(legal)
                       : hostile_values(std::min<std::size_t>(size_limit == 0 ? 3000 : size_limit, 3000));
    return dice.pick(values);
  };
  if (!profile_.dialect.sends_json() && dice.one_in(3)) {
    constexpr std::array bytes{1, 2, 0x7F, 0x80, 0xFF};
    const auto op = static_cast<Edit::Op>(index_of(Edit::Op::cut) + dice.below(3));
    return step.edits.push_back({.op = op,
                                 .value = op == Edit::Op::cut ? json::value() : json::value(dice.pick(bytes)),
                                 .offset = dice.below(48) - 16});
  }
  switch (dice.below(10)) {
    case 0:
      step.framing = static_cast<Framing>(dice.below(index_of(Framing::binary) + 1));
      return;
    case 1:
      step.pad_to = static_cast<int>(size_limit) + dice.below(3) - (size_limit > 0 ? 1 : 0);
      return;
    case 2:
      return step.edits.push_back({Edit::Op::remove, pointer});
    case 3:
      return step.edits.push_back(
          {dice.one_in(2) ? Edit::Op::repeat_before : Edit::Op::repeat_after, pointer, odd_value()});
    case 4: {
      std::string bytes(1, static_cast<char>(dice.below(256)));
      if (mutate_bytes_) mutate_bytes_(bytes);
      return step.edits.push_back({.op = Edit::Op::splice,
                                   .value = json::string(percent_encoded(bytes)),
                                   .offset = dice.below(160) - 20,
                                   .erase = dice.below(3)});
    }
    case 5:
      return claim(step, dice);
    case 6:
      return step.edits.push_back({.op = Edit::Op::splice, .value = "", .offset = -2 - dice.below(4), .erase = 1});
    case 7:
      return step.edits.push_back({.at = pointer + (legal.is_object() ? "/note" : "/99"),
                                   .value = dice.one_in(2) ? json::value(canary) : odd_value()});
    default:
      return step.edits.push_back({.at = pointer, .value = odd_value()});
  }
}

void ScenarioMutator::tweak(Step& step, Dice& dice) const {
  const auto nudge = [&](int& number) {
    number = std::max(0, dice.one_in(2) ? number + dice.below(3) - 1 : dice.one_in(2) ? number * 2 : number / 2);
  };
  if (step.action == Action::wait) return nudge(step.ms);
  if (step.action == Action::repeat) return nudge(dice.one_in(2) ? step.ms : step.times);
  const int choice = step.calls.empty() ? dice.below(2) : dice.below(10);
  if (choice == 9 && script_.command_of(step.calls.front()).is_conditional()) {
    step.unmet = dice.below(4);
  } else if (choice == 0) {
    step.seat = profile_.spectator_captures && dice.one_in(4) ? spectator_seat : rival_of(step.seat);
  } else if (choice == 1 && dice.one_in(3)) {
    step.rush ? nudge(step.times) : static_cast<void>(step = step.action == Action::send ? burst(step, dice) : step);
  } else if (choice == 2 && step.action == Action::send) {
    step.calls.insert(step.calls.begin() + dice.below(step.calls.size() + 1),
                      dice.one_in(2) ? Call(dice.pick(step.calls)) : some_call(some_command(dice), dice));
  } else if (choice == 3 && step.action == Action::send && !left_out_[index_of(Kind::corruption)]) {
    corrupt(step, dice);
  } else if (choice == 4) {
    step.edits.clear();
  } else if (!step.calls.empty()) {
    tweak_argument(dice.pick(step.calls), dice);
  }
}

}  // namespace foulplay

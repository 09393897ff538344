// [workflows]: the commands that one id runs through, from the one that brought it about.
#include "harness/draft/study.hpp"
#include "harness/model/toml_text.hpp"

namespace foulplay {
namespace {

struct Chain {
  std::string variable;
  std::vector<const RecordedMove*> moves;
};

std::vector<Chain> chains_of(Study& study) {
  std::map<const RecordedMove*, Chain> chains;
  for (const RecordedMove& move : study.moves) {
    const DraftedCommand* command = move.refused ? nullptr : study.command(move.kind());
    const DraftedSlot* slot = command == nullptr ? nullptr : command->slot_with("captured");
    const json::value* id = slot == nullptr ? nullptr : find_at(move.sent->body, slot->pointer);
    const Trail* trail = id == nullptr ? nullptr : study.trail(slot->pointer, *id);
    const RecordedMove* maker = trail == nullptr || !trail->origin ? nullptr : study.cause(trail->origin->message);
    if (maker == nullptr || maker->refused || maker->kind() == move.kind() || study.command(maker->kind()) == nullptr ||
        std::set<const RecordedMove*>{study.create, study.join, study.start}.contains(maker) ||
        slot->declaration.at("captured") == "room")
      continue;
    auto& moves =
        chains.try_emplace(maker, Chain{text_of(slot->declaration.at("captured")), {maker}}).first->second.moves;
    // Of the same step taken twice, the last stands.
    std::erase_if(moves, [&](const RecordedMove* earlier) {
      return earlier->kind() == move.kind() && earlier->player == move.player;
    });
    moves.push_back(&move);
  }
  std::vector<Chain> longest_first;
  for (auto& [maker, chain] : chains) {
    std::set<int> parties;
    for (const RecordedMove* move : chain.moves) parties.insert(move->player);
    if (parties.size() <= 2 && chain.moves.size() <= 16) longest_first.push_back(std::move(chain));
  }
  std::ranges::sort(longest_first, {},
                    [](const Chain& chain) { return std::pair(-std::ssize(chain.moves), chain.moves.front()); });
  return longest_first;
}

// Where the view shows what the steps before an agreement put on offer.
json::array terms_of(Study& study, const Chain& chain) {
  std::set<std::string> terms;
  for (const RecordedMove* move : std::span(chain.moves).subspan(1)) {
    for (const DraftedSlot& slot : study.command(move->kind())->slots) {
      const json::value* offered = slot.is_plain() ? find_at(move->sent->body, slot.pointer) : nullptr;
      for (std::size_t part = 0; offered != nullptr && part < study.parts.size(); ++part) {
        if (move->after[part] == nullptr || study.parts[part].type != StatePart::Type::value) continue;
        walk(*move->after[part], '/' + study.parts[part].name,
             [&](const std::string& pointer, const json::value& node) {
               if (node == *offered && name_at(pointer) == slot.name) terms.insert(any_item(pointer));
             });
      }
    }
  }
  json::array pointers(terms.begin(), terms.end());
  return pointers;
}

void draft_workflow(Study& study, const Chain& chain, const std::string& name) {
  const auto agrees = [](const RecordedMove* move) { return hints_at(move->kind(), {"accept", "confirm", "agree"}); };
  const json::array terms =
      std::any_of(chain.moves.begin() + 1, chain.moves.end(), agrees) ? terms_of(study, chain) : json::array();
  json::array steps;
  for (const RecordedMove* move : chain.moves) {
    DraftedCommand& command = *study.command(move->kind());
    json::object step{{"by", move->player == chain.moves.front()->player ? "a" : "b"}, {"call", command.name}};
    if (const json::object args = command.args_of(*move); !args.empty()) step["args"] = args;
    if (!steps.empty()) {
      step["only"] = chain.moves.size() == 2 ? json::value(true) : json::array{"a", "b"};
      if (agrees(move) && !terms.empty()) step["agrees"] = true;
      if (!std::exchange(command.has_setup, true)) command.rest.set("setup", json::string(name));
    }
    steps.push_back(step);
  }
  DraftTable table("[workflows." + toml_key(name) + ']');
  if (!terms.empty()) table.set("terms", terms);
  study.sections += table.list("steps", steps).text();
  study.guessed("workflows");
}

}  // namespace

void draft_workflows(Study& study) {
  std::set<std::string> names;
  for (const DraftedCommand& command : study.commands) names.insert(command.name);
  for (const Chain& chain : chains_of(study)) {
    const auto is_set_up = [&](const RecordedMove* move) { return study.command(move->kind())->has_setup; };
    if (std::all_of(chain.moves.begin() + 1, chain.moves.end(), is_set_up)) continue;
    const std::vector<std::string> words = words_of(chain.variable);
    const std::string stem = words.empty() ? "workflow" : words.front();
    std::string name = stem;
    for (int nth = 2; !names.insert(name).second; ++nth) name = stem + std::to_string(nth);
    draft_workflow(study, chain, name);
  }
}

}  // namespace foulplay

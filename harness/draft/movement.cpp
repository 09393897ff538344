// [movement], and the reach of commands that name another's figure.
#include <fmt/format.h>

#include <cmath>

#include "harness/draft/study.hpp"
#include "harness/model/examples.hpp"

namespace foulplay {
namespace {

using Place = std::vector<double>;

Place place_of(const json::value& holder, const std::vector<std::string>& pointers) {
  Place place;
  for (const std::string& pointer : pointers) {
    const json::value* number = find_at(holder, pointer);
    if (number == nullptr || !number->is_number()) return {};
    place.push_back(*number_of(*number));
  }
  return place;
}

double distance(const Place& from, const Place& to) {
  double squares = 0;
  for (std::size_t axis = 0; axis < std::min(from.size(), to.size()); ++axis)
    squares += std::pow(to[axis] - from[axis], 2);
  return std::min(std::sqrt(squares), 1e6);
}

// A command whose coordinates the sender's own figure later has.
struct Walk {
  const Study& study;
  std::size_t part = 0;
  std::vector<std::string> fields;
  std::vector<std::string> slots;  // Pointers.

  Place figure(const RecordedView& view, const std::function<bool(const std::string&)>& is_it) const {
    Place place;
    for_each_entity(study.parts[part], view[part], [&](const std::string& id, const json::value& entity) {
      if (is_it(id)) place = place_of(entity, fields);
    });
    return place;
  }

  Place own_figure(const RecordedMove& move) const {
    return figure(move.before, [&](const std::string& id) { return study.parts[part].owners.at(id) == move.player; });
  }

  bool is_shown(const DraftedCommand& command) const {
    std::set<std::pair<int, Place>> asked;
    return std::ranges::any_of(study.moves, [&](const RecordedMove& move) {
      if (asked.contains({move.player, own_figure(move)})) return true;
      if (move.kind() == command.model->kind() && !place_of(move.sent->body, slots).empty())
        asked.emplace(move.player, place_of(move.sent->body, slots));
      return false;
    });
  }
};

// Players seldom go as fast or reach as far as they may, so each limit has a margin.
void draft_speed(Study& study, const Walk& walk, DraftedCommand& command) {
  constexpr double margin = 1.25;
  std::map<int, const RecordedMove*> last;
  std::vector<double> speeds;
  double longest = 0;
  for (const RecordedMove* use : command.uses) {
    const RecordedMove* before = std::exchange(last[use->player], use);
    const Place to = place_of(use->sent->body, walk.slots);
    const double step =
        distance(before == nullptr ? walk.own_figure(*use) : place_of(before->sent->body, walk.slots), to);
    longest = std::max(longest, step);
    if (before != nullptr && use->sent->at > before->sent->at && step > 0)
      speeds.push_back(step / (use->sent->at - before->sent->at));
  }
  std::ranges::sort(speeds);
  const double speed =
      std::clamp(std::ceil(margin * (speeds.empty() ? longest : speeds[speeds.size() * 3 / 4])), 1.0, 1e6);
  json::array position;
  json::array to;
  const Place from = walk.own_figure(*command.model);
  for (DraftedSlot& slot : command.slots) {
    const auto axis = std::ranges::find(walk.slots, slot.pointer) - walk.slots.begin();
    if (axis == std::ssize(walk.slots)) continue;
    position.emplace_back("/my/" + study.parts[walk.part].name + walk.fields[axis]);
    to.emplace_back(slot.name);
    if (!from.empty())
      slot.declaration["example"] =
          fmt::format("@ahead/{:.4g}", place_of(command.model->sent->body, walk.slots)[axis] - from[axis]);
  }
  DraftTable table("[movement]");
  table.set("position", position).set("command", json::string(command.name)).set("to", to);
  table.set("speed", json_number(speed), "a quarter more than was usual");
  table.set("burst", json_number(std::ceil(std::max(longest, speed / 2))));
  study.sections += table.text();
  study.guessed("movement");
  command.moves_its_sender = true;
}

void draft_reach(const Study& study, const Walk& walk, DraftedCommand& command) {
  constexpr double margin = 1.5;
  const DraftedSlot* target = command.slot_with("rival");
  const DraftedSlot* by = command.slot_with("one_of");
  if (target == nullptr || target->has("list") ||
      text_of(target->declaration.at("rival")) != study.parts[walk.part].name)
    return;
  json::object reaches;
  for (const RecordedMove* use : command.uses) {
    const json::value* named = find_at(use->sent->body, target->pointer);
    const json::value* word = by == nullptr ? nullptr : find_at(use->sent->body, by->pointer);
    const Place there =
        walk.figure(use->before, [&](const std::string& id) { return named != nullptr && id == text_of(*named); });
    json::value& reach = reaches[word == nullptr ? "" : text_of(*word)];
    reach = json_number(
        std::max({number_of(reach).value_or(1), std::ceil(margin * distance(walk.own_figure(*use), there))}));
  }
  if (by != nullptr && (reaches.contains("") || reaches.size() != by->declaration.at("one_of").get_array().size()))
    return;
  if (by != nullptr) reaches["by"] = by->name;
  command.rest.guess(
      "within", json::object{{"of", target->name}, {"distance", by == nullptr ? reaches.at("") : json::value(reaches)}},
      "half as far again as the furthest use");
}

}  // namespace

void draft_movement(Study& study) {
  for (DraftedCommand& command : study.commands) {
    Walk walk{study};
    for (const DraftedSlot& slot : command.slots) {
      if ((slot.name != "x" && slot.name != "y" && slot.name != "z") || (!slot.has("number") && !slot.has("integer")))
        continue;
      walk.fields.push_back('/' + slot.name);
      walk.slots.push_back(slot.pointer);
    }
    if (walk.slots.size() < 2 || command.slot_with("own") != nullptr) continue;
    for (; walk.part < study.parts.size(); ++walk.part) {
      if (study.parts[walk.part].type != StatePart::Type::group || !walk.is_shown(command)) continue;
      draft_speed(study, walk, command);
      for (DraftedCommand& other : study.commands) draft_reach(study, walk, other);
      return;
    }
  }
}

}  // namespace foulplay

#include <fmt/core.h>

#include "harness/generate/asides.hpp"
#include "harness/model/strain.hpp"
#include "harness/trial/catalogue.hpp"

namespace foulplay {
namespace {

// Any linear work on so much is over in a moment.
constexpr int most_strain_bytes = 60'000;
// A loop of the first takes long in a script, and one of the second in any language.
constexpr std::array large_numbers{5'000'000, 300'000'000};

struct Strained {
  Step step;
  int bytes = 0;
  Steps& into;

  void add(const std::string& pointer, std::string_view strain, int size) const {
    Step& timed = into.emplace_back(step);
    timed.edits = {{.at = pointer, .value = json::string(fmt::format("@strain/{}/{}", strain, size_hole))}};
    timed.size = size;
  }
  void add_texts(const std::string& pointer, std::size_t count, int size) const {
    for (const TextStrain& strain : std::span(text_strains).first(count)) add(pointer, strain.name, size);
  }
  void add_structures(const std::string& pointer) const {
    for (const std::string_view strain : json_strains) add(pointer, strain, bytes);
  }
  void add_numbers(const std::string& pointer) const {
    for (const int number : large_numbers) add(pointer, "number", number);
  }
};

int room_in_a_message(const Profile& profile, std::size_t taken) {
  constexpr int spare = 32;
  const int limit = static_cast<int>(profile.promises.size_bytes);
  return limit == 0 ? most_strain_bytes : std::clamp(limit - static_cast<int>(taken) - spare, spare, most_strain_bytes);
}

void strain_slot(const Strained& strained, const std::string& pointer, const Slot& slot) {
  const std::string item = slot.list ? pointer + "/0" : pointer;
  if (slot.list) strained.add(pointer, "items", strained.bytes);
  for (const Slot& field : slot.fields) strain_slot(strained, child_pointer(item, field.name), field);
  if (slot.numeric()) return strained.add_numbers(slot.tuple > 0 ? item + "/0" : item);
  if (slot.type == Slot::Type::boolean) return;
  strained.add_texts(item, slot.type == Slot::Type::text ? text_strains.size() : 2, strained.bytes);
  // A length may be checked first, and a pattern that backtracks without bound needs very little.
  if (slot.type == Slot::Type::text && slot.range.high < strained.bytes && slot.range.high > 8)
    strained.add_texts(item, text_strains.size(), static_cast<int>(slot.range.high) - 6);
}

Scenario strains_of(const Script& script, const Command& command) {
  const Profile& profile = script.profile;
  Scenario scenario = staged_for(profile, command, set_up(command));
  scenario.title = command.name + ": a costly value";
  const Strained strained{send({command.name}), room_in_a_message(profile, command.bytes), scenario.steps};
  for (const Slot& slot : command.slots) strain_slot(strained, profile.first_command_pointer() + slot.pointer, slot);
  if (!command.slots.empty()) strained.add_structures(profile.first_command_pointer() + command.slots.front().pointer);
  if (&command == &script.carrier() && !command.tag.clauses.empty())
    strained.add_texts(profile.first_command_pointer() + command.tag.clauses.front().pointer, text_strains.size(),
                       strained.bytes);
  return scenario;
}

}  // namespace

std::vector<Scenario> derive_strains(const Profile& profile) {
  constexpr int in_a_request_line = 15'000;
  constexpr std::size_t in_a_greeting = 200;
  const Script script(profile);
  std::vector<Scenario> scenarios{standing_by(profile, strain_trials(false))};
  scenarios.front().title = "a costly value in the joining";
  for (const JoinField& field : join_fields(profile)) {
    const int bytes = field.part.starts_with("greeting") ? room_in_a_message(profile, in_a_greeting)
                      : field.is_json                    ? most_strain_bytes
                                                         : in_a_request_line;
    const Strained strained{misjoin(script, field.part, {}), bytes, scenarios.front().steps};
    if (!field.is_leaf) {
      strained.add_structures(field.pointer);
      continue;
    }
    strained.add_texts(field.pointer, text_strains.size(), bytes);
    strained.add_numbers(field.pointer);
  }
  for (const Command& command : profile.commands) {
    if (command.twin != Command::Twin::failed) scenarios.push_back(strains_of(script, command));
  }
  return scenarios;
}

}  // namespace foulplay

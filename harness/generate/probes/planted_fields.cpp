#include "harness/generate/script.hpp"

// A legal command with fields added that are the server's to fill: those in its own messages, and the usual ones.
namespace foulplay {
namespace {

constexpr auto usual_numbers =
    std::to_array<std::string_view>({"price", "cost", "total", "unitPrice", "amount", "value", "reward", "fee",
                                     "discount", "damage", "speed", "range", "cooldown"});

// A field that tells one command from another would make it a different one.
bool names_a_command(const Profile& profile, std::string_view field) {
  return std::ranges::any_of(profile.commands, [&](const Command& command) {
    bool found = false;
    walk(command.shape, "", [&](const std::string& pointer, const json::value& node) {
      const auto hole = hole_name(node);
      found |= pointer.ends_with(child_pointer("", field)) && (hole ? *hole == "seq" : node.is_primitive());
    });
    return found;
  });
}

// With `number`, only the fields that hold numbers.
std::vector<Edit> plant(const Script& script, const Command& command, const json::object& fields,
                        std::optional<int> number) {
  // Each command has values of its own, as a channel that all matches share brings the other probes' echoes too.
  const int nth = script.profile.command_index(command.name);
  const std::int64_t own_number = planted_number / 100 * 100 + nth % 100;
  const std::string own_text = std::string(planted_text) + std::to_string(nth);
  std::vector<Edit> edits;
  walk(script.message_shape(command), "", [&](const std::string& pointer, const json::value& node) {
    for (const auto& [name, example] : node.is_object() ? fields : json::object()) {
      if (node.get_object().contains(name) || (number && !example.is_number())) continue;
      edits.push_back({.at = child_pointer(pointer, name),
                       .value = example.is_number() ? json::value(number ? *number : own_number)
                                : example.is_bool() ? json::value(true)
                                                    : json::value(own_text)});
    }
  });
  return edits;
}

void probe_planted_fields(Script& script) {
  const Profile& profile = script.profile;
  if (profile.promises.strict_schema || profile.dialect.lossy()) return;
  json::object fields = profile.shown_fields;
  for (const std::string_view name : usual_numbers) fields.emplace(name, 0);
  for (const std::string& name : profile.promises.owned) fields.emplace(name, "");
  for (const auto& [name, example] : json::object(fields)) {
    if (names_a_command(profile, name)) fields.erase(name);
  }
  constexpr std::size_t bytes_each = 48;
  const std::size_t at_once =
      std::clamp<std::size_t>(profile.promises.size_bytes == 0 ? 64 : profile.promises.size_bytes / bytes_each, 1, 64);
  for (const Command& command : profile.commands) {
    const bool priced = !command.costs.empty() || !command.gains.empty() || !command.flows.empty();
    // A server may take 0 for absent.
    for (const std::optional<int> number : std::array<std::optional<int>, 3>{std::nullopt, 0, 3}) {
      const std::vector<Edit> edits =
          number && !priced && !command.cooldown ? std::vector<Edit>() : plant(script, command, fields, number);
      for (std::size_t first = 0; first < edits.size(); first += at_once) {
        Step step = send({command.name});
        std::ranges::copy(std::span(edits).subspan(first, std::min(at_once, edits.size() - first)),
                          std::back_inserter(step.edits));
        script.add(profile.promises.owned.empty() ? "input.relay" : "input.owned", command.name,
                   "with the server's own fields", set_up(command) + Steps{step, check(), step, check()}, true);
      }
    }
  }
}

const RegisteredProbes planted_fields_probes({.derive = probe_planted_fields, .rank = 120});

}  // namespace
}  // namespace foulplay

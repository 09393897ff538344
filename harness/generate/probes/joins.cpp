#include "harness/generate/asides.hpp"
#include "harness/generate/confusions.hpp"

// The steps of a join get what commands get: bad types, bad sizes and missing parts. And they are raced.
namespace foulplay {
namespace {

std::vector<json::value> bad_values(const Profile& profile, const JoinField& field) {
  if (!field.is_json) {
    std::vector<json::value> texts{"",      "null",  "__proto__", "constructor",  "-1",
                                   "1e999", "../..", "{",         "@letters/7000"};
    for (const std::string_view bytes : {"%", "%00", "%C0%AF", "\xFF"}) texts.emplace_back(raw_symbol(bytes));
    return texts;
  }
  std::vector<json::value> values =
      hostile_values(field.part.starts_with("greeting") ? profile.promises.size_bytes : 0);
  values.insert(values.end(), {true, -1, 0, 0.5, "@letters/70000"});
  return values;
}

Steps bad_requests(const Script& script, const JoinField& field) {
  Steps steps;
  const auto add = [&](std::vector<Edit> edits) { steps.push_back(misjoin(script, field.part, std::move(edits))); };
  for (json::value& value : bad_values(script.profile, field)) add({{.at = field.pointer, .value = std::move(value)}});
  const Edit removal{Edit::Op::remove, field.pointer};
  const std::string where = top_field(field.pointer);
  if (field.pointer.empty() || field.pointer == "/body") {
    for (const std::string_view text : {"", "{", "\xFF", R"({"__proto__":{"x":1}})"})
      add({{.at = field.pointer, .value = json::string(raw_symbol(text))}});
  } else {
    add({removal});
  }
  if (field.pointer == "/body") {
    add({{.op = Edit::Op::cut}});
    add({{.at = field.pointer, .value = "@letters/1000000"}});
    for (const char* type : {"text/plain", "application/json; charset=x", "multipart/form-data"})
      add({{.at = "/headers/Content-Type", .value = type}});
    add({{.at = "/headers/Content-Encoding", .value = "gzip"}});
  }
  if (field.is_json || (where != "query" && where != "form")) return steps;
  // What query parsers make a list or an object of.
  add({{Edit::Op::repeat_after, field.pointer, "x"}});
  for (const char* member : {"[]", "[toString]"}) add({removal, {.at = field.pointer + member, .value = "x"}});
  return steps;
}

void probe_joins(Script& script) {
  Steps steps;
  for (const JoinField& field : join_fields(script.profile)) steps = std::move(steps) + bad_requests(script, field);
  add_aside(script, "server.alive", "bad input in the joining", steps);
}

void probe_races(Script& script) {
  constexpr int largest_room = 16;
  const Profile& profile = script.profile;
  // A crowd would take the accounts of other matches.
  const bool has_few_accounts =
      std::ranges::any_of(profile.given_secrets, [](const GivenSecret& secret) { return !secret.file.empty(); });
  const int seats = profile.seats_by_joining();
  for (const std::string_view name : race_names) {
    if (enum_named<Race>(race_names, name) >= Race::room && (seats == 0 || seats > largest_room || has_few_accounts))
      continue;
    add_aside(script, "room.admission", "several joins at once", {{.action = Action::race, .name = std::string(name)}});
  }
  if (has_few_accounts || seats > largest_room || (profile.room && profile.room->join != none)) return;
  for (const std::string_view name : haunt_names) {
    if (enum_named<Haunt>(haunt_names, name) != Haunt::join_twice || !stages_before_the_seat(profile).empty())
      add_aside(script, "room.leftover", "a room is refilled", {{.action = Action::haunt, .name = std::string(name)}});
  }
}

const RegisteredProbes joins_probes({.derive = probe_joins, .rank = 255, .deadly = true, .live = true});
const RegisteredProbes races_probes({.derive = probe_races, .rank = 60, .live = true});

}  // namespace
}  // namespace foulplay

#include "harness/generate/script.hpp"

namespace foulplay {
namespace {

constexpr auto identity_fields = std::to_array<std::string_view>(
    {"player", "playerId", "playerID", "player_id", "pid",    "user",     "userId",    "user_id", "uid",    "seat",
     "seatId", "owner",    "ownerId",  "owner_id",  "from",   "as",       "actor",     "actorId", "sender", "senderId",
     "who",    "you",      "me",       "by",        "client", "clientId", "sessionId", "account", "name",   "id"});

// Every subset of the values that are the seat's own. The rival's secret is left out: whoever has it is the rival.
void add_swaps(const Profile& profile, const json::value& shape, std::vector<Claim>& claims) {
  constexpr std::size_t most_values = 4;
  Claim swaps;
  walk(shape, "", [&](const std::string& pointer, const json::value& node) {
    const std::string name(hole_name(node).value_or(""));
    const auto captures_it = [&](const JoinStep& step) { return step.captures.contains(name); };
    const bool bound = name == "index" || std::ranges::any_of(profile.join_steps, captures_it) ||
                       std::ranges::any_of(profile.match_steps, captures_it) || (name == "me" && profile.has_rooms());
    if (bound && name != "match" && !profile.secrets.contains(name) && !profile.shared.contains(name) &&
        (name == "me" || !profile.refreshed.contains(name)) && swaps.size() < most_values)
      swaps.push_back({.at = pointer, .value = json::string("@their/" + name)});
  });
  for (unsigned subset = 1; subset < 1U << swaps.size(); ++subset) {
    Claim& claim = claims.emplace_back();
    for (std::size_t index = 0; index < swaps.size(); ++index) {
      if ((subset >> index & 1U) != 0) claim.push_back(swaps[index]);
    }
  }
}

// Many fields at once, as a server that ignores one unknown field ignores them all. Shrinking finds the one that
// counts.
void add_fields(const json::value& shape, std::vector<Claim>& claims) {
  walk(shape, "", [&](const std::string& pointer, const json::value& node) {
    if (!node.is_object()) return;
    for (const json::value& rival : json::array{"@their/me", "@their/index", json::object{{"id", "@their/me"}}}) {
      Claim& claim = claims.emplace_back();
      for (const std::string_view field : identity_fields) {
        if (!node.get_object().contains(field)) claim.push_back({.at = child_pointer(pointer, field), .value = rival});
      }
    }
  });
}

void probe_identity(Script& script) {
  for (const Command& command : script.profile.commands) {
    const std::vector<Claim> claims = identity_claims(script, command);
    for (const Claim& claim : claims) {
      // Either may be obeyed, for its sender, so each has a match to itself and the twin is the rival's.
      for (const Call& call : {as_the_rival(script.profile, command), Call{command.name}}) {
        Steps steps{
            {.action = Action::send, .calls = {call}, .edits = claim}, check(), send({command.name}, 1), check()};
        script.add("seat.identity", command.name, "a claim to be the rival", set_up(command) + steps,
                   &claim != claims.data() || command.slots.empty() || script.profile.has_rooms());
        if (!script.profile.turns) continue;
        steps.front().out_of_turn = true;
        script.add("seat.identity", command.name, "a claim to be the rival, on its turn", set_up(command) + steps,
                   true);
      }
    }
  }
}

const RegisteredProbes identity_probes({.derive = probe_identity, .rank = 200});

}  // namespace

std::vector<Claim> identity_claims(const Script& script, const Command& command) {
  const json::value shape = script.message_shape(command);
  std::vector<Claim> claims;
  add_swaps(script.profile, shape, claims);
  add_fields(shape, claims);
  return claims;
}

}  // namespace foulplay

#include "harness/generate/script.hpp"

namespace foulplay {
namespace {

void probe_credentials(Script& script) {
  const Profile& profile = script.profile;
  const Call call{script.carrier().name};
  for (const std::string& secret : profile.credentials) {
    for (std::size_t index = 0; index < forgery_names.size(); ++index) {
      const auto forgery = static_cast<Forgery>(index);
      if (forgery == Forgery::other_match && !profile.promises.credentials_tied_to_match) continue;
      const Step intrude{.action = Action::intrude, .calls = {call}, .name = secret, .forgery = forgery};
      const std::string title = "`" + secret + "` " + std::string(forgery_names.at(index));
      script.add("seat.auth", "", title, {intrude, wait(200), check()});
      // An intruder who stays connected may be sent what the others do, or be let in along with the seat's owner.
      script.add("seat.auth", "", title + ", staying while others play",
                 {intrude, act(Action::reconnect), send(call), send(call, 1), check()});
    }
  }
  if (profile.promises.seats == 0) return;
  script.add("seat.auth", "", "one player too many", {act(Action::overfill), check()});
  script.probes.back().scenario.players = profile.promises.seats;
}

void probe_roles(Script& script, const Command& command) {
  if (command.open_to_spectators || !script.profile.spectator_captures) return;
  Call of_a_player{command.name};
  for (const Slot& slot : command.slots) {
    if (slot.names_entity())
      of_a_player.args[slot.name] =
          holding(script.profile, command, slot, json::string(entity_symbol(script.profile, slot, "rival")));
  }
  script.add_cases("seat.role", command, "sent by a spectator", {send(of_a_player, spectator_seat)});
}

void probe_turn(Script& script, const Command& command) {
  if (command.any_turn) return;
  Steps fouls{send({command.name}), send({command.name}, 1)};
  const std::vector<Call> variants = variants_of(script.profile, command);
  for (const Call& call : std::span(variants).subspan(1)) fouls.push_back(send(call));
  for (Step& foul : fouls) foul.out_of_turn = true;
  script.add_cases("seat.turn", command, "sent out of turn", fouls);
}

void probe_friendly_fire(Script& script, const Command& command) {
  for (const Slot& slot : command.slots) {
    Steps fouls;
    const auto aim_at = [&](const std::string& symbol) {
      fouls.push_back(send(with(command, slot, holding(script.profile, command, slot, json::string(symbol)))));
    };
    for (int nth = 0; nth < 3 && slot.type == Slot::Type::rival; ++nth)
      aim_at(entity_symbol(script.profile, slot, "own", nth));
    if (slot.rivals_only) aim_at("@my/me");
    script.add_cases("seat.friendly-fire", command, "one's own in `" + slot.name + "`", fouls, slot.lenient);
  }
}

void probe_seats(Script& script) {
  probe_credentials(script);
  script.add("seat.takeover", "", "a second connection to a seat", {act(Action::take_over), check()});
  for (const Command& command : script.profile.commands) {
    probe_roles(script, command);
    probe_turn(script, command);
    probe_friendly_fire(script, command);
  }
}

const RegisteredProbes seats_probes({.derive = probe_seats, .rank = 160});

}  // namespace
}  // namespace foulplay

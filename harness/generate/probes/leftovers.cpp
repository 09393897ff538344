#include "harness/generate/script.hpp"
#include "harness/model/order.hpp"

namespace foulplay {
namespace {

// A little longer than the oracle gives a server to tell the others.
constexpr int settling_ms = 450;

// Each way in which a seat goes, and then the time that it may take.
std::vector<std::pair<std::string, Steps>> departures(const Profile& profile, int seat) {
  const RoomRules& room = *profile.room;
  std::vector<std::pair<std::string, Steps>> ways;
  if (room.leave != none)
    ways.emplace_back(
        "leaves", Steps{pinned(send({profile.commands[room.leave].name}), seat), check(), wait(settling_ms), check()});
  for (const std::string name : {"drop", "close", "logout"}) {
    const Step going{.action = Action::drop, .name = name};
    if (room.drop_ms && (name != "logout" || profile.logout))
      ways.emplace_back(name == "logout" ? "logs out" : name + 's',
                        Steps{pinned(going, seat), check(), wait(*room.drop_ms + settling_ms), check()});
  }
  return ways;
}

void probe_goings(Script& script, const Phase* phase) {
  const Profile& profile = script.profile;
  const RoomRules& room = *profile.room;
  const auto add = [&](const std::string& title, const Steps& steps, bool with_a_third) {
    Scenario stage = staged_in(profile, phase, steps);
    if (with_a_third && (stage.players > 2 || !takes_a_third(profile, stage))) return;
    stage.players += with_a_third ? 1 : 0;
    script.add_staged("room.leftover", "", phase == nullptr ? title : title + ", in " + phase->name, stage, true);
  };
  for (const bool with_a_third : room.roster.empty() ? std::vector<bool>() : std::vector{false, true}) {
    for (const int seat : {0, 1}) {
      for (const auto& [how, steps] : departures(profile, seat)) add(seat_name(seat) + ' ' + how, steps, with_a_third);
    }
    if (room.kick != none)
      add("a seat is kicked", {send({profile.commands[room.kick].name}), check(), wait(settling_ms), check()},
          with_a_third);
  }
  for (const int seat :
       room.drop_ms&& profile.reconnects && !room.roster.empty() ? std::vector{0, 1} : std::vector<int>())
    add(seat_name(seat) + " drops, and is back in time",
        {pinned(act(Action::drop), seat), check(), pinned(act(Action::reconnect), seat), check(),
         wait(*room.drop_ms + settling_ms), check()},
        false);
  if (!room.closes || (phase != nullptr && !is_for(room.open, bit(static_cast<int>(phase - profile.phases.data())))))
    return;
  const Step stranger = played_as(act(Action::settle), "stranger");
  for (std::size_t way = 0; way < departures(profile, 0).size(); ++way) {
    Steps steps{stranger, check()};
    for (int seat = profile.players; seat-- > 0;) steps = steps + departures(profile, seat)[way].second;
    add("a newcomer comes once each seat " + departures(profile, 0)[way].first,
        steps + Steps{played_as(send({profile.commands[room.join].name}), "stranger"), check()}, false);
  }
}

void probe_leftovers(Script& script) {
  const Profile& profile = script.profile;
  for (const std::string_view departure : std::span(departure_names).first(index_of(Departure::reset))) {
    if (profile.promises.gauges && (departure != "logout" || profile.logout) &&
        (departure != "leave" || (profile.room && profile.room->leave != none)))
      script.add_staged("room.leftover", "", "a room fills, and empties by " + std::string(departure),
                        staged_in(profile, nullptr, {{.action = Action::census, .name = std::string(departure)}}),
                        true);
  }
  if (!profile.room) return;
  for (const Phase& phase : profile.phases) {
    if (!phase.alone) probe_goings(script, &phase);
  }
  if (profile.phases.empty()) probe_goings(script, nullptr);
}

const RegisteredProbes leftovers_probes({.derive = probe_leftovers, .rank = 70, .cheats = true});

}  // namespace
}  // namespace foulplay

#include <fmt/format.h>

#include "harness/play/play.hpp"
#include "harness/play/sync.hpp"

namespace foulplay {

// Filling a room, and playing the profile's [[lobby]] and [[play]] steps up to where the scenario begins.

namespace {

// Of the messages that a seat was sent in the last round.
template <class Test>
const json::value* first_message(const Match& match, int seat, Test test) {
  for (const Scene::Received& each : match.last_post.messages) {
    if (each.seat == seat && test(each)) return each.message.get();
  }
  return nullptr;
}

bool may_send_now(const Profile& profile, const Command& command, const View& view) {
  return (command.during == 0 || (command.during & bit(view.phase)) != 0) &&
         (!profile.turns || command.any_turn || !view.turn || view.turn == view.me);
}

}  // namespace

Task Play::fill(Room& room, Standing standing) {
  const Profile& profile = match_.profile;
  Time began = match_.now();
  co_await room.ticket.open(match_, std::max(room.size, profile.players), scenario_.seed);
  for (const int seat : room.seats()) {
    const Roles roles = profile.cast_of(seat - room.first);
    Player& player = seats_.try_emplace(seat, seat, match_, roles).first->second;
    if (profile.has_rooms()) match_.record(Placed{seat, standing, roles});
    co_await room.ticket.enrol(match_, seat - room.first, false, match_.variables.at(seat));
    co_await player.join();
    if (on_joined_) on_joined_(seat, match_.now() - std::exchange(began, match_.now()));
    share(room, seat);
    co_await ask_again(match_, player);
  }
  if (!on_joined_ || profile.has_rooms()) co_await check();
}

void Play::share(Room& room, int from) {
  for (const std::string& name : match_.profile.shared) {
    const json::value* value = match_.variables.at(from).if_contains(name);
    for (const int seat : room.seats()) {
      if (value != nullptr && seat != from) match_.variables.at(seat).emplace(name, *value);
    }
  }
  room.ticket.share(match_.profile, match_.variables.at(room.first));
}

bool Play::is_in(const Room& room, Phases phases) const {
  return std::ranges::all_of(room.seats(), [&](int seat) { return (bit(match_.views.at(seat).phase) & phases) != 0; });
}

// The lobby's last step is the one that starts the game, so a phase of the lobby is taken with everybody in and ready.
bool Play::has_arrived(const Room& room, std::size_t position) const {
  const Profile& profile = match_.profile;
  if (scenario_.phase.empty()) return scenario_.before.empty() && position >= profile.lobby_steps;
  return position + 1 >= profile.lobby_steps && is_in(room, bit(index_by_name(profile.phases, scenario_.phase)));
}

Task Play::stage(Room& room) {
  const Profile& profile = match_.profile;
  bool arrived = false;
  std::size_t position = 0;
  for (; position < profile.script.size() && !arrived; ++position) co_await play_script_step(room, position, arrived);
  if (arrived || has_arrived(room, position)) co_return;
  if (!scenario_.phase.empty())
    throw BrokeOff(fmt::format("[[lobby]] and [[play]] do not bring every seat to the phase `{}`", scenario_.phase),
                   false);
}

Task Play::play_script_step(Room& room, std::size_t position, bool& arrived) {
  constexpr int most_passes = 100;
  const Profile& profile = match_.profile;
  const ScriptStep& step = profile.script[position];
  const auto over = [&] {
    return (arrived = has_arrived(room, position)) || (step.until != 0 && is_in(room, step.until));
  };
  Progress progress;
  for (int pass = 0; pass < (step.until == 0 ? 1 : most_passes); ++pass) {
    progress.moved = false;
    for (const Cue& cue : step.cues) {
      const Command& command = profile.commands[profile.command_index(cue.call.command)];
      for (const int seat : room.seats()) {
        if (over()) co_return;
        const View& view = match_.views.at(seat);
        if (!is_for(cue.by, view.cast | view.roles) || (step.until != 0 && !may_send_now(profile, command, view)))
          continue;
        arrived = command.name == scenario_.before;
        if (arrived) co_return;
        if (cue.each.empty()) co_await play_cue(room, step, cue, seat, progress);
        for (const int other : room.seats()) {
          if (cue.each.empty() || other == seat) continue;
          Cue aimed = cue;
          aimed.call.args[cue.each] = match_.variables.at(other)["me"];
          co_await play_cue(room, step, aimed, seat, progress);
        }
        if (step.once) break;
      }
    }
    if (over()) co_return;
    if (step.until == 0 || progress.moved) continue;
    if (is_deserted()) throw BrokeOff(step.name + ": every connection has ended", false);
    // Nobody can move, so it is for the server's clock to go on.
    co_await match_.sleep_until(match_.now() + from_ms(250));
    co_await check();
  }
  if (step.until != 0)
    throw BrokeOff(fmt::format("{}: the phase in `until` did not come in {} passes", step.name, most_passes), false);
  for (const auto& [name, pointer] : step.captures) {
    if (!progress.captured.contains(name) && room.size > 1)
      throw BrokeOff(fmt::format("{}: no answer has anything to capture as `{}`", step.name, name), false);
  }
}

Task Play::play_cue(Room& room, const ScriptStep& step, const Cue& cue, int seat, Progress& progress) {
  const Profile& profile = match_.profile;
  const auto fail = [&](std::string_view cause) {
    // Where a step is played until a phase comes, some seats will have nothing left to do.
    if (step.until == 0)
      throw BrokeOff(fmt::format("{}: {} by {} {}", step.name, cue.call.command, seat_name(seat), cause), false);
  };
  const auto last_case = last_case_;
  const bool had_skipped = course_.skipped_steps;
  refusal_.reset();
  const Step move{.action = Action::send, .seat = seat, .calls = {cue.call}};
  co_await send(move, step_, Player::Purpose::script);
  course_.skipped_steps = had_skipped;
  if (last_case_ == last_case)
    co_return fail("could not be sent: " +
                   (match_.unsendable.empty() ? "its connection has ended, or a slot names what the match does not have"
                                              : std::exchange(match_.unsendable, {})));
  co_await check();
  const Pattern* refused = profile.refusal_of(profile.command_index(cue.call.command));
  const auto refuses = [&](const Scene::Received& each) {
    return refused != nullptr && !each.answers_query && refused->matches(*each.message);
  };
  if (const json::value* message = first_message(match_, seat, refuses)) refusal_ = text_of(*message);
  if (refusal_) co_return fail("was refused: " + *refusal_);

  progress.moved = true;

  json::object& variables = match_.variables.at(seat);
  for (const auto& [name, pointers] : step.captures) {
    const json::value* value = nullptr;
    first_message(match_, seat, [&](const Scene::Received& each) {
      value = find_capture(*each.message, pointers, variables);
      return value != nullptr;
    });
    if (value == nullptr) continue;
    progress.captured[name].insert(seat);
    // A seat that has captured it in this same step keeps its own.
    for (const int other : room.seats()) {
      if (other != seat && (!profile.shared.contains(name) || progress.captured[name].contains(other))) continue;
      match_.variables.at(other)[name] = *value;
      match_.record(Identified{other, &match_.variables.at(other)});
    }
  }
  match_.keep_secrets(variables);
  room.ticket.share(profile, match_.variables.at(room.first));
}

}  // namespace foulplay

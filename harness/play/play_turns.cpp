// Whose turn it is, for the games where only one seat may act.
#include "harness/play/play.hpp"

namespace foulplay {

// Each pass is a round of its own, so that whatever a new turn brings is not blamed on the case that follows.
Task Play::arrange_turn(const Step& step, std::size_t index) {
  const Profile& profile = match_.profile;
  const auto any_turn = [&](const Call& call) {
    const int command = profile.command_index(call.command);
    return command == none || profile.commands[command].any_turn;
  };
  if (!profile.turns || !profile.turns->pass || step.seat >= room_.size || last_mover_ == step.seat ||
      std::ranges::all_of(step.calls, any_turn))
    co_return;
  if (last_mover_ != none) co_await check();
  const View& view = match_.views.at(step.seat);
  for (int passes = 0; passes < max_players && view.turn && (view.turn == view.me) == step.out_of_turn; ++passes) {
    const auto* holder = std::ranges::find(match_.views, view.turn, &View::me);
    if (holder == match_.views.end()) break;
    const Step pass{.action = Action::send,
                    .seat = static_cast<int>(holder - match_.views.begin()),
                    .calls = {*profile.turns->pass}};
    last_mover_ = pass.seat;
    co_await send(pass, index);
    co_await check();
  }
  last_mover_ = step.seat;
  unchecked_ = true;
}

}  // namespace foulplay

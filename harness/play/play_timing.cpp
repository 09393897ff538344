// Steps that a bystander times.
#include "harness/model/strain.hpp"
#include "harness/play/play.hpp"
#include "harness/play/sync.hpp"

namespace foulplay {
namespace {

Task keep_asking(Match& match, Player& bystander, const bool& done, Time until, Time& longest) {
  // The input is given a start, so that the first question finds the server at work on it.
  for (Time gap = from_ms(3); bystander.seated(); gap = from_ms(10)) {
    co_await match.sleep_until(match.now() + gap);
    co_await time_barrier(match, bystander, longest);
    if (done && match.now() >= until) co_return;
  }
}

}  // namespace

Task Play::play_to_its_end(const Step& step, std::size_t index, bool& done) {
  if (is_played_aside(step.action)) {
    co_await play_aside(step, index);
  } else {
    co_await perform_seated(step, index);
    co_await settle(match_, seats_.at(step.seat));
  }
  done = true;
}

// `longest` stays as it is if there is nobody to time it.
Task Play::watch(Step step, std::size_t index, Time at_least, std::optional<Time>& longest) {
  int actor = none;
  if (!is_played_aside(step.action)) {
    co_await find_player(step, actor);
    if (actor == none) co_return;
    step.seat = actor;
  }
  const int bystander = actor == 0 ? 1 : 0;
  if (bystander >= room_.size) co_return;
  co_await take_seat(bystander);
  stand_by();
  bool done = false;
  Time waited = 0;
  const Time began = match_.now();
  std::vector<Task> lanes;
  lanes.push_back(play_to_its_end(step, index, done));
  lanes.push_back(keep_asking(match_, seats_.at(bystander), done, began + at_least, waited));
  try {
    co_await match_.together(std::move(lanes));
  } catch (const Unanswered&) {
    course_.lags[index] = match_.now() - began;
    throw;
  }
  longest = course_.lags[index] = waited;
}

Task Play::time_step(const Step& step, std::size_t index) {
  std::optional<Time> longest;
  if (step.times <= 1) co_return co_await watch(at_size(step, step.size), index, 0, longest);
  Lag lag{.command = step.action == Action::send && !step.calls.empty()
                         ? match_.profile.command_index(step.calls.front().command)
                         : none,
          .place = place_of_strain(step)};
  // An input that goes unanswered is watched for long, and its controls must have as much time to meet a pause.
  Time window = 0;
  for (int turn = 0; turn < step.times; ++turn) {
    for (const auto& [size, samples] :
         {std::pair(1, &lag.control), {step.size / 4, &lag.quarter}, {step.size, &lag.whole}}) {
      const Time began = match_.now();
      co_await watch(at_size(step, std::max(size, 1)), index, samples == &lag.whole ? 0 : window, longest);
      if (!longest) co_return;
      window = samples == &lag.whole ? match_.now() - began - *longest : window;
      samples->push_back(*std::exchange(longest, std::nullopt));
    }
  }
  if (course_.exposure) lag.input = course_.exposure->sent;
  match_.record(std::move(lag));
}

}  // namespace foulplay

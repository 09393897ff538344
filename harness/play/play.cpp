#include "harness/play/play.hpp"

#include "harness/play/persistence.hpp"
#include "harness/play/spending.hpp"
#include "harness/play/sync.hpp"

namespace foulplay {

Play::Play(const Profile& profile, const Scenario& scenario, Network& network, History& history, Company company)
    : scenario_(scenario),
      match_(profile, network, history),
      turnstile_(company.turnstile),
      new_output_(std::move(company.new_output)),
      on_joined_(std::move(company.on_joined)) {
  match_.admission = company.admission;
  match_.may_give_way = std::move(company.may_give_way);
  course_.began_at = match_.now();
  match_.on_settled = [this](const Order& order) {
    stirred_ |= !order.message->chore && !order.turned_down();
    if (order.turned_down() && order.message->scripted) refusal_ = order.reason;
    if (!exposed_ || !order.answered || order.seat() != exposed_->seat ||
        (order.message != exposed_ && !order.message->chore))
      return;
    release_turnstile();
  };
}

Play::~Play() {
  if (turnstile_ != nullptr) turnstile_->release(this, course_.exposure.value_or(Course::Exposure{}).at + patience);
}

void Play::poll() {
  for (Player& seat : seats_ | std::views::values) seat.keep_alive(match_.now());
  match_.advance(lane_);
}

Course Play::course() const {
  Course course = course_;
  course.secrets = match_.secrets;
  course.deserted = is_deserted();
  course.reached = step_;
  course.ended_at = match_.now();
  course.shut_out = match_.shut_out;
  return course;
}

bool Play::is_deserted() const {
  return match_.profile.outlasts_seats() && !seats_.empty() &&
         std::ranges::none_of(seats_ | std::views::values,
                              [](const Player& seat) { return seat.seated() || seat.away; });
}

Task Play::run() {
  try {
    co_await play_steps();
  } catch (const SeatLost&) {
    match_.record(Checkpoint{.at_rest = false});
    course_.skipped_steps = true;
    course_.seat_lost_at = step_;
  } catch (const Untranslatable& error) {
    course_.broke_off = error.what();
  } catch (const GaveWay&) {
    course_.turned_away = true;
  } catch (const BrokeOff& broke_off) {
    course_.broke_off = broke_off.what();
    course_.lost_server = broke_off.lost_server;
  }
}

Task Play::play_steps() {
  const Profile& profile = match_.profile;
  const int fewest = profile.state.refresh == StateFormat::Refresh::visitor ? 3 : profile.players;
  const bool as_given = on_joined_ || (scenario_.players == 1 && profile.has_rooms());
  room_.size = as_given ? scenario_.players : std::max({scenario_.players, fewest, profile.players});
  co_await fill(room_, Standing::member);
  course_.seated_at = match_.now();
  co_await stage(room_);

  std::exception_ptr unanswered;
  try {
    const auto has_a_step = [this] { return next_step_ < scenario_.steps.size(); };
    while (has_a_step() || open_ended) {
      is_between_steps_ = true;
      co_await match_.until([&] { return has_a_step() || !open_ended; }, patience);
      is_between_steps_ = false;
      if (has_a_step()) co_await perform(next_step_++);
    }
    if (unchecked_) co_await check();
    // What was sighted in the last round is judged in the next, and so is the view of one who was away for part of it.
    if (!profile.state.one_of_a_kind.empty() || just_came_back_) co_await check();
    co_await audit();
  } catch (const Unanswered&) {
    unanswered = std::current_exception();
  }
  if (!unanswered) co_return;
  std::vector<Player*> bystanders;
  for (const int seat : room_.seats()) {
    if (Player& player = seats_.at(seat); last_case_ && seat != last_case_->seat && player.seated() && player.reading())
      bystanders.push_back(&player);
  }
  co_await note_stalls(match_, bystanders, last_case_);
  std::rethrow_exception(unanswered);
}

Task Play::take_seat(int index) {
  const auto [place, is_new] = seats_.try_emplace(index, index, match_);
  if (is_new) co_await room_.ticket.enrol(match_, 0, true, match_.variables.at(index));
  if (!place->second.seated() && place->second.adrift) throw SeatLost();
  if (!place->second.seated()) co_await place->second.join();
}

Task Play::perform(std::size_t index) {
  const Step& step = scenario_.steps[index];
  step_ = std::max(index, repeating_);
  match_.unwelcome = step.action == Action::intrude || step.action == Action::overfill ||
                     step.action == Action::enter || step.action == Action::barge || step.action == Action::race ||
                     step.action == Action::haunt;
  match_.record(StepBegun{step_, index < repeating_ ? turn_ : 0});
  const bool was_checked = !std::exchange(unchecked_, true);
  if (std::exchange(sent_in_vain_, false) && step.action == Action::check)
    co_return static_cast<void>(unchecked_ = false);
  if (step.action == Action::check) co_return co_await check(step.rush);
  stirred_ |= step.action != Action::send;
  if (step.action == Action::wait)
    co_return static_cast<void>(co_await match_.sleep_until(match_.now() + from_ms(step.ms)));
  if (step.action == Action::repeat) co_return co_await repeat(step, index);
  if (step.action == Action::enter) co_return co_await enter(step, index);
  if (step.action == Action::new_room) co_return co_await start_new_room();
  if (step.action == Action::census) co_return co_await take_census(step, index);
  if (step.size > 0) co_return co_await time_step(step, index);
  if (is_played_aside(step.action)) co_return co_await play_aside(step, index);
  if (step.action == Action::trespass) co_return co_await trespass(step, index);
  const std::shared_ptr<const Message> last_case = last_case_;
  int seat = none;
  co_await find_player(step, seat);
  if (seat == none) {
    course_.skipped_steps = true;
  } else if (seat == step.seat) {
    co_await perform_seated(step, index);
  } else {
    Step recast = step;
    recast.seat = seat;
    co_await perform_seated(recast, index);
  }
  if (match_.unsendable.empty() && (step.unmet == 0 || !step.as.empty())) co_return;
  if (!match_.unsendable.empty()) course_.unsendable = std::exchange(match_.unsendable, {});
  sent_in_vain_ = was_checked && step.action == Action::send && last_case_ == last_case;
}

Task Play::perform_seated(const Step& step, std::size_t index) {
  if (step.action == Action::settle || step.action == Action::resume_reading) {
    if (!seats_.contains(step.seat)) co_return;
    Player& seat = seats_.at(step.seat);
    co_return co_await (seat.reading() ? settle(match_, seat) : resume_reading(seat));
  }
  // A seat that was cut off while it was not reading says so before it comes back.
  if (seats_.contains(step.seat) && !seats_.at(step.seat).seated() && !seats_.at(step.seat).reading())
    co_await resume_reading(seats_.at(step.seat));
  co_await take_seat(step.seat);
  Player& seat = seats_.at(step.seat);
  if (step.seat < room_.size && step.as.empty()) lend_eyes(step.like.value_or(step.seat), seat);
  switch (step.action) {
    case Action::drop:
      co_return co_await depart(seat, enum_named<Departure>(departure_names, step.name).value_or(Departure::drop));
    case Action::second_login:
      co_return co_await log_in_twice(step, index);
    case Action::wear_down:
      co_return co_await wear_down(step, index);
    case Action::reconnect:
      for (int turn = 0; turn < step.times; ++turn) {
        co_await seat.leave();
        co_await seat.join();
      }
      co_return;
    case Action::intrude:
      co_return co_await intrude(step, index);
    case Action::barge:
      co_return co_await barge(step, index);
    case Action::overfill:
      co_return co_await overfill();
    case Action::take_over:
      co_return co_await take_over(seat);
    case Action::stop_reading:
      if (match_.profile.reconnects) {
        co_await seat.leave();
        co_await seat.join(true);
      }
      co_return seat.set_reading(false);
    case Action::swamp:
      co_return co_await swamp(step, index);
    case Action::spend:
      co_return co_await spend(step, index);
    default:
      co_return co_await send(step, index);
  }
}

Task Play::check(bool rush) {
  const bool unwelcome = std::exchange(match_.unwelcome, false);
  std::vector<Player*> present;
  for (auto& [index, seat] : seats_) {
    if (seat.away) continue;
    if (!seat.reading()) co_await resume_reading(seat);
    present.push_back(&seat);
  }
  // A refusal should have changed nothing, so a rushed check does not look.
  for (Player* seat : rush ? present : std::vector<Player*>()) {
    co_await settle(match_, *seat);
    stirred_ |= !seat->seated();
  }
  if (!rush || stirred_) co_await synchronise(match_, present, rush);
  stirred_ = false;
  match_.break_off_if_troubled();
  last_mover_ = none;
  if (intruder_) match_.record(intruder_->visit());
  intruder_.reset();
  const bool had_absence = std::exchange(had_absence_, present.size() < seats_.size());
  if (had_absence) match_.record(Visit{Action::drop});
  just_came_back_ = had_absence && !had_absence_;
  assert_invariants();
  if (new_output_) match_.record(Printed{new_output_(), course_.exposure.value_or(Course::Exposure{}).sent});
  match_.record(Checkpoint{.at = match_.now()});
  for (Player* seat : present) seat->clear_record();
  release_turnstile();
  unchecked_ = rush;
  match_.unwelcome = unwelcome;
  match_.sent_in_round = 0;
}

// Ends early when a seat in the span loses its connection, as being cut off is what most repeats are after.
Task Play::repeat(const Step& step, std::size_t index) {
  const std::size_t first = index - std::min<std::size_t>(step.span, index);
  repeating_ = index;
  // A flood that waits for each wave's answers would run at the server's pace, so it skips a wait when it is behind.
  constexpr int most_waves_at_once = 6;
  const auto span = std::span(scenario_.steps).subspan(first, index - first);
  const Time period = from_ms(step.ms);
  const Time leeway = std::ranges::count(span, Action::settle, &Step::action) > 0 ? most_waves_at_once * period : 0;
  Time due = match_.now();
  for (int turn = 0; turn < step.times; ++turn) {
    turn_ = turn + 1;
    due = std::max(due + period, match_.now() - leeway);
    co_await match_.sleep_until(due);
    const bool behind = leeway > 0 && match_.now() >= due + period && turn + 1 < step.times;
    for (std::size_t again = first; again < index; ++again) {
      const Step& repeated = scenario_.steps[again];
      if (const auto seat = seats_.find(repeated.seat); seat != seats_.end() && !seat->second.seated()) co_return;
      if (repeated.action != Action::repeat && (!behind || repeated.action != Action::settle)) co_await perform(again);
    }
  }
}

Task Play::spend(const Step& step, std::size_t index) {
  constexpr int most_moves = 24;
  const int balance = index_by_name(match_.profile.state.balances, step.name);
  Fields failed;
  co_await check();
  for (int turn = 0; turn < most_moves; ++turn) {
    const auto move = next_move(step, match_.situation(step.seat), failed);
    if (!move) break;
    const auto before = match_.views.at(step.seat).balance(balance);
    const Step purchase{.action = Action::send, .seat = move->seat, .calls = {move->call}};
    if (!seats_.contains(move->seat)) break;
    co_await send(purchase, index);
    co_await check();
    if (match_.views.at(step.seat).balance(balance) == before) failed.insert(move->call.command);
  }
}

Task Play::resume_reading(Player& seat) {
  const std::int64_t before = seat.bytes_heard();
  co_await settle(match_, seat);
  match_.record(Backlog{seat.index(), seat.bytes_heard() - before, !seat.seated()});
}

}  // namespace foulplay

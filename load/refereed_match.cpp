#include "load/refereed_match.hpp"

#include "harness/campaign/verdicts.hpp"
#include "harness/play/sync.hpp"

namespace foulplay {

RefereedMatch::RefereedMatch(Worker& worker, Network& network, Lineup lineup, int& joining)
    : worker_(worker),
      network_(network),
      lineup_(std::move(lineup)),
      joining_(joining),
      script_(worker.profile),
      context_(worker.profile, network) {
  ++joining_;
  lanes_.push_back({direct()});
}

void RefereedMatch::poll() {
  // Its seats no longer read what they are sent, so it starts afresh.
  if (match_ && !match_->trouble.empty() && !std::exchange(broken_, true)) {
    if (worker_.run.problem.empty()) worker_.run.problem = without_secrets(match_->trouble, match_->secrets);
    for (Entrant& entrant : entrants_) entrant.seat.excuse();
  }
  for (Entrant& entrant : entrants_) entrant.seat.keep_alive(context_.now());
  for (auto lane = std::next(lanes_.begin()); lane != lanes_.end(); ++lane) match_->advance(*lane);
  const std::size_t known = lanes_.size();
  context_.advance(lanes_.front());
  if (lanes_.size() > known) poll();
}

Time RefereedMatch::deadline() const {
  Time due = never;
  for (const Lane& lane : lanes_) due = std::min(due, lane.waiter.deadline());
  return due;
}

Task RefereedMatch::direct() {
  const auto entrants_done = [this] {
    return std::all_of(std::next(lanes_.begin()), lanes_.end(), [](const Lane& lane) { return lane.task.done(); });
  };
  bool first = true;
  const auto have_joined = [&] { joining_ -= std::exchange(first, false) ? 1 : 0; };
  while (context_.now() < worker_.stop()) {
    referee_ = std::make_unique<Referee>(worker_.profile, every_rule(), Mode::live, 0);
    match_ = std::make_unique<Match>(worker_.profile, network_, *referee_);
    match_->on_settled = [this](const Order& order) { count(order); };
    broken_ = false;
    if (going()) {
      lanes_.push_back({seat_everyone()});
      while (!co_await context_.until(entrants_done, patience)) continue;
      for (Entrant& entrant : entrants_) {
        if (!broken_) lanes_.push_back({entrant.cohort == Cohort::honest ? play_fair(entrant) : attack(entrant)});
      }
    }
    have_joined();
    while (!co_await context_.until(entrants_done, from_ms(250))) match_->record(Checkpoint{.at_rest = false});
    match_->record(Checkpoint{.at_rest = false});
    for (Entrant& entrant : entrants_)
      worker_.seated(entrant.cohort, entrant.counted_as_seated ? -1 : 0, context_.now());

    const PlayResult result = referee_->finish({.secrets = match_->secrets});
    RunResult found;
    gather(found, result, {});
    found.redact(result.secrets);
    gather(worker_.run, {.findings = found.findings, .evidence = found.evidence}, {});
    worker_.any_succeeded |= !result.succeeded.empty();
    worker_.keep(result.secrets);
    lanes_.erase(std::next(lanes_.begin()), lanes_.end());
    entrants_.clear();
    due_.clear();
    if (context_.now() < worker_.stop()) co_await context_.sleep_until(context_.now() + from_ms(100));
  }
  have_joined();
}

// Attackers sit through the quiet phase too, so that both phases have the same matches.
Task RefereedMatch::seat_everyone() {
  const int seats = lineup_.honest + static_cast<int>(lineup_.hostile.size());
  try {
    ticket_ = std::make_unique<MatchTicket>();
    co_await ticket_->open(*match_, std::max(seats, 2), worker_.plan.seed);
    for (int index = 0; index < seats; ++index) {
      Entrant& entrant = entrants_.emplace_back(
          index, *match_, index < lineup_.honest ? Cohort::honest : lineup_.hostile[index - lineup_.honest]);
      co_await ticket_->enrol(*match_, index, false, match_->variables.at(index));
      co_await seat_again(entrant);
      if (broken_) co_return;
    }
  } catch (const BrokeOff& cause) {
    worker_.failed_to_join(Cohort::honest, cause, match_->secrets);
    broken_ = true;
  }
}

Task RefereedMatch::seat_again(Entrant& entrant) {
  Player& seat = entrant.seat;
  if (seat.seated()) co_return;
  note_departure(entrant);
  try {
    co_await seat.join(entrant.cohort == Cohort::slow_reader);
    entrant.counted_as_seated = true;
    worker_.seated(entrant.cohort, 1, match_->now());
    const auto shown = [&] {
      return !worker_.profile.state.when || match_->views.at(seat.index()).current || !seat.seated();
    };
    if (!co_await match_->until(shown, from_ms(300))) seat.send(seat.pack_barrier());
    co_return;
  } catch (const BrokeOff& cause) {
    worker_.failed_to_join(entrant.cohort, cause, match_->secrets);
    // A server may well keep an attacker out.
    broken_ |= entrant.cohort == Cohort::honest;
  } catch (const SeatLost&) {
    broken_ = true;
  }
  co_await rest_until(match_->now() + from_ms(500));
}

void RefereedMatch::note_departure(Entrant& entrant, bool by_choice) {
  if (!std::exchange(entrant.counted_as_seated, false)) return;
  worker_.seated(entrant.cohort, -1, match_->now());
  const Time since = std::exchange(entrant.hostile_since, never);
  if (by_choice) return;
  worker_.closed(entrant.cohort, entrant.seat.ending().value_or(dropped), match_->now());
  if (since != never) worker_.of(entrant.cohort).cut_off.add(match_->now() - since);
}

Task RefereedMatch::part(Entrant& entrant) {
  Player& seat = entrant.seat;
  seat.set_reading(true);
  if (!seat.outstanding().all_expect_answers() && seat.seated()) seat.send(seat.pack_barrier());
  if (!co_await match_->until([&] { return seat.outstanding().empty(); }, patience)) seat.give_up(true);
  note_departure(entrant, seat.seated());
  co_await seat.leave();
}

Task RefereedMatch::rest_until(Time time) {
  while (match_->now() < std::min(time, worker_.stop()))
    co_await match_->sleep_until(std::min({time, worker_.stop(), match_->now() + from_ms(100)}));
}

Task RefereedMatch::play_fair(Entrant& entrant) {
  // A command may need an entity that the bot does not have just now.
  constexpr int tries = 8;
  const Profile& profile = worker_.profile;
  const auto in_flight = static_cast<std::size_t>(worker_.plan.in_flight);
  Player& seat = entrant.seat;
  const View& view = match_->views.at(seat.index());
  const bool from_the_start = match_->now() < worker_.start();
  while (worker_.start() == never && going()) co_await match_->sleep_until(match_->now() + from_ms(10));
  const Time begins = from_the_start ? worker_.start() : match_->now();
  Time session_ends = worker_.end_of_session(begins);
  Time due = begins == never || in_flight > 0 ? begins : worker_.first_turn(begins);
  for (; due < worker_.stop() && !broken_; due += worker_.period()) {
    co_await rest_until(in_flight > 0 ? begins : due);
    if (in_flight > 0 && !co_await match_->until([&] { return seat.outstanding().size() < in_flight; }, from_ms(100))) {
      due = match_->now() - worker_.period();
      continue;
    }
    if (in_flight > 0) due = match_->now();
    if (due >= worker_.stop() || match_->now() > worker_.stop_by() ||
        lineup_.first_bot >= worker_.plan.bots_at(due - worker_.start()))
      break;
    const bool churns = match_->now() >= session_ends;
    if (churns) co_await part(entrant);
    if (!seat.seated()) {
      co_await seat_again(entrant);
      session_ends = worker_.end_of_session(match_->now());
      for (; due + worker_.period() < match_->now(); due += worker_.period())
        worker_.of(Cohort::honest).unsent += churns ? 0 : 1;
      continue;
    }
    bool sent = false;
    for (int attempt = 0; attempt < tries && !sent; ++attempt) {
      const Command& command = profile.commands[worker_.pick_command()];
      if (view.turn && view.turn != view.me && !command.any_turn) continue;
      sent = send(entrant, foulplay::send(random_legal_call(profile, command, worker_.dice)), due);
    }
    if (profile.reply.style == ReplyFormat::Style::silent) seat.send(seat.pack_barrier());
    if (in_flight > 0) due -= worker_.period();
    if (in_flight > 0 && !sent) co_await match_->sleep_until(match_->now() + from_ms(10));
  }
  if (!broken_ && due >= worker_.stop()) co_await rest_until(worker_.stop());
  co_await part(entrant);
}

bool RefereedMatch::send(Entrant& entrant, const Step& step, Time due) {
  std::vector<Parcel> parcels = entrant.seat.pack(step, 0, Player::Purpose::trial);
  if (!parcels.empty()) send(entrant, std::move(parcels.front()), due);
  return !parcels.empty();
}

void RefereedMatch::send(Entrant& entrant, Parcel parcel, Time due) {
  const Order& order = parcel.orders.front();
  const bool is_command = order.kind == Order::Kind::command;
  if (is_command) due_[parcel.message.get()] = due;
  worker_.sent(entrant.cohort, is_command ? order.call().command : none, due, match_->now());
  entrant.seat.send(std::move(parcel));
}

void RefereedMatch::count(const Order& order) {
  const auto due = due_.extract(order.message.get());
  if (due.empty()) return;
  const Cohort cohort = entrants_[order.seat()].cohort;
  if (order.lost || (order.expects_answer && !order.answered))
    return worker_.unanswered(cohort, order.call().command, due.mapped(), order.settled_at);
  worker_.settled(cohort, order.call().command, due.mapped(), order.settled_at);
  worker_.any_succeeded |= worker_.profile.reply.style == ReplyFormat::Style::silent;
  if (order.turned_down())
    worker_.refused(cohort, order.call().command, order.reason, match_->variables.at(order.seat()), order.settled_at);
}

}  // namespace foulplay

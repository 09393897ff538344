#include "load/refereed_match.hpp"

#include "harness/drive/sync.hpp"
#include "harness/probe/verdicts.hpp"

namespace foulplay {

RefereedMatch::RefereedMatch(Crew& crew, Network& network, Lineup lineup, int& joining)
    : crew_(crew),
      network_(network),
      lineup_(std::move(lineup)),
      joining_(joining),
      script_(crew.profile),
      desk_(crew.profile, network) {
  ++joining_;
  lanes_.push_back({direct()});
}

void RefereedMatch::poll() {
  for (auto lane = std::next(lanes_.begin()); lane != lanes_.end(); ++lane) table_->advance(*lane);
  const std::size_t known = lanes_.size();
  desk_.advance(lanes_.front());
  if (lanes_.size() > known) poll();
}

Time RefereedMatch::deadline() const {
  Time due = never;
  for (const Lane& lane : lanes_) due = std::min(due, lane.waiter.deadline());
  return due;
}

Task RefereedMatch::direct() {
  const auto players_done = [this] {
    return std::all_of(std::next(lanes_.begin()), lanes_.end(), [](const Lane& lane) { return lane.task.done(); });
  };
  bool first = true;
  const auto have_joined = [&] { joining_ -= std::exchange(first, false) ? 1 : 0; };
  while (desk_.now() < crew_.stop()) {
    table_ = std::make_unique<Table>(crew_.profile, network_, TableOptions{.transcript_lines = 0});
    table_->on_settled = [this](const Order& order) { count(order); };
    broken_ = false;
    if (going()) {
      lanes_.push_back({seat_everyone()});
      while (!co_await desk_.until(players_done, patience)) continue;
      for (Player& player : players_) {
        if (!broken_) lanes_.push_back({player.cohort == Cohort::honest ? play_fair(player) : attack(player)});
      }
    }
    have_joined();
    while (!co_await desk_.until(players_done, from_ms(250))) table_->referee.judge_answers();
    table_->referee.judge_answers();
    for (Player& player : players_) crew_.seated(player.cohort, player.counted_as_seated ? -1 : 0, desk_.now());

    const PlayResult result = table_->finish();
    RunResult found;
    gather(found, result, {});
    found.redact(result.secrets);
    gather(crew_.run, {.findings = found.findings, .evidence = found.evidence}, {});
    crew_.any_succeeded |= !result.succeeded.empty();
    crew_.keep(result.secrets);
    lanes_.erase(std::next(lanes_.begin()), lanes_.end());
    players_.clear();
    due_.clear();
    if (desk_.now() < crew_.stop()) co_await desk_.sleep_until(desk_.now() + from_ms(100));
  }
  have_joined();
}

// Attackers sit through the quiet phase too, so that both phases have the same matches.
Task RefereedMatch::seat_everyone() {
  const int seats = lineup_.honest + static_cast<int>(lineup_.hostile.size());
  try {
    ticket_ = std::make_unique<MatchTicket>();
    co_await ticket_->open(*table_, std::max(seats, 2), crew_.plan.seed);
    for (int index = 0; index < seats; ++index) {
      Player& player = players_.emplace_back(
          index, *table_, index < lineup_.honest ? Cohort::honest : lineup_.hostile[index - lineup_.honest]);
      co_await ticket_->enrol(*table_, index, false, table_->variables.at(index));
      co_await seat_again(player);
      if (broken_) co_return;
    }
  } catch (const BrokeOff& cause) {
    crew_.failed_to_join(Cohort::honest, cause, table_->secrets);
    broken_ = true;
  }
}

Task RefereedMatch::seat_again(Player& player) {
  Seat& seat = player.seat;
  if (seat.seated()) co_return;
  note_departure(player);
  try {
    co_await seat.join(player.cohort == Cohort::slow_reader);
    player.counted_as_seated = true;
    crew_.seated(player.cohort, 1, table_->now());
    const auto shown = [&] {
      return !crew_.profile.state.when || table_->views.at(seat.index()).current || !seat.seated();
    };
    if (!co_await table_->until(shown, from_ms(300))) seat.send(seat.pack_barrier());
    co_return;
  } catch (const BrokeOff& cause) {
    crew_.failed_to_join(player.cohort, cause, table_->secrets);
    // A server may well keep an attacker out.
    broken_ |= player.cohort == Cohort::honest;
  } catch (const SeatLost&) {
    broken_ = true;
  }
  co_await rest_until(table_->now() + from_ms(500));
}

void RefereedMatch::note_departure(Player& player, bool by_choice) {
  if (!std::exchange(player.counted_as_seated, false)) return;
  crew_.seated(player.cohort, -1, table_->now());
  const Time since = std::exchange(player.hostile_since, never);
  if (by_choice) return;
  crew_.closed(player.cohort, player.seat.ending().value_or(dropped), table_->now());
  if (since != never) crew_.of(player.cohort).cut_off.add(table_->now() - since);
}

Task RefereedMatch::part(Player& player) {
  Seat& seat = player.seat;
  seat.set_reading(true);
  if (!seat.outstanding().all_expect_answers() && seat.seated()) seat.send(seat.pack_barrier());
  if (!co_await table_->until([&] { return seat.outstanding().empty(); }, patience)) seat.give_up(true);
  note_departure(player, seat.seated());
  co_await seat.leave();
}

Task RefereedMatch::rest_until(Time time) {
  while (table_->now() < std::min(time, crew_.stop()))
    co_await table_->sleep_until(std::min({time, crew_.stop(), table_->now() + from_ms(100)}));
}

Task RefereedMatch::play_fair(Player& player) {
  // A command may need an entity that the bot does not have just now.
  constexpr int tries = 8;
  const Profile& profile = crew_.profile;
  const auto in_flight = static_cast<std::size_t>(crew_.plan.in_flight);
  Seat& seat = player.seat;
  const View& view = table_->views.at(seat.index());
  const bool from_the_start = table_->now() < crew_.start();
  while (crew_.start() == never && going()) co_await table_->sleep_until(table_->now() + from_ms(10));
  const Time begins = from_the_start ? crew_.start() : table_->now();
  Time session_ends = crew_.end_of_session(begins);
  Time due = begins == never || in_flight > 0 ? begins : crew_.first_turn(begins);
  for (; due < crew_.stop() && !broken_; due += crew_.period()) {
    co_await rest_until(in_flight > 0 ? begins : due);
    if (in_flight > 0 && !co_await table_->until([&] { return seat.outstanding().size() < in_flight; }, from_ms(100))) {
      due = table_->now() - crew_.period();
      continue;
    }
    if (in_flight > 0) due = table_->now();
    if (due >= crew_.stop() || table_->now() > crew_.stop_by() ||
        lineup_.first_bot >= crew_.plan.bots_at(due - crew_.start()))
      break;
    const bool churns = table_->now() >= session_ends;
    if (churns) co_await part(player);
    if (!seat.seated()) {
      co_await seat_again(player);
      session_ends = crew_.end_of_session(table_->now());
      for (; due + crew_.period() < table_->now(); due += crew_.period())
        crew_.of(Cohort::honest).unsent += churns ? 0 : 1;
      continue;
    }
    bool sent = false;
    for (int attempt = 0; attempt < tries && !sent; ++attempt) {
      const Command& command = profile.commands[crew_.pick_command()];
      if (view.turn && view.turn != view.me && !command.any_turn) continue;
      sent = send(player, foulplay::send(random_legal_call(profile, command, crew_.dice)), due);
    }
    if (profile.reply.style == ReplyFormat::Style::silent) seat.send(seat.pack_barrier());
    if (in_flight > 0) due -= crew_.period();
    if (in_flight > 0 && !sent) co_await table_->sleep_until(table_->now() + from_ms(10));
  }
  if (!broken_ && due >= crew_.stop()) co_await rest_until(crew_.stop());
  co_await part(player);
}

bool RefereedMatch::send(Player& player, const Step& step, Time due) {
  std::vector<Parcel> parcels = player.seat.pack(step, 0, false);
  if (!parcels.empty()) send(player, std::move(parcels.front()), due);
  return !parcels.empty();
}

void RefereedMatch::send(Player& player, Parcel parcel, Time due) {
  const Order& order = parcel.orders.front();
  const bool is_command = order.kind == Order::Kind::command;
  if (is_command) due_[parcel.message.get()] = due;
  crew_.sent(player.cohort, is_command ? order.command : none, due, table_->now());
  player.seat.send(std::move(parcel));
}

void RefereedMatch::count(const Order& order) {
  const auto due = due_.extract(order.message.get());
  if (due.empty()) return;
  const Cohort cohort = players_[order.seat()].cohort;
  if (order.lost || (order.expects_answer && !order.answered))
    return crew_.unanswered(cohort, order.command, due.mapped(), order.settled_at);
  crew_.settled(cohort, order.command, due.mapped(), order.settled_at);
  crew_.any_succeeded |= crew_.profile.reply.style == ReplyFormat::Style::silent;
  if (order.turned_down())
    crew_.refused(cohort, order.command, order.reason, table_->variables.at(order.seat()), order.settled_at);
}

}  // namespace foulplay

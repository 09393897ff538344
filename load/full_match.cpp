#include "load/full_match.hpp"

#include "harness/campaign/verdicts.hpp"
#include "harness/play/sync.hpp"

namespace foulplay {
namespace {

// What bots find is not played again, and where views are shared, only these are sure without that.
RuleSet rules_for_bots(const Profile& profile) {
  if (!profile.shares_views()) return every_rule();
  return {"ack.answered", "ack.cap",          "close.abuse", "close.malformed", "close.size",
          "flood.ping",   "flow.slow-reader", "rate.limit",  "seat.ownership",  "server.error"};
}

}  // namespace

FullMatch::FullMatch(Worker& worker, Network& network, Lineup lineup, Refusals& refusals, int& joining)
    : worker_(worker),
      network_(network),
      lineup_(std::move(lineup)),
      refusals_(refusals),
      joining_(joining),
      script_(worker.profile),
      scenario_{.players = lineup_.honest + static_cast<int>(lineup_.hostile.size()), .seed = worker.plan.seed},
      context_(worker.profile, network) {
  ++joining_;
  lanes_.push_back({direct()});
}

void FullMatch::poll() {
  if (play_) {
    play_->poll();
    // Its seats no longer read what they are sent, so it starts afresh.
    if (!match_->trouble.empty() && !std::exchange(ended_, true)) {
      if (worker_.run.problem.empty()) worker_.run.problem = without_secrets(match_->trouble, match_->secrets);
      for (Entrant& entrant : entrants_) entrant.seat.excuse();
    }
  }
  for (auto lane = std::next(lanes_.begin()); lane != lanes_.end(); ++lane) match_->advance(*lane);
  const auto progress = [this] { return std::tuple(lanes_.size(), is_seating_, play_.get()); };
  const auto known = progress();
  context_.advance(lanes_.front());
  if (progress() != known) poll();
}

Time FullMatch::deadline() const {
  Time due = play_ ? play_->deadline() : never;
  for (const Lane& lane : lanes_) due = std::min(due, lane.waiter.deadline());
  return due;
}

Task FullMatch::direct() {
  const auto have_joined = [this] { joining_ -= std::exchange(is_first_, false) ? 1 : 0; };
  for (int finished = none; context_.now() < worker_.stop();) {
    serial_ = worker_.party_of(lineup_, context_.now());
    // Those who have come at a rate go home after their game.
    const bool wanted = serial_ != none && (lineup_.cycle == 0 || serial_ != finished) && !worker_.is_hopeless();
    if (!wanted || worker_.seating >= Worker::most_seating) {
      if (!wanted) have_joined();
      const Time since = context_.now();
      co_await context_.sleep_until(since + from_ms(25 + worker_.dice.below(50)));
      if (serial_ != none && serial_ == finished && lineup_.cycle > 0)
        worker_.tally.experience.excused += lineup_.honest * (context_.now() - since);
      continue;
    }
    const Time opened = context_.now();
    open();
    while (!co_await context_.until([this] { return play_->done() || play_->has_played_every_step(); }, from_ms(250)) &&
           context_.now() < worker_.stop())
      continue;
    have_joined();
    if (const Time seated_at = std::max(play_->course().seated_at, worker_.start()); seated_at != never)
      worker_.tally.experience.excused -=
          lineup_.honest * std::max<Time>(std::min(context_.now(), worker_.stop()) - seated_at - match_->kept_quiet, 0);
    const bool failed = play_->done();
    if (failed) {
      const std::string cause = play_->course().broke_off;
      worker_.failed_to_join(lineup_.honest > 0 ? Cohort::honest : lineup_.hostile.front(),
                             BrokeOff(cause.empty() ? "a seat was lost in the lobby" : cause, false), match_->secrets);
    } else if (play_->has_played_every_step()) {
      if (lineup_.honest > 0) worker_.tally.experience.start.add(context_.now() - opened - match_->kept_quiet);
      co_await play_match();
    }
    if (finished_) finished = serial_;
    close();
    if (failed) co_await context_.sleep_until(std::min(context_.now() + from_ms(500), worker_.stop()));
  }
  have_joined();
}

// Attackers sit through the quiet phase too, so that both phases have the same matches.
void FullMatch::open() {
  if (lineup_.refereed || worker_.profile.reply.numbered())
    referee_ = std::make_unique<Referee>(
        worker_.profile, lineup_.refereed ? rules_for_bots(worker_.profile) : RuleSet{"ack.answered"}, Mode::live, 0);
  play_ = std::make_unique<Play>(worker_.profile, scenario_, network_, static_cast<History&>(*this),
                                 Company{.on_joined = [this](int seat, Time took) { note_arrival(seat, took); }});
  play_->open_ended = true;
  match_ = &play_->match();
  ended_ = finished_ = false;
  is_seating_ = true;
  ++worker_.seating;
}

void FullMatch::note_arrival(int seat, Time took) {
  const Cohort cohort = seat < lineup_.honest ? Cohort::honest : lineup_.hostile[seat - lineup_.honest];
  entrants_.push_back({.seat = play_->player(seat),
                       .cohort = cohort,
                       .kind = worker_.kind_of(lineup_.first_bot + seat),
                       .counted_as_seated = true,

                       .spoke_at = match_->now()});
  worker_.seated(cohort, 1, match_->now());
  if (cohort == Cohort::honest) worker_.tally.experience.join.add(took);
  if (seat + 1 == scenario_.players) worker_.seating -= std::exchange(is_seating_, false) ? 1 : 0;
}

Task FullMatch::play_match() {
  moves_.emplace(worker_, *match_, refusals_, lineup_.honest);
  if (lineup_.refereed && lineup_.honest > 0) effects_.emplace(*match_, lineup_.honest, worker_.tally.experience);
  for (Entrant& entrant : entrants_) {
    entrant.pulse = {match_->now()};
    lanes_.push_back({entrant.cohort == Cohort::honest ? play_fair(entrant) : attack(entrant)});
  }
  const auto entrants_done = [this] {
    return std::all_of(std::next(lanes_.begin()), lanes_.end(), [](const Lane& lane) { return lane.task.done(); });
  };
  for (bool last = false; !last;) {
    last = co_await context_.until(entrants_done, from_ms(250));
    match_->record(Checkpoint{.at_rest = false});
    // Or the next party would wait for the slowest thinker of this one.
    ended_ |= context_.now() < worker_.stop() && !going();
  }
  if (finished_) ++worker_.tally.experience.matches_finished;
}

void FullMatch::close() {
  worker_.seating -= std::exchange(is_seating_, false) ? 1 : 0;
  for (Entrant& entrant : entrants_) note_departure(entrant, true);
  if (referee_) {
    RunResult found;
    gather(found, referee_->finish({.secrets = match_->secrets}), {});
    found.redact(match_->secrets);
    gather(worker_.run, {.findings = found.findings, .evidence = found.evidence}, {});
  }
  worker_.keep(match_->secrets);
  lanes_.erase(std::next(lanes_.begin()), lanes_.end());
  entrants_.clear();
  effects_.reset();
  moves_.reset();
  play_.reset();
  referee_.reset();
}

Task FullMatch::seat_again(Entrant& entrant) {
  Player& seat = entrant.seat;
  if (seat.seated()) co_return;
  note_departure(entrant);
  // A new connection need not be in the room.
  ended_ |= worker_.profile.has_rooms() && entrant.cohort == Cohort::honest;
  try {
    const Time began = match_->now();
    if (!ended_) {
      co_await seat.join(entrant.cohort == Cohort::slow_reader);
      entrant.counted_as_seated = true;
      entrant.pulse = {match_->now()};
      worker_.seated(entrant.cohort, 1, match_->now());
      if (entrant.cohort == Cohort::honest) worker_.tally.experience.join.add(match_->now() - began);
      co_return co_await await_state(seat);
    }
  } catch (const BrokeOff& cause) {
    worker_.failed_to_join(entrant.cohort, cause, match_->secrets);
    // A server may well keep an attacker out.
    ended_ |= entrant.cohort == Cohort::honest;
  } catch (const SeatLost&) {
    ended_ = true;
  }
  co_await match_->sleep_until(std::min(match_->now() + from_ms(500), worker_.stop()));
}

// A server that shows its state only when asked is asked.
Task FullMatch::await_state(Player& seat) {
  const auto shown = [&] {
    return !worker_.profile.state.when || match_->views.at(seat.index()).current || !seat.seated();
  };
  if (!co_await match_->until(shown, from_ms(300))) seat.send(seat.pack_barrier());
}

void FullMatch::note_departure(Entrant& entrant, bool by_choice) {
  if (!std::exchange(entrant.counted_as_seated, false)) return;
  worker_.seated(entrant.cohort, -1, match_->now());
  if (entrant.cohort == Cohort::honest) worker_.parted(entrant.pulse, match_->now());
  const Time since = std::exchange(entrant.hostile_since, never);
  if (by_choice) return;
  worker_.closed(entrant.cohort, entrant.seat.ending().value_or(dropped), match_->now());
  if (since != never) worker_.of(entrant.cohort).cut_off.add(match_->now() - since);
}

Task FullMatch::part(Entrant& entrant) {
  Player& seat = entrant.seat;
  seat.set_reading(true);
  if (!seat.outstanding().all_expect_answers() && seat.seated()) seat.send(seat.pack_barrier());
  if (!co_await match_->until([&] { return seat.outstanding().empty(); }, patience)) seat.give_up(true);
  // A server may close a room once its game is over, or once another of its players has gone.
  const bool deserted = worker_.profile.has_rooms() &&
                        std::ranges::any_of(entrants_, [](const Entrant& other) { return other.seat.away; });
  note_departure(entrant, seat.seated() || finished_ || deserted);
  seat.away = seat.seated();
  co_await seat.leave();
}

Task FullMatch::rest_until(Time time) {
  while (match_->now() < std::min(time, worker_.stop()) && !ended_)
    co_await match_->sleep_until(std::min({time, worker_.stop(), match_->now() + from_ms(250)}));
}

}  // namespace foulplay

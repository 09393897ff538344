#include "load/crowd.hpp"

namespace foulplay {
namespace {

constexpr Time between_looks = from_ms(20);
// An answer that is read together with a later message gets that one's time, so it is not left waiting for longer.
constexpr Time between_reads = from_ms(2);

// A wake-up costs more than a command does, so turns come on a beat, about so many at a time.
constexpr double turns_to_a_beat = 5;
constexpr Time shortest_beat = 200;
constexpr Time longest_beat = from_ms(10);

}  // namespace

Crowd::Crowd(Worker& worker, Network& network, std::vector<Lineup> lineups, const int& others_joining)
    : worker_(worker),
      shared_{worker, network, Repertoire(worker.profile), [this](const Bot& bot) { queue(bot.match); }},
      others_joining_(others_joining) {
  int count = 0;
  matches_.reserve(lineups.size());
  for (Lineup& lineup : lineups) {
    const int first = std::exchange(count, count + lineup.honest);
    matches_.push_back({std::move(lineup), first});
  }
  bots_.reserve(count);
  for (int index = 0; const Party& match : matches_) {
    for (int seat = 0; seat < match.lineup.honest; ++seat) {
      Bot& bot = bots_.emplace_back(shared_, worker.kind_of(match.lineup.first_bot + seat));
      bot.match = index;
      if (match.lineup.honest > 1) bot.rival = bots_.data() + match.first + (seat + 1) % match.lineup.honest;
    }
    ++index;
  }
}

Task Crowd::fill(TaskContext& context, Party& match) {
  const Profile& profile = worker_.profile;
  const std::span<Bot> bots = bots_of(match);
  Experience& experience = worker_.tally.experience;
  try {
    if (std::exchange(match.afresh, false) ||
        std::ranges::any_of(bots, [&](Bot& bot) { return bot.variables().empty() || !profile.reconnects; })) {
      // Those that are still seated stop sending, and first get their answers.
      for (Bot& bot : bots) bot.session_ends = started_ ? context.now() : never;
      co_await context.until([&] { return std::ranges::all_of(bots, &Bot::idle); }, patience);
      for (Bot& bot : bots) bot.leave(context.now());
      const Time opened = context.now();
      Time waited = 0;
      match.ticket = std::make_unique<MatchTicket>();
      co_await match.ticket->open(context, std::max(match.lineup.honest, 2), worker_.plan.seed);
      for (Time began = opened; Bot & bot : bots) {
        co_await match.ticket->enrol(context, static_cast<int>(&bot - bots.data()), false, bot.variables());
        co_await bot.join(context, waited);
        experience.join.add(context.now() - waited - std::exchange(began, context.now() - waited));
      }
      experience.start.add(context.now() - waited - opened);
      if (profile.given_secrets.empty()) match.ticket.reset();
    }
    for (Bot& bot : bots) {
      if (bot.playing()) continue;
      Time began = context.now();
      co_await log_in_again(context, member_role, bot.variables());
      co_await bot.join(context, began);
      experience.join.add(context.now() - began);
    }
  } catch (const BrokeOff& cause) {
    worker_.failed_to_join(Cohort::honest, cause, context.secrets);
    for (Bot& bot : bots) {
      if (!bot.playing()) bot.variables().clear();
    }
  }
  if (!std::ranges::all_of(bots, &Bot::playing) && started_) co_await context.sleep_until(context.now() + from_ms(500));
  for (Bot& bot : bots) {
    if (!match.wanted() && bot.idle()) bot.leave(context.now());
    if (started_ && bot.session_ends <= context.now()) bot.session_ends = worker_.end_of_session(context.now());
  }
  match.busy = false;
  worker_.keep(context.secrets);
}

void Crowd::queue(int match) {
  if (matches_[match].wanted() && !std::exchange(matches_[match].busy, true)) queued_.push(match);
}

void Crowd::run_errands() {
  const auto finished = [](Errand& errand) {
    errand.context.advance(errand.lane);
    return errand.lane.task.done();
  };
  errands_.remove_if(finished);
  for (; !queued_.empty() && errands_.size() < Worker::most_seating; queued_.pop()) {
    Party& match = matches_[queued_.front()];
    match.busy = match.wanted() && !worker_.is_hopeless();
    match.afresh &= match.busy;
    if (match.busy && finished(errands_.emplace_back(*this, match))) errands_.pop_back();
  }
}

void Crowd::follow_the_plan(Time now) {
  next_look_ = now + between_looks;
  worker_.publish(now);
  if (worker_.profile.dialect.keepalive) {
    for (Bot& bot : bots_) bot.keep_alive(now);
  }
  if (now < worker_.start() && now - spoke_at_ > worker_.profile.promises.idle / 3) {
    spoke_at_ = now;
    for (Bot& bot : bots_) bot.speak_up();
  }
  const Time offset = worker_.offset_of(now);
  const int level = worker_.plan.bots_at(offset);
  for (int index = 0; Party & match : matches_) {
    const int serial = now < worker_.stop() ? worker_.plan.party_at(match.lineup, offset, level) : none;
    match.afresh = serial != none && (std::exchange(match.serial, serial) != serial || match.afresh);
    match.serial = serial;
    if (match.afresh) queue(index);
    ++index;
  }

  if (!ready_ && queued_.empty() && errands_.empty() && others_joining_ == 0) {
    ready_ = true;
    --worker_.signals.threads_joining;
  }
  if (!started_ && worker_.start() != never) {
    started_ = true;
    double turns_a_second = 0;
    for (const Bot& bot : bots_) turns_a_second += 1 / to_seconds(worker_.pause(bot.kind));
    beat_ = std::clamp(static_cast<Time>(1e6 * turns_to_a_beat / std::max(turns_a_second, 1.0)), shortest_beat,
                       longest_beat);
    // A bot's own turns keep apart.
    beat_ = std::min(beat_, std::max<Time>(worker_.period() / 4, 1));
    for (int index = 0; Bot & bot : bots_) {
      bot.session_ends = worker_.end_of_session(worker_.start());
      turns_.emplace(worker_.plan.in_flight > 0 ? worker_.start() : worker_.first_turn(bot.kind, worker_.start()),
                     index++);
    }
  }
  if (now < worker_.stop() || !turns_.empty() || !errands_.empty() ||
      (shared_.waiting > 0 && now < worker_.stop() + patience))
    return;
  for (Bot& bot : bots_) bot.leave(now);
  done_ = true;
}

// In the closed loop, a turn only looks after the bot: its answers are what make it send.
void Crowd::take_turn(int index, Time due, Time now) {
  if (due >= worker_.stop()) return;
  const bool closed_loop = worker_.plan.in_flight > 0;
  Bot& bot = bots_[index];
  turns_.emplace(due + (closed_loop ? from_ms(100) : worker_.pause(bot.kind)), index);
  const Party& match = matches_[bot.match];
  const bool wanted = worker_.party_of(match.lineup, due) != none;
  // A bot that is to leave first waits for its answers.
  if (!wanted || now >= bot.session_ends) {
    if (!match.busy && bot.idle()) bot.leave(now);
    if (!wanted) bot.session_ends = worker_.plan.churn == 0 ? never : now;
    if (!wanted && !match.busy && !bot.playing()) bot.variables().clear();
  } else if (closed_loop) {
    bot.top_up(now);
  } else if (bot.playing() || bot.was_lost()) {
    bot.play(on_the_beat(due), now);
  }
  if (wanted && !bot.playing()) queue(bot.match);
}

void Crowd::poll() {
  if (worker_.plan.in_flight == 0) shared_.network.catch_up();
  if (!errands_.empty()) run_errands();
  const Time now = shared_.network.event_time();
  if (now >= next_look_) follow_the_plan(now);
  // Only so many at once, so that a backlog of sends does not keep the answers waiting.
  for (int taken = 0;
       taken < 1024 && !turns_.empty() && std::min(on_the_beat(turns_.top().first), worker_.stop()) <= now; ++taken) {
    const auto [due, index] = turns_.top();
    turns_.pop();
    if (now < worker_.stop_by()) take_turn(index, due, now);
  }
  if (!queued_.empty()) run_errands();
}

Time Crowd::deadline() const {
  const bool awaits_answers = shared_.waiting > 0 && worker_.plan.in_flight == 0;
  return std::min({next_look_ + longest_beat, turns_.empty() ? never : on_the_beat(turns_.top().first),
                   awaits_answers ? shared_.network.event_time() + between_reads : never});
}

}  // namespace foulplay

#include "load/crowd.hpp"

namespace foulplay {
namespace {

// More would overflow the accept queue of an ordinary server.
constexpr std::size_t most_errands = 48;
constexpr Time between_looks = from_ms(20);
// Sends that are due this close together share a wake-up.
constexpr Time timer_grain = 200;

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
      Bot& bot = bots_.emplace_back(shared_);
      bot.match = index;
      if (match.lineup.honest > 1) bot.rival = bots_.data() + match.first + (seat + 1) % match.lineup.honest;
    }
    ++index;
  }
}

Task Crowd::fill(TaskContext& context, Party& match) {
  const Profile& profile = worker_.profile;
  const std::span<Bot> bots = bots_of(match);
  try {
    if (std::ranges::any_of(bots, [&](Bot& bot) { return bot.variables().empty() || !profile.reconnects; })) {
      // Those that are still seated stop sending, and first get their answers.
      for (Bot& bot : bots) bot.session_ends = started_ ? context.now() : never;
      co_await context.until([&] { return std::ranges::all_of(bots, &Bot::idle); }, patience);
      for (Bot& bot : bots) bot.leave(context.now());
      match.ticket = std::make_unique<MatchTicket>();
      co_await match.ticket->open(context, std::max(match.lineup.honest, 2), worker_.plan.seed);
      for (Bot& bot : bots) {
        co_await match.ticket->enrol(context, static_cast<int>(&bot - bots.data()), false, bot.variables());
        co_await bot.join(context);
      }
      if (profile.given_secrets.empty()) match.ticket.reset();
    }
    for (Bot& bot : bots) {
      if (bot.playing()) continue;
      co_await log_in_again(context, member_role, bot.variables());
      co_await bot.join(context);
    }
  } catch (const BrokeOff& cause) {
    worker_.failed_to_join(Cohort::honest, cause, context.secrets);
    for (Bot& bot : bots) {
      if (!bot.playing()) bot.variables().clear();
    }
  }
  if (!std::ranges::all_of(bots, &Bot::playing) && started_) co_await context.sleep_until(context.now() + from_ms(500));
  for (Bot& bot : bots) {
    if (!match.wanted && bot.idle()) bot.leave(context.now());
    if (started_ && bot.session_ends <= context.now()) bot.session_ends = worker_.end_of_session(context.now());
  }
  match.busy = false;
  worker_.keep(context.secrets);
}

void Crowd::queue(int match) {
  if (matches_[match].wanted && !std::exchange(matches_[match].busy, true)) queued_.push(match);
}

void Crowd::run_errands() {
  const auto finished = [](Errand& errand) {
    errand.context.advance(errand.lane);
    return errand.lane.task.done();
  };
  errands_.remove_if(finished);
  // If the first matches all failed, so would the rest, each after its own wait.
  const bool hopeless = !started_ && worker_.of(Cohort::honest).failed_joins >=
                                         std::max<std::int64_t>(worker_.of(Cohort::honest).joins, most_errands);
  for (; !queued_.empty() && errands_.size() < most_errands; queued_.pop()) {
    Party& match = matches_[queued_.front()];
    match.busy = match.wanted && !hopeless;
    if (match.busy && finished(errands_.emplace_back(*this, match))) errands_.pop_back();
  }
}

void Crowd::follow_the_plan(Time now) {
  next_look_ = now + between_looks;
  worker_.publish(now);
  if (worker_.profile.dialect.keepalive) {
    for (Bot& bot : bots_) bot.keep_alive(now);
  }
  for (; wanted_matches_ < matches_.size() && worker_.wants(matches_[wanted_matches_].lineup, now); ++wanted_matches_) {
    matches_[wanted_matches_].wanted = true;
    queue(static_cast<int>(wanted_matches_));
  }
  while (wanted_matches_ > 0 && !worker_.wants(matches_[wanted_matches_ - 1].lineup, now))
    matches_[--wanted_matches_].wanted = false;

  if (!ready_ && queued_.empty() && errands_.empty() && others_joining_ == 0) {
    ready_ = true;
    --worker_.signals.threads_joining;
  }
  if (!started_ && worker_.start() != never) {
    started_ = true;
    for (int index = 0; Bot & bot : bots_) {
      bot.session_ends = worker_.end_of_session(worker_.start());
      turns_.emplace(worker_.plan.in_flight > 0 ? worker_.start() : worker_.first_turn(worker_.start()), index++);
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
  turns_.emplace(due + (closed_loop ? from_ms(100) : worker_.period()), index);
  Bot& bot = bots_[index];
  const Party& match = matches_[bot.match];
  const bool wanted = match.lineup.first_bot < worker_.plan.bots_at(due - worker_.start());
  // A bot that is to leave first waits for its answers.
  if (!wanted || now >= bot.session_ends) {
    if (!match.busy && bot.idle()) bot.leave(now);
    if (!wanted) bot.session_ends = worker_.plan.churn == 0 ? never : now;
    if (!wanted && !match.busy && !bot.playing()) bot.variables().clear();
  } else if (closed_loop) {
    bot.top_up(now);
  } else if (bot.playing() || !match.busy || bot.was_lost()) {
    bot.play(due, now);
  }
  if (wanted && !bot.playing()) queue(bot.match);
}

void Crowd::poll() {
  if (!errands_.empty()) run_errands();
  const Time now = shared_.network.event_time();
  if (now >= next_look_) follow_the_plan(now);
  // Only so many at once, so that a backlog of sends does not keep the answers waiting.
  for (int taken = 0; taken < 1024 && !turns_.empty() && std::min(turns_.top().first, worker_.stop()) <= now; ++taken) {
    const auto [due, index] = turns_.top();
    turns_.pop();
    if (now < worker_.stop_by()) take_turn(index, due, now);
  }
  if (!queued_.empty()) run_errands();
}

Time Crowd::deadline() const { return std::min(next_look_, turns_.empty() ? never : turns_.top().first + timer_grain); }

}  // namespace foulplay

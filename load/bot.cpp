#include "load/bot.hpp"

#include <fmt/core.h>

#include "harness/campaign/verdicts.hpp"
#include "harness/state/updates.hpp"

namespace foulplay {
namespace {

// A server that has stopped reading must not fill our memory.
constexpr std::size_t most_waiting = 65'536;

void report(Worker& worker, std::string detail, std::string expected, std::string seen) {
  gather(worker.run,
         {.findings = {{.rule = "ack.answered",
                        .detail = std::move(detail),
                        .expected = std::move(expected),
                        .seen = std::move(seen)}}},
         {});
}

}  // namespace

struct Bot::Joining {
  TaskContext& context;
  Greeter greeter;
  bool open = false;
  std::optional<BrokeOff> failure;
};

Task Bot::join(TaskContext& context) {
  const Profile& profile = context.profile;
  Joining joining{context};
  joining_ = &joining;
  sight_ = profile.state.when ? std::make_unique<Sight>() : nullptr;
  link_ = connect(context, variables, {}, *this);
  const auto ready = [&] { return joining.open && joining.greeter.done(profile); };
  co_await context.until([&] { return joining.failure || ready(); }, patience);
  // A server that shows its state only when asked is asked at the bot's first turn.
  if (ready() && sight_)
    co_await context.until([&] { return joining.failure || sight_->read_at != 0; },
                           profile.query || profile.sync ? from_ms(300) : patience);
  joining_ = nullptr;
  was_lost_ = joining.failure || !ready();
  if (was_lost_) {
    link_.reset();
    throw joining.failure.value_or(BrokeOff(joining.greeter.place(profile) + ": no answer in time", true));
  }
  const json::value* last = variables.if_contains("last_seq");
  const std::int64_t told = last != nullptr && last->is_int64()
                                ? std::min(last->get_int64(), static_cast<std::int64_t>(profile.seq.high))
                                : 0;
  first_seq_ = next_seq_ = std::max({next_seq_, told + 1, static_cast<std::int64_t>(profile.seq.low)});
  seated_ = true;
  shared_.worker.seated(Cohort::honest, 1, context.now());
}

void Bot::leave(Time now) {
  for (const Waiting& command : waiting_) {
    if (!command.settled) give_up(command, now);
  }
  waiting_.clear();
  if (std::exchange(seated_, false)) shared_.worker.seated(Cohort::honest, -1, now);
  link_.reset();
}

void Bot::play(Time due, Time now) {
  // A command may need an entity that the bot does not have just now.
  constexpr int tries = 8;
  static const Holdings nothing;
  Worker& worker = shared_.worker;
  const Profile& profile = worker.profile;
  drop_settled(now);
  if (!seated_ || waiting_.size() == most_waiting) return static_cast<void>(++worker.of(Cohort::honest).unsent);

  int command = none;
  for (int attempt = 0; attempt < tries && command == none; ++attempt) {
    const int pick = worker.pick_command();
    if (sight_ && !sight_->my_turn && !profile.commands[pick].any_turn) continue;
    const json::value* name = rival == nullptr || !sight_ ? nullptr : rival->variables.if_contains("me");
    if (shared_.repertoire.write(pick, next_seq_, variables, name, sight_ ? sight_->holdings : nothing, worker.dice,
                                 worker.payload))
      command = pick;
  }
  if (command != none) link_->send(worker.payload, Framing::text);
  // With no answers to go by, a command has settled once what follows it is answered.
  if (profile.reply.style == ReplyFormat::Style::silent || command == none) {
    profile.query ? link_->send(utter(profile.dialect, profile.query->send, variables), Framing::text)
                  : link_->send_control(Opcode::ping, "");
    if (profile.reply.style != ReplyFormat::Style::silent) return;
  }
  if (waiting_.full()) waiting_.set_capacity(std::max<std::size_t>(waiting_.size() * 2, 1));
  waiting_.push_back({next_seq_++, due, command});
  ++shared_.waiting;
  worker.sent(Cohort::honest, command, due, now);
}

void Bot::top_up(Time now) {
  const Worker& worker = shared_.worker;
  if (!seated_ || now < worker.start() || now >= std::min(worker.stop(), session_ends)) return;
  for (auto room = worker.plan.in_flight - std::ssize(waiting_); room > 0; --room) play(now, now);
}

void Bot::on_response(const Response& response) {
  joining_->open = response.status == 101;
  if (!joining_->open) return on_failure(fmt::format("status {}", response.status));
  joining_->greeter.start(shared_.worker.profile, variables, *link_);
}

void Bot::on_failure(const std::string& cause) {
  joining_->failure.emplace(shared_.worker.profile.join_steps.back().name + ": " + cause, true);
}

void Bot::on_message(std::string_view payload) {
  const Profile& profile = shared_.worker.profile;
  if (!profile.dialect.prefix.empty() || !profile.dialect.heartbeats.empty()) {
    if (answer_heartbeat(profile.dialect, payload, *link_)) return;
    if (is_farewell(profile.dialect, payload)) return on_closed(closed_without_code);
  }
  if (joining_ != nullptr) {
    if (const auto fault = joining_->greeter.hear(payload, joining_->context, variables, *link_))
      joining_->failure.emplace(*fault, false);
  }
  const Time now = shared_.network.event_time();
  const Answer* usual = seated_ ? shared_.usual_answer.recognise(payload) : nullptr;
  usual != nullptr ? read_answer(*usual, now) : read_message(payload, now);
  drop_settled(now);
  top_up(now);
}

void Bot::read_message(std::string_view payload, Time now) {
  Worker& worker = shared_.worker;
  const Profile& profile = worker.profile;
  const Unwrapped message = unwrap(profile.dialect, payload);
  const Update& update = worker.update;
  skim_update(profile, message, sight_ ? std::string_view(sight_->me) : "", worker.update);
  for (const auto& [name, value] : update.captures) variables[name] = value;
  if (update.has_state) read_state(message, now);
  if (!seated_) return;
  if (!profile.dialect.binary()) shared_.usual_answer.learn(payload, update);

  for (const Answer& answer : update.answers) read_answer(answer, now);
  if (update.through) {
    if (*update.through >= next_seq_)
      report(worker, "settled too far", "no sequence number settled that was not sent",
             fmt::format("{} was settled", *update.through));
    for (auto command = waiting_.begin(); command != waiting_.end() && command->seq <= *update.through; ++command) {
      worker.any_succeeded |= !command->settled;
      if (!command->settled) settle(*command, now);
    }
  }
  if (update.answers_query) on_pong("");
}

void Bot::on_pong(std::string_view /*payload*/) {
  if (shared_.worker.profile.reply.style != ReplyFormat::Style::silent || waiting_.empty()) return;
  const Time now = shared_.network.event_time();
  shared_.worker.any_succeeded |= waiting_.front().command != none;
  settle(waiting_.front(), now);
  drop_settled(now);
  top_up(now);
}

// Whole views are dear, and a bot plays well enough on one a second. What is gone it hears of at once.
void Bot::read_state(const Unwrapped& message, Time now) {
  const Profile& profile = shared_.worker.profile;
  const bool first = sight_->read_at == 0;
  if (const json::value* me = first ? variables.if_contains("me") : nullptr) sight_->me = text_of(*me);
  if (shared_.worker.update.turn) sight_->my_turn = shared_.worker.update.turn == sight_->me;
  if (first || now - sight_->read_at > from_ms(1000)) {
    sight_->read_at = now;
    shared_.repertoire.note(read_update(profile, message, sight_->me), sight_->me, !profile.state.gone,
                            sight_->holdings);
  } else if (!shared_.worker.update.gone.empty()) {
    shared_.repertoire.note(shared_.worker.update, sight_->me, false, sight_->holdings);
  }
}

void Bot::read_answer(const Answer& answer, Time now) {
  Worker& worker = shared_.worker;
  const std::int64_t index = waiting_.empty() ? -1 : answer.seq - waiting_.front().seq;
  if (index < 0 || index >= std::ssize(waiting_) || waiting_[index].settled) {
    if (answer.seq >= first_seq_)
      report(worker, "stray answer", "no answer to what is not outstanding",
             fmt::format("an answer to {}", answer.seq));
    return;
  }
  Waiting& command = waiting_[index];
  if (index > 0 && worker.profile.reply.style == ReplyFormat::Style::each) waiting_[index - 1].overtaken = true;
  settle(command, now);
  worker.any_succeeded |= answer.accepted != false;
  if (answer.accepted == false) worker.refused(Cohort::honest, command.command, answer.reason, variables, now);
}

void Bot::settle(Waiting& command, Time now) {
  command.settled = true;
  --shared_.waiting;
  shared_.worker.settled(Cohort::honest, command.command, command.due, now);
}

void Bot::give_up(const Waiting& command, Time now) {
  --shared_.waiting;
  shared_.worker.unanswered(Cohort::honest, command.command, command.due, now);
  first_seq_ = command.seq + 1;
  // A slow server answers late, but one that has answered the next command long since has lost this one.
  if (command.overtaken && now - command.due >= patience)
    report(shared_.worker, "unanswered", "an answer", "none, though a later command got its own");
}

void Bot::drop_settled(Time now) {
  for (; !waiting_.empty(); waiting_.pop_front()) {
    const Waiting& oldest = waiting_.front();
    if (oldest.settled) continue;
    if (!oldest.overtaken || now - oldest.due < patience) return;
    give_up(oldest, now);
  }
}

void Bot::on_closed(int ending) {
  if (joining_ != nullptr) return on_failure("it ended in " + describe_endings({ending}));
  const Time now = shared_.network.now();
  shared_.worker.closed(Cohort::honest, ending, now);
  leave(now);
  was_lost_ = true;
  shared_.on_lost(*this);
}

}  // namespace foulplay

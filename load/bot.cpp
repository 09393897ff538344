#include "load/bot.hpp"

#include <fmt/core.h>

#include "harness/campaign/verdicts.hpp"
#include "harness/state/updates.hpp"

namespace foulplay {
namespace {

// A server that has stopped reading must not fill our memory.
constexpr int most_waiting = 65'536;

void report(Worker& worker, std::string detail, std::string expected, std::string seen) {
  gather(worker.run,
         {.findings = {{.rule = "ack.answered",
                        .detail = std::move(detail),
                        .expected = std::move(expected),
                        .seen = std::move(seen)}}},
         {});
}

}  // namespace

Task Bot::join(TaskContext& context) {
  const Profile& profile = context.profile;
  sight_ = profile.state.when ? std::make_unique<Sight>() : nullptr;
  was_lost_ = true;
  co_await dial(context, {});
  co_await await_seat(context);
  // A server that shows its state only when asked is asked at the bot's first turn.
  if (sight_)
    co_await context.until([&] { return failure_ || sight_->read_at != 0; },
                           profile.query || profile.sync ? from_ms(300) : patience);
  if (failure_) throw BrokeOff(*failure_);
  was_lost_ = false;
  first_seq_ = session_.next_seq;
  playing_ = true;
  shared_.worker.seated(Cohort::honest, 1, context.now());
}

void Bot::leave(Time now) {
  shared_.now = now;
  session_.end(*this);
  if (std::exchange(playing_, false)) shared_.worker.seated(Cohort::honest, -1, now);
  link_.reset();
}

bool Bot::encode() try {
  const Dialect& dialect = shared_.worker.profile.dialect;
  shared_.worker.payload = dialect.prefix + encode_message(dialect, adapter(), shared_.worker.payload);
  return true;
} catch (const Untranslatable&) {
  return false;
}

void Bot::on_untranslatable(const std::string& cause) {
  if (!playing_) return fail(cause, false);
  shared_.worker.mistranslated();
  // It may have held any answer.
  session_.outstanding.abandon(true, *this);
}

void Bot::play(Time due, Time now) {
  // A command may need an entity that the bot does not have just now.
  constexpr int tries = 8;
  static const Holdings nothing;
  Worker& worker = shared_.worker;
  const Profile& profile = worker.profile;
  shared_.now = now;
  session_.outstanding.expire(now - patience, *this);
  if (!playing_ || waiting_ == most_waiting) return static_cast<void>(++worker.of(Cohort::honest).unsent);
  int command = none;
  for (int attempt = 0; attempt < tries && command == none; ++attempt) {
    const int pick = worker.pick_command();
    if (sight_ && !sight_->my_turn && !profile.commands[pick].any_turn) continue;
    const json::value* name = rival == nullptr || !sight_ ? nullptr : rival->variables_.if_contains("me");
    if (shared_.repertoire.write(pick, session_.next_seq, variables_, name, sight_ ? sight_->holdings : nothing,
                                 worker.dice, worker.payload) &&
        (profile.dialect.sends_json() || encode()))
      command = pick;
  }
  if (command != none) link_->send(worker.payload, Framing::text);
  const bool numbered = profile.reply.numbered();
  if (command != none || !numbered) {
    session_.outstanding.add(Pending{session_.next_seq++, due, command, Order::Kind::command,
                                     numbered && (command == none || profile.commands[command].acked)});
    ++waiting_;
    ++shared_.waiting;
    worker.sent(Cohort::honest, command, due, now);
  }
  if (numbered && command != none) return;
  // With no answers to go by, a command has settled once what follows it is answered.
  profile.query ? link_->send(utter(profile.dialect, adapter(), profile.query->send, variables_).payload, Framing::text)
                : link_->send_control(Opcode::ping, "");
  if (!numbered)
    session_.outstanding.add(profile.query
                                 ? Pending{.kind = Order::Kind::query, .expects_answer = false}
                                 : Pending{.seq = 0, .kind = Order::Kind::ping_frame, .expects_answer = false});
}

void Bot::top_up(Time now) {
  const Worker& worker = shared_.worker;
  if (!playing_ || now < worker.start() || now >= std::min(worker.stop(), session_ends)) return;
  for (int room = worker.plan.in_flight - waiting_; room > 0; --room) play(now, now);
}

void Bot::on_message(std::string_view payload) {
  const Time now = shared_.now = shared_.network.event_time();
  session_.hear(payload, *this, &shared_.usual_answer);
  go_on(now);
}

void Bot::on_pong(std::string_view payload) {
  const Time now = shared_.now = shared_.network.event_time();
  session_.hear_pong(payload, *this);
  go_on(now);
}

void Bot::go_on(Time now) {
  session_.outstanding.expire(now - patience, *this);
  top_up(now);
}

const Update& Bot::read(const Unwrapped& message) {
  Update& update = shared_.worker.update;
  skim_update(shared_.worker.profile, message, sight_ ? std::string_view(sight_->me) : "", update);
  for (const auto& [name, value] : update.captures) variables_[name] = value;
  if (update.has_state) read_state(message, shared_.now);
  return update;
}

// Whole views are dear, and a bot plays well enough on one a second. What is gone it hears of at once.
void Bot::read_state(const Unwrapped& message, Time now) {
  const Profile& profile = shared_.worker.profile;
  const bool first = sight_->read_at == 0;
  if (const json::value* me = first ? variables_.if_contains("me") : nullptr) sight_->me = text_of(*me);
  if (shared_.worker.update.turn) sight_->my_turn = shared_.worker.update.turn == sight_->me;
  if (first || now - sight_->read_at > from_ms(1000)) {
    sight_->read_at = now;
    shared_.repertoire.note(read_update(profile, message, sight_->me), sight_->me, !profile.state.gone,
                            sight_->holdings);
  } else if (!shared_.worker.update.gone.empty()) {
    shared_.repertoire.note(shared_.worker.update, sight_->me, false, sight_->holdings);
  }
}

void Bot::on_heard(Heard& heard) {
  if (!playing_) return;
  for (const std::int64_t seq : heard.stray_seqs) {
    if (seq >= first_seq_)
      report(shared_.worker, "stray answer", "no answer to what is not outstanding",
             fmt::format("an answer to {}", seq));
  }
  if (const auto through = heard.update->through; through && *through >= session_.next_seq)
    report(shared_.worker, "settled too far", "no sequence number settled that was not sent",
           fmt::format("{} was settled", *through));
}

void Bot::on_settled(Pending& pending) {
  if (pending.kind != Order::Kind::command) return;
  Worker& worker = shared_.worker;
  const Time now = shared_.now;
  --waiting_;
  --shared_.waiting;
  if (pending.answered || (!pending.expects_answer && !pending.lost)) {
    worker.settled(Cohort::honest, pending.command, pending.sent_at, now);
    worker.any_succeeded |= pending.refusal == nullptr && pending.command != none;
    if (pending.refusal != nullptr)
      worker.refused(Cohort::honest, pending.command, pending.refusal->reason, variables_, now);
    return;
  }
  worker.unanswered(Cohort::honest, pending.command, pending.sent_at, now);
  first_seq_ = pending.seq + 1;
  // A slow server answers late, but one that has answered the next command long since has lost this one.
  if (pending.overtaken && now - pending.sent_at >= patience)
    report(worker, "unanswered", "an answer", "none, though a later command got its own");
}

void Bot::on_closed(int ending) {
  if (!playing_) return fail("it ended in " + describe_endings({ending}), true);
  const Time now = shared_.network.now();
  shared_.worker.closed(Cohort::honest, ending, now);
  leave(now);
  was_lost_ = true;
  shared_.on_lost(*this);
}

}  // namespace foulplay

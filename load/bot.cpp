#include "load/bot.hpp"

#include <fmt/core.h>

#include "harness/campaign/verdicts.hpp"
#include "harness/state/events.hpp"

namespace foulplay {
namespace {

void report(Worker& worker, std::string detail, std::string expected, std::string seen) {
  gather(worker.run,
         {.findings = {{.rule = "ack.answered",
                        .detail = std::move(detail),
                        .expected = std::move(expected),
                        .seen = std::move(seen)}}},
         {});
}

}  // namespace

Task Bot::join(TaskContext& context, Time& waited) {
  const Profile& profile = context.profile;
  sight_ = profile.state.when ? std::make_unique<Sight>() : nullptr;
  was_lost_ = true;
  co_await dial(context, {});
  co_await await_seat(context);
  const Time seated_at = context.now();
  // A server that shows its state only when asked is asked at the bot's first turn.
  if (sight_)
    co_await context.until([&] { return failure_ || sight_->pulse.last != never; },
                           profile.query || profile.sync ? from_ms(300) : patience);
  waited += context.now() - seated_at;
  if (failure_) throw BrokeOff(*failure_);
  was_lost_ = false;
  first_seq_ = session_.next_seq;
  playing_ = true;
  // In the closed loop, an answer is what makes it send.
  if (shared_.worker.plan.in_flight == 0) link_->read_at_leisure();
  if (sight_) sight_->pulse.last = context.now();
  shared_.worker.seated(Cohort::honest, 1, context.now());
}

void Bot::speak_up() {
  const Profile& profile = shared_.worker.profile;
  if (!playing_) return;
  json::object values = variables_;
  values["n"] = 1;
  profile.ping || profile.query
      ? link_->send(utter(profile.dialect, adapter(),
                          profile.ping ? Utterance{.shape = profile.ping} : profile.query->send, values)
                        .payload,
                    Framing::text)
      : link_->send_control(Opcode::ping, "");
}

void Bot::leave(Time now) {
  shared_.now = now;
  session_.end(*this);
  if (playing_ && sight_) shared_.worker.parted(sight_->pulse, now);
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
  if (!playing_ || waiting_ == Worker::most_waiting) return static_cast<void>(++worker.of(Cohort::honest).unsent);
  if (sight_ && !sight_->unread.empty()) {
    skim({sight_->unread}, true);
    sight_->unread.clear();
  }
  int command = none;
  for (int attempt = 0; attempt < tries && command == none; ++attempt) {
    const int pick = kind.pick(worker.dice);
    if (sight_ && !sight_->my_turn && !profile.commands[pick].any_turn) continue;
    const json::value* name = rival == nullptr || !sight_ ? nullptr : rival->variables_.if_contains("me");
    if (shared_.repertoire.write(pick, session_.next_seq, variables_, name, sight_ ? sight_->holdings : nothing,
                                 worker.dice, worker.payload) &&
        (profile.dialect.sends_json() || encode()))
      command = pick;
  }
  had_no_move_ = command == none;
  if (command != none) {
    link_->send(worker.payload, Framing::text);
    last_command_ = command;
    if (sight_ && shows_only_in_state(profile.commands[command])) ++sight_->pulse.commands;
  } else if (!sight_ || sight_->my_turn) {
    ++worker.tally.experience.idle_turns;
  }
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
  for (int room = worker.plan.in_flight - waiting_; room > 0; --room) {
    play(now, now);
    if (had_no_move_) return;
  }
}

void Bot::on_message(std::string_view payload) {
  const Time now = shared_.now = shared_.network.event_time();
  shared_.worker.received(payload.size(), now);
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
  if (!had_no_move_) top_up(now);
}

// A snapshot is put by, as most are out of date before the bot's next turn.
const Update& Bot::read(const Unwrapped& message) {
  static const Update nothing;
  Worker& worker = shared_.worker;
  const bool may_wait = playing_ && !worker.profile.state.gone;
  const bool is_usual = may_wait && shared_.usual_state.recognises(message);
  if (!is_usual) skim(message, !may_wait);
  if (is_usual || worker.update.has_state) {
    if (!is_usual) shared_.usual_state.learn(worker.profile, message);
    if (may_wait) sight_->unread = message.text;
    playing_ ? worker.updated(sight_->pulse, shared_.now) : static_cast<void>(sight_->pulse = {shared_.now});
  } else if (worker.update.whole && playing_) {
    if (worker.overhear_refusal(Cohort::honest, last_command_, worker.update, variables_, shared_.now) && sight_)
      sight_->pulse.commands = 0;
  }
  return is_usual ? nothing : worker.update;
}

void Bot::skim(const Unwrapped& message, bool for_ids) {
  Update& update = shared_.worker.update;
  if (!sight_) {
    skim_update(shared_.worker.profile, message, "", update);
  } else {
    if (const json::value* me = sight_->me.empty() ? variables_.if_contains("me") : nullptr;
        me != nullptr && !me->is_null())
      sight_->me = text_of(*me);
    const Shortlists shortlists = shared_.repertoire.shortlists(sight_->holdings);
    skim_update(shared_.worker.profile, message, sight_->me, update, for_ids ? &shortlists : nullptr);
    if (update.turn) sight_->my_turn = update.turn == named_in(update, sight_->me);
  }
  for (const auto& [name, value] : update.captures) variables_[name] = value;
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

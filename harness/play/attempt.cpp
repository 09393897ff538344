#include "harness/play/attempt.hpp"

namespace foulplay {
namespace {

Task send_trial(TaskContext& context, TrialClient& client, const Trial& trial) {
  if (trial.frames.empty()) co_return;
  client.note(trial.shown.empty() ? '(' + trial.name + ')' : trial.shown, true);
  if (!trial.chopped) co_return client.link().send_frames(trial.frames);
  // An answer to the server's own ping would land in the middle of the frame.
  client.link().set_reading(false);
  for (const char& byte : trial.frames) {
    client.link().send_frames({&byte, 1});
    co_await context.sleep_until(context.now() + from_ms(2));
  }
  client.link().set_reading(true);
}

Task part(TaskContext& context, TrialClient& client, const Trial& trial, Time limit) {
  using enum Trial::Parting;
  const Time given_up_at = context.now() + limit / 4;
  do {
    co_await context.sleep_until(context.now() + from_ms(1));
  } while (client.link().unsent_bytes() > 0 && !client.is_over() && context.now() < given_up_at);
  co_await context.sleep_until(context.now() + trial.silence);
  if (trial.parting == half_close) client.link().half_close();
  if (trial.parting == half_close || (trial.parting == drop && !trial.frames.empty()))
    co_await context.until([&] { return client.is_over(); }, a_moment);
  if (trial.parting != drop) client.link().reset();
  client.hang_up();
}

// Wherever the server's windows begin, each holds a whole wave, if each wave is read within a window of the last.
Task flood(TaskContext& context, TrialClient& client, const Trial& trial, Time limit) {
  Attempt& seen = client.seen;
  Time last_sent = context.now();
  for (int wave = 0; wave < trial.waves.count; ++wave) {
    const int passed = seen.barriers_passed;
    const Time sent = context.now();
    co_await send_trial(context, client, trial);
    co_await client.pass_barrier(trial.waves.window);
    if (seen.ending || seen.barriers_passed == passed || context.now() - last_sent > trial.waves.window) co_return;
    last_sent = sent;
    co_await context.sleep_until(sent + trial.waves.period);
  }
  seen.flooded = true;
  co_await context.until([&] { return seen.ending.has_value(); }, limit);
}

Task await_outcome(TaskContext& context, TrialClient& client, const Trial& trial, Time limit) {
  using enum Trial::Demand;
  const Attempt& seen = client.seen;
  const auto ended = [&] { return seen.ending.has_value(); };
  const bool must_end = trial.demand == fail_connection || trial.demand == answer_close;
  // No barrier, as a server may answer only the latest of several pings. It may also send pongs unasked.
  if (trial.demand == answer_ping) {
    co_await context.until([&] { return ended() || seen.pong; }, limit);
    co_await context.until([&] { return ended() || !seen.pong || seen.pong == client.awaited_pong; }, limit / 4);
    co_return;
  }
  // Writing to a closing server invites a reset, which may cost the close code: so wait first.
  if (must_end) co_await context.until(ended, limit / 4);
  const int passed = seen.barriers_passed;
  co_await client.pass_barrier(must_end ? limit : std::min(limit, patience / 10));
  // The library may answer the ping before the game has seen the message.
  if (!trial.frames.empty())
    co_await context.until(ended, must_end && seen.barriers_passed > passed ? limit / 4 : a_moment);
}

}  // namespace

Task make_attempt(TaskContext& context, TrialClient& client, Request request, const Trial& trial, Time limit) {
  constexpr Time left_unanswered = from_ms(1500);
  Attempt& seen = client.seen;
  const bool parts = trial.parting != Trial::Parting::stay;
  request.corrupt = trial.corrupt_handshake;
  if (trial.deflates && find_header(request.headers, extensions_header) == nullptr)
    request.headers.emplace_back(extensions_header, deflate_extension);
  if (trial.ahead) {
    client.open(request, {.holds_socket = parts});
  } else {
    const bool may_be_ignored = request.corrupt && trial.demand != Trial::Demand::accept_handshake;
    // The timer by which a server gives up is late on a busy machine, so one trial of each stage waits well beyond it.
    const bool waits_long = trial.parting == Trial::Parting::reset && trial.frames.empty();
    co_await client.connect(request, {.holds_socket = parts},
                            !may_be_ignored ? patience
                            : waits_long    ? patience / 2
                                            : left_unanswered);
    co_await client.await_greetings(request.corrupt ? left_unanswered : limit);
    const bool is_at_its_stage = client.is_in() && (!trial.deflates || client.deflates);
    const bool parts_anyway = parts && request.corrupt;
    if (!is_at_its_stage && !parts_anyway) co_return;
  }
  seen.early = client.stops_early();
  // A server need not read from a socket while it looks a login up.
  if (seen.early && trial.demand == Trial::Demand::fail_connection) co_await client.pass_barrier(left_unanswered);
  seen.played =
      client.is_in() && (!seen.early || trial.demand != Trial::Demand::fail_connection || seen.barriers_passed > 0);
  if (trial.waves.count > 0) co_return co_await flood(context, client, trial, limit / 4);
  if (trial.demand == Trial::Demand::answer_ping) {
    seen.pong.reset();
    client.awaited_pong = ping_payload(trial.code);
  }
  co_await send_trial(context, client, trial);
  if (parts) co_return co_await part(context, client, trial, limit);
  co_await await_outcome(context, client, trial, seen.played ? limit : left_unanswered);
}

}  // namespace foulplay

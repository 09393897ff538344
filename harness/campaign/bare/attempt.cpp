#include "harness/campaign/bare/attempt.hpp"

#include "harness/transport/live.hpp"

namespace foulplay {
namespace {

constexpr std::string_view barrier = "foulplay";

struct Witness final : Listener {
  void on_response(const Response& response) override {
    seen.status = response.status;
    seen.headers = response.headers;
    note("(status " + std::to_string(response.status) + ')');
  }
  void on_failure(const std::string& cause) override { seen.failure = cause; }
  void on_fault(const std::string& cause) override { seen.failure = cause; }
  void on_message(std::string_view payload) override {
    note(payload.size() > 32'768 ? "(" + std::to_string(payload.size()) + " bytes)" : std::string(payload));
  }
  void on_pong(std::string_view payload) override {
    seen.passed_barrier |= payload == barrier;
    if (payload != barrier) seen.pong = payload;
  }
  void on_closed(int ending) override {
    seen.ending = ending;
    note('(' + describe_endings({ending}) + ')');
  }
  void note(std::string text, bool sent = false) {
    constexpr std::size_t most_lines = 12;
    if (seen.transcript.size() < most_lines) seen.transcript.push_back({0, sent, std::move(text)});
  }

  Attempt seen;
};

Task play(TaskContext& context, const Request& request, const Trial& trial, Time limit, Witness& witness) {
  constexpr Time moment = from_ms(30);
  const Attempt& seen = witness.seen;
  const auto link = context.network.open(request, {.upgrade = true}, witness);
  const bool stops_short = trial.corrupt_handshake && trial.hangs_up;
  co_await context.until([&] { return seen.status || !seen.failure.empty(); }, stops_short               ? moment
                                                                               : trial.corrupt_handshake ? limit
                                                                                                         : patience);
  if (!seen.opened()) co_return;

  if (!trial.frames.empty()) witness.note(trial.shown.empty() ? '(' + trial.name + ')' : trial.shown, true);
  link->send_frames(trial.frames);
  const auto ended = [&] { return seen.ending.has_value(); };
  const bool must_end = trial.demand == Trial::Demand::fail_connection || trial.demand == Trial::Demand::answer_close;
  // Writing to a closing server invites a reset, which may cost the close code: so wait first.
  if (must_end || trial.hangs_up) co_await context.until(ended, trial.hangs_up ? moment : limit / 4);
  // A server may answer only the latest of several pings.
  if (trial.demand == Trial::Demand::answer_ping) co_await context.until([&] { return ended() || seen.pong; }, limit);
  if (ended() || trial.hangs_up || trial.demand == Trial::Demand::answer_ping) co_return;
  link->send_control(Opcode::ping, barrier);
  co_await context.until([&] { return ended() || (seen.passed_barrier && !must_end); }, limit);
  // The library may answer the ping before the game has seen the message.
  if (!trial.frames.empty()) co_await context.until(ended, moment);
}

}  // namespace

Attempt attempt(const Address& address, const Headers& headers, const Trial& trial, Time limit) {
  Address root = address;
  root.base_path.clear();
  const Request request{"GET", address.target, headers, "", trial.corrupt_handshake};
  Witness witness;
  run_errand(root, Profile(), [&](TaskContext& context) { return play(context, request, trial, limit, witness); });
  return std::move(witness.seen);
}

}  // namespace foulplay

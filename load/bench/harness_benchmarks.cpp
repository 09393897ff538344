#include <benchmark/benchmark.h>

#include "harness/oracle/referee.hpp"
#include "harness/profile/load.hpp"
#include "harness/state/updates.hpp"
#include "harness/transport/frames.hpp"
#include "load/repertoire.hpp"

namespace {

using namespace foulplay;

const Profile profile = reference_profile();
constexpr std::string_view server_frame =
    R"({"type":"frame","tick":41,"lastSeq":0,"acks":[],"counts":{"applied":0,"refused":0,"capped":0,"dropped":0,"superseded":0,"stale":0},)"
    R"("self":{"ore":500,"crystal":40,"aim":null},"entities":[{"id":"u12","kind":"worker","owner":"p1","x":90,"y":41,"hp":40,"orders":[],)"
    R"("queue":[],"rally":null}],"gone":[]})";

void write_frames(benchmark::State& state) {
  FrameWriter writer;
  const std::string payload(100, 'x');
  while (state.KeepRunning()) {
    writer.buffer().clear();
    writer.message(payload, Framing::text);
    benchmark::DoNotOptimize(writer.buffer().data());
  }
}
BENCHMARK(write_frames);

void read_frames(benchmark::State& state) {
  FrameReader reader;
  const std::string frame = "\x81\x64" + std::string(100, 'x');
  while (state.KeepRunning()) {
    std::string_view bytes = frame;
    benchmark::DoNotOptimize(reader.next(bytes));
  }
}
BENCHMARK(read_frames);

void fill_a_template(benchmark::State& state) {
  const Repertoire repertoire(profile);
  Holdings holdings;
  Update update;
  const Shortlists shortlists = repertoire.shortlists(holdings);
  skim_update(profile, {server_frame}, "p1", update, &shortlists);
  const json::object variables{{"me", "p1"}};
  Dice dice(1);
  std::string payload;
  while (state.KeepRunning())
    benchmark::DoNotOptimize(repertoire.write(0, 1, variables, nullptr, holdings, dice, payload));
}
BENCHMARK(fill_a_template);

void skim_a_message(benchmark::State& state) {
  Update update;
  while (state.KeepRunning()) skim_update(profile, {server_frame}, "p1", update);
}
BENCHMARK(skim_a_message);

void read_a_message(benchmark::State& state) {
  while (state.KeepRunning()) benchmark::DoNotOptimize(read_update(profile, {server_frame}));
}
BENCHMARK(read_a_message);

void judge_a_round(benchmark::State& state) {
  Referee referee(profile, every_rule(), Mode::live, 0);
  const Update update = read_update(profile, {server_frame});
  Order order{.message = std::make_shared<const Message>(),
              .invocation = Invocation{.command = 0},
              .charge = {.within_rate = true},
              .outcome = Outcome::accepted,
              .answered = true};
  while (state.KeepRunning()) {
    order.sent_at = order.settled_at += from_ms(200);
    referee.record(Heard{.text = server_frame, .update = &update});
    referee.record(order);
    referee.record(Checkpoint{.at_rest = false});
  }
}
BENCHMARK(judge_a_round);

}  // namespace

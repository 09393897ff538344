#include <benchmark/benchmark.h>

#include "target/ingress/gate.hpp"
#include "target/match/frames.hpp"
#include "target/match/simulation.hpp"

namespace {

using namespace target;

constexpr std::string_view move =
    R"({"v":1,"type":"commands","cmds":[{"seq":1,"t":"patrol","ids":["u1","u2","u3"],"points":[[900,412],[10,10]]}]})";

ingress::Message decoded() {
  ingress::Decoder decoder;
  decoder.decode(move);
  return decoder.message();
}

void decode(benchmark::State& state) {
  ingress::Decoder decoder;
  while (state.KeepRunning()) benchmark::DoNotOptimize(decoder.decode(move));
}
BENCHMARK(decode);

void admit(benchmark::State& state) {
  const ingress::Limits limits;
  ingress::RefusalCounters counters{};
  ingress::Gate gate(limits, commands::Role::player, counters, 0);
  ingress::Channel channel(limits.ring_bytes);
  ingress::Message message = decoded();
  for (ingress::Micros now = 0; state.KeepRunning(); ++message.commands.front().seq) {
    gate.admit(message, move.size(), channel, now += ingress::from_ms(100));
    benchmark::DoNotOptimize(channel.ring.pop());
  }
}
BENCHMARK(admit);

// Two seats, with three units of one on patrol.
struct Patrol : match::Simulation {
  Patrol() : Simulation({}) {
    join(1, 0);
    join(2, 1);
    step();
    apply(1, 0, decoded().commands.front());
    step();
  }
};

void tick(benchmark::State& state) {
  Patrol match;
  while (state.KeepRunning()) match.step();
}
BENCHMARK(tick);

void build_a_frame(benchmark::State& state) {
  const Patrol match;
  while (state.KeepRunning()) benchmark::DoNotOptimize(match::frame_message(match.world(), match.viewer(1), {}));
}
BENCHMARK(build_a_frame);

}  // namespace

#include <gtest/gtest.h>
#include <sanitizer/allocator_interface.h>

#include "target/ingress/gate.hpp"

namespace {

int allocations = 0;

TEST(IngressMemory, AllocatesNothingInSteadyState) {
  using namespace target::ingress;
  __sanitizer_install_malloc_and_free_hooks([](const volatile void*, std::size_t) { ++allocations; },
                                            [](const volatile void*) {});
  const Limits limits;
  RefusalCounters counters{};
  Gate gate(limits, target::commands::Role::player, counters, 0);
  Channel channel(limits.ring_bytes);
  Decoder decoder;
  target::ingress::Tally tally;
  std::array<char, 256> text{};
  std::array<int, 2> counted{};
  for (int turn = 1000; turn < 1200; ++turn) {
    // One that is admitted, and one that is refused.
    const int size = std::snprintf(
        text.data(), text.size(),
        R"({"v":1,"type":"commands","cmds":[{"seq":%d0,"t":"stop","ids":["u1","u2"]},{"seq":%d1,"t":"aim","x":-1,"y":0}]})",
        turn, turn);
    const int before = allocations;
    decoder.decode({text.data(), static_cast<std::size_t>(size)});
    gate.admit(decoder.message(), size, channel, turn * target::ingress::from_ms(100));
    channel.collect(tally);
    ASSERT_EQ(std::pair(tally.admitted, tally.acks.size()), std::pair(1UL, 1UL));
    channel.ring.pop();
    counted.at(turn < 1010 ? 0 : 1) += allocations - before;
  }
  EXPECT_GT(counted[0], 0);
  EXPECT_EQ(counted[1], 0);
}

}  // namespace

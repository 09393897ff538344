// Keeping within what a server takes, and reading where it died.
#include <gmock/gmock.h>

#include "harness/campaign/crash_site.hpp"
#include "harness/campaign/lanes.hpp"
#include "harness/play/turnstile.hpp"
#include "harness/transport/admission.hpp"

namespace {

using namespace foulplay;

TEST(RetryAfter, IsInSecondsOrADateByTheServersOwnClock) {
  EXPECT_EQ(retry_after({{"retry-after", "3"}}, 0), from_ms(3000));
  EXPECT_EQ(retry_after({{"Retry-After", "Thu, 01 Jan 1970 00:01:00 GMT"}}, 55), from_ms(5000));
  EXPECT_EQ(
      retry_after({{"Retry-After", "Sun, 06 Nov 1994 08:49:39 GMT"}, {"Date", "Sun, 06 Nov 1994 08:49:37 GMT"}}, 0),
      from_ms(2000));
  EXPECT_EQ(retry_after({{"Retry-After", "-4"}}, 0), 0);
  EXPECT_EQ(retry_after({{"Retry-After", "9000000000000000000"}}, 0), from_ms(86'400'000));
  EXPECT_EQ(retry_after({{"Retry-After", "soon"}}, 0), std::nullopt);
}

TEST(EntryGate, BacksOffUntilSomebodyIsLetInAndHonoursWhatIsAsked) {
  EntryGate gate;
  EXPECT_EQ(gate.refused(0, std::nullopt), from_ms(50));
  EXPECT_EQ(gate.refused(from_ms(1), std::nullopt), 0);
  EXPECT_EQ(gate.refused(from_ms(50), std::nullopt), from_ms(100));
  gate.admitted(from_ms(150));
  EXPECT_EQ(gate.refused(from_ms(150), std::nullopt), from_ms(50));
  gate.refused(from_ms(160), from_ms(2000));
  EXPECT_EQ(gate.opens_at(), from_ms(2160));
  EXPECT_EQ(gate.closings(), 3);
}

int width_of(const Lanes& lanes) {
  int running = 0;
  while (lanes.has_room(running, 0)) ++running;
  return running;
}

int width_after(Lanes& lanes, int matches, int ms_to_seat) {
  while (matches-- > 0) lanes.seated(from_ms(ms_to_seat));
  return width_of(lanes);
}

TEST(Lanes, WidenOnlyForADistantServerWhoseProfileLeavesItOpen) {
  Lanes near{Profile{}};
  Lanes distant{Profile{}};
  Lanes fixed{Profile{.parallel = 10, .parallel_given = true}};
  EXPECT_EQ(width_after(near, 500, 5), 64);
  EXPECT_EQ(width_after(distant, 500, 600), 256);
  EXPECT_EQ(width_after(fixed, 500, 600), 10);
  EXPECT_EQ(width_after(distant, 500, 5000), 16);
}

TEST(Lanes, NarrowToWhatTheServerTakesAndTryMoreEverMoreSeldom) {
  Lanes lanes{Profile{}};
  lanes.crowded(8);
  EXPECT_EQ(width_of(lanes), 6);
  EXPECT_EQ(width_after(lanes, 16, 5), 8);
  lanes.crowded(8);
  EXPECT_EQ(width_after(lanes, 16, 5), 7);
}

TEST(Turnstile, WaitsForAnswersOnlyWhileTheyComeQuickly) {
  const std::array<int, 2> plays{};
  const auto time_for_cases = [&](Time answer) {
    Turnstile turnstile;
    Time now = 0;
    for (std::size_t sent = 0; sent < 1000; ++sent) {
      turnstile.take(&plays.at(sent % 2), now);
      const Time answered_at = now + answer;
      while (now < answered_at && turnstile.next_look(&plays.at(1 - sent % 2), now) > now) now += 100;
      if (now >= answered_at) turnstile.release(&plays.at(sent % 2), now);
    }
    return now;
  };
  EXPECT_EQ(time_for_cases(from_ms(2)), from_ms(2000));
  EXPECT_LT(time_for_cases(from_ms(150)), from_ms(3300));
}

TEST(CrashSite, IsTheInnermostFrameOfTheServersOwnInTheLastTrace) {
  const std::vector<std::pair<std::string, std::string>> cases{
      {"Error: logged\n    at log (/app/old.js:1:1)\n1\n2\n3\nTypeError: null\n    at parse "
       "(/app/node_modules/x/i.js:9:2)\n"
       "    at Object.gift (/app/server.js:42:7)\n    at run (/app/server.js:99:1)\n",
       "server.js:42"},
      {"    at gift (eval at <anonymous> (/app/variant.js:20:1), <anonymous>:75:30)\n", "<anonymous>:75"},
      {"    at /app/server.js:12:3\n", "server.js:12"},
      {"Traceback:\n  File \"/app/main.py\", line 5, in run\n    play()\n    ~~~~^^\n  File \"/app/game.py\", line 31, "
       "in play\n"
       "    move[0]\nTypeError\n",
       "game.py:31"},
      {"panic: nil\nmain.play()\n\t/app/game.go:17 +0x1d\nmain.main()\n\t/app/main.go:4 +0x2\n", "game.go:17"},
      {"thread 'main' panicked at src/room.rs:88:5:\n", "room.rs:88"},
      {"\tat java.util.List.get(List.java:1)\n\tat game.Room.kick(Room.java:64)\n", "Room.java:64"},
      {"    #0 0x55d1 in fight(World&) /src/step.cpp:57:3\n", "step.cpp:57"},
      {"listening on http://127.0.0.1:80\nKilled\n" + std::string(100'000, ' '), ""}};
  for (const auto& [output, site] : cases) EXPECT_EQ(crash_site(output), site) << output;
}

}  // namespace

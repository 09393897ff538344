// In a shared world, only what our seats own or caused is judged.
#include <gmock/gmock.h>

#include "tests/support/literal_history.hpp"

namespace {

using namespace foulplay;
using testing::ElementsAre;

class Meadow : public LiteralHistory {
 public:
  Meadow()
      : LiteralHistory(R"(version = 1
    world = "shared"
    [[join]]
    connect = "/"
    await = { "/t" = "hi" }
    capture = { me = "/id" }
    [state]
    entities.player = { id = "/id", owner = "/id", ranges = { "/x" = [0, 9] } }
    entities.wolf = { id = "/id" }
    [[state.on]]
    when = { "/t" = "player" }
    upsert = { player = "" }
    [[state.on]]
    when = { "/t" = "wolf" }
    upsert = { wolf = "" }
    [commands.hit]
    send = '{"t":"hit","wolf":${wolf},"force":${force}}'
    slots = { wolf = { entity = "wolf" }, force = { integer = [1, 3] } }
    effect = { on = "wolf", field = "/hp", change = -1 }
    [commands.steer]
    send = '{"t":"steer"}'
    stream = { every = "50ms", times = 4 }
    later = "x")") {
    player("p0", 1).player("p1", 1).player("passer", 1).wolf(7, 1, 5).wolf(8, 1, 5).check();
  }

  Meadow& player(const std::string& id, int x, std::initializer_list<int> seen_by = {0, 1}) {
    hear(seen_by, serialize(json::object{{"t", "player"}, {"id", id}, {"x", x}}));
    return *this;
  }
  Meadow& wolf(int id, int x, int hp) {
    hear({0, 1}, serialize(json::object{{"t", "wolf"}, {"id", id}, {"x", x}, {"hp", hp}}));
    return *this;
  }
  Meadow& foul() {
    send(0, R"({"t":"hit","wolf":7,"force":99})");
    return *this;
  }
};

TEST(SharedWorld, WhatOthersDoDuringAFoulIsNoHarm) {
  EXPECT_THAT(Meadow().foul().wolf(7, 2, 5).wolf(8, 1, 4).wolf(9, 1, 5).player("passer", 99).check().violated(),
              ElementsAre());
}

TEST(SharedWorld, ACreatureThatHealsDuringAFoulIsNoHarm) {
  EXPECT_THAT(Meadow().foul().wolf(7, 1, 6).check().violated(), ElementsAre());
}

TEST(SharedWorld, TheDeclaredEffectOnWhatAFoulNamesIsHarm) {
  EXPECT_THAT(Meadow().foul().wolf(7, 1, 0).check().violated(), ElementsAre("input.range"));
}

TEST(SharedWorld, AChangeOfOursCountsThoughOnlyAnotherSeatIsShownIt) {
  EXPECT_THAT(Meadow().foul().player("p0", 2, {1}).check().violated(), ElementsAre("input.range"));
  EXPECT_THAT(Meadow().player("p0", 99, {1}).check().violated(), ElementsAre("input.relay"));
}

TEST(SharedWorld, AnEffectIsNotJudgedByTheViewOfASeatThatHasGone) {
  for (const auto& [hp, broken] : {std::pair(4, false), {5, true}}) {
    Meadow meadow;
    meadow.record(Closure{.seat = 0, .excused = true}).check();
    meadow.send(1, R"({"t":"hit","wolf":7,"force":1})", [](Order& order) { order.outcome = Outcome::accepted; });
    meadow.hear({1}, serialize(json::object{{"t", "wolf"}, {"id", 7}, {"x", 1}, {"hp", hp}})).check();
    EXPECT_EQ(meadow.violated().contains("command.effect"), broken);
  }
}

TEST(SharedWorld, AStreamIsObeyedIfItsSenderMoves) {
  for (const auto& [mover, obeyed] : {std::pair("p0", true), {"passer", false}}) {
    Meadow meadow;
    meadow.send(0, R"({"t":"steer"})");
    EXPECT_EQ(meadow.player(mover, 2).check().result().succeeded.contains("steer"), obeyed) << mover;
  }
}

}  // namespace

// The oracles of trials, trespasses, races and lags, on literal Histories.
#include <gmock/gmock.h>

#include "harness/trial/catalogue.hpp"
#include "tests/support/histories.hpp"

namespace {

using namespace foulplay;

Write tried(const std::string& name, const Attempt& seen) {
  return [=](Skirmish& h) {
    const Trial trial = trial_named(name, h.profile).value();
    h.record(Tried{&trial, seen});
  };
}

std::set<std::string> broken_by(const Write& write) {
  Skirmish history;
  write(history.round());
  return history.violated();
}

std::set<std::string> broken_by_event(const Event& event) {
  return broken_by([&](Skirmish& h) { h.record(event); });
}

const Attempt left_open{.status = 101, .played = true};
const Attempt left_open_early{.status = 101, .played = true, .early = true};
const Attempt put_off{.status = 429};

TEST(Trials, ALimitHoldsBeforeTheLoginTooIfTheServerIsReading) {
  EXPECT_THAT(broken_by(tried("a message over the size limit", left_open_early)), testing::ElementsAre("close.size"));
  EXPECT_THAT(broken_by(tried("a message over the size limit", {.status = 101, .early = true})), testing::IsEmpty());
  EXPECT_THAT(broken_by(tried("a ping of 0 bytes", left_open_early)), testing::IsEmpty());
}

TEST(Trials, AFloodCountsOnlyIfEveryWaveWasReadInTime) {
  Attempt flooded = left_open_early;
  flooded.flooded = true;
  EXPECT_THAT(broken_by(tried("a lasting flood of commands", flooded)), testing::ElementsAre("close.abuse"));
  EXPECT_THAT(broken_by(tried("a lasting flood of ping frames", flooded)), testing::ElementsAre("flood.ping"));
  EXPECT_THAT(broken_by(tried("a lasting flood of commands", left_open_early)), testing::IsEmpty());
}

TEST(Trials, EachHasANameOfItsOwn) {
  std::set<std::string> names;
  for (const Trial& trial : fixed_trials()) EXPECT_TRUE(names.insert(trial.name).second) << trial.name;
}

TEST(Races, MoreThanTheServerAllowsInTurnIsAFinding) {
  EXPECT_THAT(broken_by_event(Raced{Race::room, 4, 5}), testing::ElementsAre("room.admission"));
  EXPECT_THAT(broken_by_event(Raced{Race::ticket, 1, 2}), testing::ElementsAre("room.admission"));
  EXPECT_THAT(broken_by_event(Raced{Race::room, 4, 4}), testing::IsEmpty());
}

TEST(Refills, FewerPlacesAfterAnOddVisitIsAFinding) {
  EXPECT_THAT(broken_by_event(Refilled{Haunt::join_twice, 3, 2}), testing::ElementsAre("room.leftover"));
  EXPECT_THAT(broken_by_event(Refilled{Haunt::join_twice, 3, 3}), testing::IsEmpty());
}

TEST(Trespasses, AChangeInTheirRoundIsTheirs) {
  const Visit visit{
      .action = Action::trespass, .how = "the sender never joined", .sent = std::make_shared<const Message>()};
  EXPECT_THAT(broken_by([&](Skirmish& h) { h.record(visit), h.pay(60).round(); }), testing::Contains("room.member"));
  EXPECT_THAT(broken_by([&](Skirmish& h) { h.record(visit), h.round(); }), testing::IsEmpty());
}

bool stalls(std::vector<Time> control, std::vector<Time> quarter, std::vector<Time> whole) {
  for (std::vector<Time>* samples : {&control, &quarter, &whole})
    std::ranges::transform(*samples, samples->begin(), from_ms);
  return broken_by_event(Lag{.control = control, .quarter = quarter, .whole = whole}).contains("server.stall");
}

TEST(Lags, AStallComesEachTimeGrowsWithItsInputAndStandsClearOfTheNoise) {
  const std::vector<Time> calm{50, 52, 51, 60, 50};
  const std::vector<Time> slow{250, 260, 300, 255, 251};
  EXPECT_TRUE(stalls(calm, {62, 64, 70, 63, 90}, slow));
  EXPECT_FALSE(stalls(calm, calm, {250, 260, 55, 255, 251})) << "once it was quick";
  EXPECT_FALSE(stalls(calm, slow, slow)) << "it does not grow";
  EXPECT_FALSE(stalls({50, 52, 190, 60, 50}, calm, slow)) << "a control was nearly as slow";
  EXPECT_FALSE(stalls(calm, calm, {120, 120, 120, 120, 120})) << "it is short";
  EXPECT_FALSE(stalls({50, 50}, {50, 50}, {900, 900})) << "there are too few turns";
}

}  // namespace

std::vector<Histories> histories_of_trials() {
  const std::string close = "a close frame with code 1000";
  const std::string ping = "a ping of 0 bytes";
  const std::string keyless = "a handshake with no key";
  return {{"ws.handshake", tried(keyless, left_open), tried(keyless, {.status = 400}), tried(keyless, put_off)},
          {"ws.close", tried(close, {.status = 101, .played = true, .ending = dropped}),
           tried(close, {.status = 101, .played = true, .ending = 1000}), tried(close, put_off)},
          {"ws.ping", tried(ping, left_open), tried(ping, {.status = 101, .played = true, .pong = ping_payload(0)}),
           tried(ping, {.status = 101, .played = true, .ending = 1008})}};
}

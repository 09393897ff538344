#include "harness/profile/load.hpp"
#include "target/match/recording.hpp"
#include "tests/support/bench.hpp"
#include "tests/support/flaws.hpp"

namespace {

using json::array;
using json::object;
using target::commands::Traits;
using target::commands::traits_table;

struct Game : Bench {
  using Bench::Bench;

  std::string mine(std::string_view kind, int nth = 0) const { return p1.id("p1", kind, nth); }
  std::string theirs(std::string_view kind) const { return p2.id("p2", kind); }
  json::value field(const std::string& id, std::string_view pointer) const {
    return p1.entities.at(id).at_pointer(pointer);
  }
  json::value place(const std::string& id) const { return array{field(id, "/x"), field(id, "/y")}; }
  void play(const object& command) { ASSERT_EQ(order(p1, command), "ok") << json::serialize(command); }
  std::int64_t ore() const { return p1.number("/self/ore"); }

  BenchClient& p1 = join(0);
  BenchClient& p2 = join(1);
};

// One legal use of each command, and what has to come before it. A command that is missing here fails its tests.
struct EachCommand : Game, testing::WithParamInterface<Traits> {
  object legal() {
    const array worker{mine("worker")};
    const std::map<std::string_view, object> uses{
        {"move", {{"ids", worker}, {"x", 9}, {"y", 9}}},
        {"attackMove", {{"ids", worker}, {"x", 9}, {"y", 9}}},
        {"patrol", {{"ids", worker}, {"points", array(1, array{9, 9})}}},
        {"stop", {{"ids", worker}}},
        {"hold", {{"ids", worker}}},
        {"recycle", {{"ids", worker}}},
        {"cancelRecycle", {{"ids", worker}}},
        {"attack", {{"ids", worker}, {"target", theirs("lab")}}},
        {"escort", {{"ids", worker}, {"target", mine("ship")}}},
        {"repair", {{"ids", worker}, {"target", mine("lab")}}},
        {"gather", {{"ids", worker}, {"node", p1.id(nullptr, "node")}}},
        {"build", {{"worker", mine("worker")}, {"kind", "lab"}, {"x", 9}, {"y", 9}}},
        {"setRally", {{"building", mine("base")}, {"x", 9}, {"y", 9}}},
        {"queueProduction", {{"building", mine("base")}, {"unit", "worker"}, {"count", 2}}},
        {"cancelProduction", {{"building", mine("base")}, {"index", 1}}},
        {"research", {{"building", mine("lab")}, {"tech", "armor"}}},
        {"cancelResearch", {{"building", mine("lab")}}},
        {"marketBuy", {{"good", "crystal"}, {"qty", 2}}},
        {"marketSell", {{"good", "crystal"}, {"qty", 2}}},
        {"offerTribute", {{"to", "p2"}, {"ore", 7}}},
        {"foundColony", {{"ship", mine("ship")}}},
        {"jump", {{"ship", mine("ship")}, {"x", 9}, {"y", 9}}},
        {"aim", {{"x", 9}, {"y", 9}}},
        {"region", {{"points", array{array{0, 0}, array{1023, 0}, array{512, 1023}}}}}};
    const auto use = [&](std::string_view name) {
      object command = uses.at(name);
      command["t"] = name;
      return command;
    };
    for (const foulplay::Cue& cue : described().setup) play(use(cue.call.command));
    return use(GetParam().name);
  }

  const foulplay::Command& described() const { return profile.commands.at(profile.command_index(GetParam().name)); }

  // The names of the declared fields that hold ids, and whether each must be one's own.
  static std::map<std::string_view, bool> id_fields() {
    using namespace target::commands;
    std::map<std::string_view, bool> fields;
    const auto note = [&]<class Type>(const auto& declared, const Type&) {
      if (std::is_base_of_v<Id, Type> || std::is_same_v<Type, target::commands::Selection>)
        fields[declared.name] = std::is_same_v<Type, OwnId> || std::is_same_v<Type, target::commands::Selection>;
    };
    std::visit([&](const auto& typed) { for_each_field(typed, note); },
               blank_command(std::ranges::find(traits_table, GetParam().name, &Traits::name) - traits_table.begin()));
    return fields;
  }

  std::string refusal_with(object command, std::string_view name, const std::string& id) {
    command[name].is_array() ? command[name].get_array().emplace_back(id) : command[name] = id;
    pass_ms(250);
    return order(p1, command);
  }

  foulplay::Profile profile = foulplay::reference_profile();
};

TEST_P(EachCommand, IsInTheReferenceProfileAsDeclared) {
  ASSERT_NE(profile.command_index(GetParam().name), foulplay::none);
  EXPECT_EQ(profile.limits.at(described().limit).per_second, GetParam().per_second);
  EXPECT_EQ(described().coalesced, GetParam().coalesced);
  for (const auto& [name, own] : id_fields()) {
    ASSERT_NE(described().slot(name), nullptr) << name;
    EXPECT_EQ(described().slot(name)->type == foulplay::Slot::Type::own, own) << name;
  }
}

TEST_P(EachCommand, RefusesOthersHiddenAndUnknownIds) {
  const object command = legal();
  for (const auto& [name, own] : id_fields()) {
    EXPECT_EQ(refusal_with(command, name, "u999"), "UNKNOWN_ENTITY") << name;
    EXPECT_EQ(refusal_with(command, name, theirs("base")), "UNKNOWN_ENTITY") << name;
    if (own) EXPECT_EQ(refusal_with(command, name, theirs("soldier")), "NOT_OWNER") << name;
  }
  play(command);
}

TEST_P(EachCommand, CostsSomethingJustIfTheProfileSaysSo) {
  const object command = legal();
  play({{"t", "marketSell"}, {"good", "crystal"}, {"qty", p1.number("/self/crystal")}});
  play({{"t", "offerTribute"}, {"to", "p2"}, {"ore", ore()}});
  EXPECT_EQ(order(p1, command), described().costs.empty() ? "ok" : "UNAFFORDABLE");
  EXPECT_GE(ore(), 0);
}

TEST_P(EachCommand, IsForbiddenToSpectatorsUnlessDeclaredOpen) {
  const object command = legal();
  EXPECT_EQ(order(join(-1), command), GetParam().open_to_spectators ? "ok" : "FORBIDDEN");
}

TEST_P(EachCommand, ReplaysBitForBit) {
  play(legal());
  tick(50);
  EXPECT_EQ(core.replay_difference(), "");
}

INSTANTIATE_TEST_SUITE_P(Declared, EachCommand, testing::ValuesIn(traits_table),
                         [](const auto& each) { return std::string(each.param.name); });

TEST_F(Game, TheFirstIdLeadsAFormationAndRepeatsCountOnce) {
  play({{"t", "move"},
        {"ids", array{mine("ship"), mine("soldier"), mine("ship"), mine("worker")}},
        {"x", 400},
        {"y", 400},
        {"formation", "column"}});
  tick(40);
  EXPECT_EQ(place(mine("ship")), (array{400, 400}));
  EXPECT_EQ(place(mine("soldier")), (array{400, 412}));
  EXPECT_EQ(place(mine("worker")), (array{400, 424}));
}

TEST_F(Game, EscortsTakeTheirSlotsAndPatrolsGoRound) {
  play({{"t", "escort"}, {"ids", array{mine("soldier"), mine("worker")}}, {"target", mine("ship")}});
  play({{"t", "patrol"}, {"ids", array{mine("worker", 1)}}, {"points", array{array{97, 500}, array{97, 524}}}});
  tick(40);
  EXPECT_EQ(place(mine("soldier")), (array{340, 524}));
  EXPECT_EQ(place(mine("worker")), (array{364, 524}));
  EXPECT_EQ(field(mine("worker", 1), "/orders").as_array().size(), 2);
}

TEST_F(Game, CombatKillsAndTheFreshlyDeadAreDroppedFromASelection) {
  const std::string victim = theirs("worker");
  EXPECT_EQ(order(p1, {{"t", "attack"}, {"ids", array{mine("soldier")}}, {"target", mine("lab")}}), "FRIENDLY_FIRE");
  play({{"t", "attack"}, {"ids", array{mine("soldier")}}, {"target", victim}});
  tick(30);
  ASSERT_FALSE(p2.entities.contains(victim));
  const object with_the_dead{{"t", "stop"}, {"ids", array{victim, theirs("ship")}}};
  EXPECT_EQ(order(p2, with_the_dead), "ok");
  EXPECT_EQ(order(p2, {{"t", "stop"}, {"ids", array{victim}}}), "UNKNOWN_ENTITY");
  tick(40);
  EXPECT_EQ(order(p2, with_the_dead), "UNKNOWN_ENTITY");
}

TEST_F(Game, WorkersGatherBuildAndAreRecycled) {
  play({{"t", "build"}, {"worker", mine("worker")}, {"kind", "barracks"}, {"x", 440}, {"y", 540}});
  EXPECT_EQ(order(p1, {{"t", "queueProduction"}, {"building", mine("barracks", 1)}, {"unit", "soldier"}, {"count", 1}}),
            "NOT_ALLOWED");
  play({{"t", "recycle"}, {"ids", array{mine("ship")}}});
  tick(40);
  EXPECT_EQ(field(mine("barracks", 1), "/hp"), 200);
  EXPECT_EQ(mine("ship"), "");
  EXPECT_EQ(ore(), 500 - 150 + 75);
  play({{"t", "gather"}, {"ids", array{mine("worker", 1)}}, {"node", p1.id(nullptr, "node")}});
  tick(19);
  EXPECT_EQ(ore(), 425 + 4 * 5);
}

TEST_F(Game, ProducedUnitsWalkToTheRallyPoint) {
  play({{"t", "setRally"}, {"building", mine("barracks")}, {"x", 400}, {"y", 600}});
  play({{"t", "queueProduction"}, {"building", mine("barracks")}, {"unit", "soldier"}, {"count", 1}});
  tick(50);
  EXPECT_EQ(place(mine("soldier", 1)), (array{400, 600}));
}

TEST_F(Game, ResearchNeedsItsPrerequisite) {
  const object warp{{"t", "research"}, {"building", mine("lab")}, {"tech", "warp"}};
  EXPECT_EQ(order(p1, warp), "NOT_ALLOWED");
  play({{"t", "research"}, {"building", mine("lab")}, {"tech", "weapons"}});
  tick(40);
  play(warp);
}

TEST_F(Game, ASpectatorSeesItsRegionLessPrivateFields) {
  BenchClient& spectator = join(-1);
  EXPECT_THAT(spectator.entities, testing::IsEmpty());
  EXPECT_EQ(order(spectator, {{"t", "region"}, {"points", array{array{0, 0}, array{5, 5}, array{9, 9}}}}),
            "REGION_INVALID");
  EXPECT_EQ(order(spectator,
                  {{"t", "region"}, {"points", array{array{0, 400}, array{80, 400}, array{80, 600}, array{0, 600}}}}),
            "ok");
  ASSERT_EQ(spectator.entities.size(), 1);
  EXPECT_FALSE(spectator.entities.at(mine("base")).as_object().contains("queue"));
  EXPECT_FALSE(spectator.frame.as_object().contains("self"));
  for (int count = 1; count < 8; ++count) EXPECT_EQ(join(-1).closed, 0);
  EXPECT_EQ(join(-1).closed, 1013);
}

struct GameWithAi : Game {
  GameWithAi() : Game(R"({"seats":3,"ai":["p3"],"fog":false})") {}
};

TEST_F(GameWithAi, TheScriptedSeatPlaysAndItsCommandsAreMadeAgain) {
  tick(200);
  EXPECT_NE(p1.id("p3", "soldier", 1), "");
  EXPECT_EQ(hello(lobby.at("tokens").at(2)).closed, 4003);
  EXPECT_THAT(core.recordings().at(0), testing::Not(testing::HasSubstr("command")));
  EXPECT_EQ(core.replay_difference(), "");
}

TEST_F(Game, AReplayNamesTheFirstTickThatDiffers) {
  tick(10);
  play({{"t", "marketBuy"}, {"good", "crystal"}, {"qty", 2}});
  std::string recording = core.recordings().at(0);
  recording.replace(recording.find("\"qty\":2"), 7, "\"qty\":3");
  EXPECT_EQ(target::match::replay(recording).first_difference, p1.number("/tick"));
  recording.replace(recording.find("\"qty\":3"), 7, "\"qty\":0");
  EXPECT_THAT([&] { target::match::replay(recording); },
              testing::ThrowsMessage<std::invalid_argument>(testing::StartsWith("5: the command")));
}

TEST_F(Game, SharedIdsShowInAReplay) {
  const FlawOn flaw(target::Flaw::ids_shared_between_matches);
  core.serve({"POST", "/matches"});
  tick();
  EXPECT_NE(core.replay_difference(), "");
}

}  // namespace

#include <gmock/gmock.h>

#include <boost/json/parse.hpp>

#include "tests/support/literal_history.hpp"

namespace {

using namespace foulplay;

const std::string evented_profile = R"(version = 1
[[join]]
connect = "/"
await = { "/t" = "hello" }
capture = { me = "/id" }
[state]
balances = "gold"
values = ["board", "log", "settings"]
initial = { board = [[0, 0], [0, 0]] }
entities.unit = { id = "/id", owner = "/of" }
[[state.on]]
when = { "/t" = "paid", "/to" = "${me}" }
set = { gold = "/gold" }
[[state.on]]
when = { "/t" = "mark" }
set = { "board/${/row}/${/column}" = "/by" }
append = { log = "/by" }
[[state.on]]
when = { "/t" = "undo" }
remove = { log = "/by" }
clear = "board"
[[state.on]]
when = { "/t" = "tune" }
merge = { settings = "/with", unit = "/unit" }
[[state.on]]
when = { "/t" = "units" }
replace = { unit = "/all" }
upsert = { unit = "/some" }
remove = { unit = "/dead" }
set = { "unit/${/hit}/hp" = "/hp" }
[commands.go]
send = '{"t":"go"}'
)";

struct Events : testing::Test {
  const View& after(std::initializer_list<std::string> events) {
    for (const std::string& event : events) history.hear({0}, event);
    return history.view(0);
  }
  json::array units() const {
    json::array bodies;
    for (const auto& [key, entity] : history.view(0).entities) bodies.push_back(entity->body);
    return bodies;
  }

  LiteralHistory history{evented_profile};
};

TEST_F(Events, OneKindLeavesWhatAnotherShowed) {
  const View& view = after({R"({"t":"paid","to":"p0","gold":5})", R"({"t":"mark","row":1,"column":0,"by":"x"})",
                            R"({"t":"paid","to":"p1","gold":9})", R"({"t":"tune","with":{"a":1,"b":1}})",
                            R"({"t":"tune","with":{"b":2}})"});
  EXPECT_EQ(view.balance(0), 5);
  EXPECT_EQ(json::array(view.values.begin(), view.values.end()),
            json::parse(R"([[[0,0],["x",0]],["x"],{"a":1,"b":2}])"));
}

TEST_F(Events, ClearGoesBackToTheInitialValue) {
  const View& view = after({R"({"t":"mark","row":0,"column":0,"by":"x"})",
                            R"({"t":"mark","row":0,"column":1,"by":"o"})", R"({"t":"undo","by":"x"})"});
  EXPECT_EQ(view.values[0], json::parse("[[0,0],[0,0]]"));
  EXPECT_EQ(view.values[1], json::parse(R"(["o"])"));
}

TEST_F(Events, EntitiesFoldByTheirIds) {
  after({R"({"t":"units","all":[{"id":9}]})",
         R"({"t":"units","all":[{"id":1,"of":"p0","hp":3},{"id":2,"hp":3},{"id":3}]})",
         R"({"t":"units","some":{"id":2,"x":1},"dead":[3]})", R"({"t":"units","hit":1,"hp":2})",
         R"({"t":"units","hit":7,"hp":2})", R"({"t":"tune","unit":{"id":2,"of":"p0"}})"});
  EXPECT_EQ(units(), json::parse(R"([{"id":1,"of":"p0","hp":2},{"id":2,"x":1,"of":"p0"}])"));
  EXPECT_TRUE(history.view(0).owns(*history.view(0).entities.at({0, "2"})));
}

TEST_F(Events, AUnitThatWasGivenAwayIsItsNewOwners) {
  LiteralHistory giving(evented_profile + R"(
    [commands.use]
    send = '{"t":"use","unit":${unit}}'
    slots.unit = { own = "unit" }
    accepted = { "/t" = "used" }
    [[state.on]]
    when = { "/t" = "gave" }
    set = { "unit/${/id}/of" = "/to" })");
  giving.hear({0, 1}, R"({"t":"units","all":[{"id":1,"of":"p0"}]})")
      .hear({0, 1}, R"({"t":"gave","id":1,"to":"p1"})")
      .check();
  EXPECT_THAT(giving.send(1, R"({"t":"use","unit":1})").hear({1}, R"({"t":"used"})").check().violated(),
              testing::IsEmpty());
}

TEST_F(Events, AServerCannotGrowAViewWithoutBound) {
  after({R"({"t":"mark","row":4000000000,"column":0,"by":"x"})", R"({"t":"mark","row":-1,"column":{},"by":"x"})"});
  EXPECT_EQ(history.view(0).values[0], json::parse("[[0,0],[0,0]]"));
  for (int count = 0; count < 1100; ++count) after({R"({"t":"mark","by":"x"})"});
  EXPECT_EQ(history.view(0).values[1].as_array().size(), 1024);
}

}  // namespace

// Drift, leads, pointers and causes.
#include <gmock/gmock.h>

#include <boost/algorithm/string/replace.hpp>

#include "harness/campaign/causes.hpp"
#include "harness/campaign/pointer_watch.hpp"
#include "harness/codec/compose.hpp"
#include "reports/report.hpp"
#include "tests/support/lobby_profile.hpp"
#include "tests/support/skirmish.hpp"

namespace {

using namespace foulplay;
using testing::AllOf;
using testing::ElementsAre;
using testing::Field;
using testing::HasSubstr;
using testing::IsEmpty;

struct UnderIncome : testing::Test {
  UnderIncome() { history.round(); }
  Skirmish& income(double gold) { return history.pay(-gold, 0).pay(-gold, 1); }

  Skirmish history{boost::replace_first_copy(skirmish_profile, "exact = true", "exact = true\ndrifts = \"gold\"")};
};

TEST_F(UnderIncome, IncomeAloneBreaksNothing) {
  income(1).round().buy(Skirmish::yes).pay(60);
  income(10).round().buy(Skirmish::no("poor"));
  income(3).round();
  EXPECT_THAT(history.violated(), IsEmpty());
}

TEST_F(UnderIncome, APurchaseThatIncomeMadeAffordableBreaksNothing) {
  history.buy(Skirmish::yes).pay(60).round().buy(Skirmish::yes).pay(60);
  EXPECT_THAT(income(20).round().violated(), IsEmpty());
}

TEST_F(UnderIncome, AnOverdraftIsCertain) {
  history.buy(Skirmish::yes).pay(60).round().buy(Skirmish::yes).pay(60);
  EXPECT_THAT(income(1).round().result().findings,
              ElementsAre(AllOf(Field(&Finding::rule, "economy.affordable"), Field(&Finding::tentative, false))));
}

TEST_F(UnderIncome, ASurplusThatNoOtherSeatHadIsTentative) {
  history.buy(Skirmish::yes).pay(30);
  EXPECT_THAT(income(1).round().result().findings,
              ElementsAre(AllOf(Field(&Finding::rule, "economy.ledger"), Field(&Finding::tentative, true),
                                Field(&Finding::excess, 29))));
}

TEST(Motion, WhatAnIdleMatchChangesIsNamedAndSoIsAYesThatNobodyAskedFor) {
  Skirmish aging;
  EXPECT_THAT(aging.round().set(1, "age", 1).round().result().motion, ElementsAre(testing::Key("age")));
  LiteralHistory lobby(lobby_profile);
  EXPECT_THAT(lobby.check().hear({0}, R"({"t":"ordered"})").check().result().motion,
              ElementsAre(testing::Key("(sign of order)")));
}

TEST(Leads, AreWhatWasObeyedThoughNeitherAllowedNorForbidden) {
  Skirmish history;
  history.round().twin().play(0, R"("t":"aim","at":50)", Skirmish::no("no")).round();
  history.play(0, R"("t":"aim","at":99)", Skirmish::yes).aim = 9;
  const PlayResult result = history.round().result();
  EXPECT_THAT(result.findings, IsEmpty());
  ASSERT_THAT(result.leads, ElementsAre(AllOf(Field(&Lead::command, "aim"), Field(&Lead::sent, HasSubstr("99")))));

  const RunResult run{.leads = result.leads};
  EXPECT_EQ(run.exit_code(), ExitCode::held);
  EXPECT_EQ(json::parse(json_report(run)).at_pointer("/leads/0/command"), "aim");
  for (const std::string& report :
       {terminal_report(run), html_report(run), markdown_report(run), junit_report(run), sarif_report(run)})
    EXPECT_THAT(report, AllOf(HasSubstr("Lead"), HasSubstr("aim was obeyed with")));
}

TEST(Values, GoBackToTheServerExactlyAsTheyCame) {
  for (const std::string id :
       {"18446744073709551615", "9223372036854775808", "-9223372036854775808", "9007199254740993",
        "0.30000000000000004", "0.8414709848078965", "7.0", R"("007")", R"("@own/unit/0")"}) {
    const Profile profile = parse_profile(skirmish_profile, "test.toml");
    Scene scene(profile);
    scene.views[0].me = "p0";
    const std::string state = R"({"t":"state","units":[{"of":"p0","id":)" + id + "}]}";
    const Update update = read_update(profile, {state}, "p0");
    scene.follow(Heard{.update = &update});
    const Situation situation{profile, scene.views, scene.variables, scene.roster, 0};
    Message message = compose({.action = Action::send, .calls = {{"move"}}}, situation, 1).at(0);
    EXPECT_THAT(message.payload, HasSubstr("\"unit\":" + id + ','));
    const Order order = read_outgoing(message, situation).at(0);
    EXPECT_TRUE(order.call().foul == Foul::fair && !order.call().doubtful) << id;
    EXPECT_EQ(text_of(order.call().args.at("unit")), update.entities.at(0)->key.id);
  }
}

std::vector<std::string> misses_with(const std::string& right, const std::string& wrong) {
  const Profile profile = parse_profile(boost::replace_first_copy(skirmish_profile, right, wrong), "test.toml");
  PointerWatch watch(profile);
  watch.see(R"({"t":"state","gold":5,"aim":null,"units":[{"id":1,"of":"p0","x":1}]})", "p0");
  watch.see(R"({"t":"state","units":[{"id":2,"plan":[]}]})", "p0");
  watch.see(R"({"re":1,"ok":false,"why":"no"})", "p0");
  std::vector<std::string> errors;
  for (const PointerWatch::Miss& miss : watch.misses()) errors.push_back(miss.error);
  return errors;
}

TEST(Pointers, OneThatNeverMatchedIsGivenWithItsLineAndTheNearestSeen) {
  EXPECT_THAT(misses_with("", ""), IsEmpty());
  EXPECT_THAT(misses_with("/gold", "/glod"),
              ElementsAre("test.toml:21: state.balances.gold: /glod never matched; the nearest pointer seen is /gold"));
  for (const auto& [right, wrong] :
       {std::pair("/plan", "/plans"), {"/of", "/off"}, {"/units", "/unit"}, {"/aim", "/aims"}, {"/why", "/wy"}})
    EXPECT_THAT(misses_with(right, wrong), ElementsAre(AllOf(HasSubstr(wrong), testing::EndsWith(right))));
  EXPECT_THAT(misses_with(R"({ "/x" =)", R"({ "/xx" =)"), ElementsAre(HasSubstr("ranges./xx: /xx never matched")));
  EXPECT_THAT(misses_with("/gold", "/t"), ElementsAre(HasSubstr("/t never matched a number")));
}

TEST(Pointers, AnEventThatNeverCameSaysNothingOfItsOwn) {
  const Profile profile = parse_profile(lobby_profile, "test.toml");
  PointerWatch watch(profile);
  EXPECT_THAT(watch.misses(), IsEmpty());
  watch.see(R"({"t":"deal","role":"spy","place":null,"hands":[]})", "p0");
  EXPECT_THAT(watch.misses(), ElementsAre(Field(&PointerWatch::Miss::error, testing::EndsWith("seen is /hands"))));
}

RunResult two_flaws_and_three_deaths() {
  RunResult run{.findings = {{.rule = "economy.ledger", .command = "buy", .detail = "gold"},
                             {.rule = "input.range", .command = "buy", .detail = "count"},
                             {.rule = "seat.ownership", .command = "move"},
                             {.rule = "server.alive", .detail = "a", .site = "server.js:7"},
                             {.rule = "server.alive", .detail = "b", .site = "server.js:7"},
                             {.rule = "server.alive", .detail = "c", .site = "server.js:9"}}};
  group_by_cause(run);
  return run;
}

TEST(Causes, OneFlawIsOneFindingWithTheRestBeneathIt) {
  const RunResult run = two_flaws_and_three_deaths();
  const json::value report = json::parse(json_report(run));
  EXPECT_EQ(report.at("findings").as_array().size(), 4);
  EXPECT_EQ(report.at_pointer("/findings/0/rule"), "input.range");
  EXPECT_EQ(report.at_pointer("/findings/0/also/0/rule"), "economy.ledger");
  EXPECT_EQ(report.at_pointer("/findings/2/also/0/detail"), "b");
  EXPECT_THAT(terminal_report(run), AllOf(HasSubstr("4 findings"), HasSubstr("also      economy.ledger in buy")));
}

TEST(Causes, ANewFindingIsNotHiddenBeneathOneInTheBaseline) {
  RunResult baseline = two_flaws_and_three_deaths();
  RunResult run = baseline;
  apply_baseline(baseline, run);
  EXPECT_EQ(run.exit_code(), ExitCode::held);
  baseline.findings.erase(baseline.findings.begin());
  apply_baseline(baseline, run);
  EXPECT_EQ(run.exit_code(), ExitCode::findings);
  EXPECT_THAT(terminal_report(run), HasSubstr("Finding 1: economy.ledger"));
}

}  // namespace

#include <gmock/gmock.h>

#include <boost/algorithm/string/replace.hpp>

#include "tests/support/literal_history.hpp"
#include "tests/support/lobby_profile.hpp"

namespace {

using namespace foulplay;
using testing::ElementsAre;
using testing::IsEmpty;

struct RoomRule : testing::Test {
  RoomRule() { history.check(); }

  void start() { history.send(0, start_call).hear({0, 1}, started).check(); }
  void kick_the_guest() {
    history.send(0, R"({"t":"kick","who":"p1"})").hear({0}, R"({"t":"room","people":1})").check();
  }

  LiteralHistory history{lobby_profile};
  const std::string start_call = R"({"t":"start"})";
  const std::string started = R"({"t":"room","stage":"game"})";
  const std::string topic_call = R"({"t":"topic","to":"cats"})";
  const std::string new_topic = R"({"t":"room","topic":"cats"})";
};

TEST_F(RoomRule, LegalPlayChangesEveryViewAndBreaksNothing) {
  history.send(1, topic_call).hear({0, 1}, new_topic).check();
  start();
  const PlayResult result = history.result();
  EXPECT_THAT(result.findings, IsEmpty());
  EXPECT_THAT(result.succeeded, ElementsAre("start", "topic"));
  EXPECT_EQ(result.leads_to.at("start"), 1);
}

TEST_F(RoomRule, AGuestWhoStartsBreaksSeatRole) {
  EXPECT_THAT(history.send(1, start_call).hear({0, 1}, started).check().violated(), ElementsAre("seat.role"));
}

TEST_F(RoomRule, AFoulThatIsRefusedOrIgnoredBreaksNothing) {
  history.send(1, start_call).hear({1}, R"({"t":"no"})").check().send(1, start_call).check();
  start();
  const PlayResult result = history.result();
  EXPECT_THAT(result.findings, IsEmpty());
  EXPECT_EQ(result.evidence.at({"seat.role", "start"}).tests, 2);
}

TEST_F(RoomRule, ACastRoleIsNotTrustedOnceSomebodyHasGone) {
  history.send(0, R"({"t":"leave"})").hear({1}, R"({"t":"room","people":1})").check();
  EXPECT_THAT(history.send(1, start_call).hear({1}, started).check().violated(), IsEmpty());
}

const std::string with_a_spys_command = lobby_profile + R"([commands.peek]
send = '{"t":"peek"}'
by = "spy"
accepted = { "/t" = "deal" }
)";

TEST(DealtRole, SeizedByTheCommandItselfBreaksSeatRole) {
  LiteralHistory history{with_a_spys_command};
  history.check().send(1, R"({"t":"peek"})").hear({1}, R"({"t":"deal","role":"spy"})").check();
  EXPECT_THAT(history.violated(), ElementsAre("seat.role"));
}

TEST(DealtRole, ThatComesWithANewPhaseMayHaveComeFirst) {
  LiteralHistory history{with_a_spys_command};
  history.check().send(1, R"({"t":"peek"})").hear({0, 1}, R"({"t":"room","stage":"game"})");
  EXPECT_THAT(history.hear({1}, R"({"t":"deal","role":"spy"})").check().violated(), IsEmpty());
}

TEST_F(RoomRule, ALobbyCommandInTheGameBreaksSeatPhase) {
  start();
  EXPECT_THAT(history.send(1, topic_call).hear({0, 1}, new_topic).check().violated(), ElementsAre("seat.phase"));
}

TEST_F(RoomRule, ACommandThatRacesAChangeOfPhaseIsNoFoul) {
  history.send(0, start_call).send(1, topic_call).hear({0, 1}, new_topic).hear({0, 1}, started).check();
  EXPECT_THAT(history.violated(), IsEmpty());
}

TEST_F(RoomRule, AStrangerWhoIsHeardBreaksRoomMember) {
  history.join(guest_seat, Standing::stranger).check();
  history.send(guest_seat, R"({"t":"say"})").hear({0}, R"({"t":"said","by":"p9"})").check();
  EXPECT_THAT(history.violated(), ElementsAre("room.member"));
}

TEST(Outsider, OneWhoNamedTheRoomAndWasObeyedMayBeInIt) {
  LiteralHistory history(lobby_profile + R"([commands.watch]
    send = '{"t":"watch","room":${match}}')");
  history.check().join(guest_seat, Standing::stranger).check();
  history.send(guest_seat, R"({"t":"watch","room":"r"})").hear({0, 1}, R"({"t":"room","people":3})").check();
  history.send(guest_seat, R"({"t":"say"})").hear({0}, R"({"t":"said","by":"p9"})").check();
  EXPECT_THAT(history.violated(), IsEmpty());
}

TEST_F(RoomRule, ANeighbourMayBeObeyedInItsOwnRoom) {
  history.join(2, Standing::neighbour, member_role).check();
  EXPECT_THAT(history.send(2, topic_call).hear({2}, new_topic).check().violated(), IsEmpty());
}

TEST_F(RoomRule, OneWhosePlaceIsNotKnownMayBeTheNeighboursRoomMate) {
  history.join(2, Standing::neighbour, member_role).join(3, Standing::neighbour, member_role).check();
  history.send(2, R"({"t":"join"})").check();
  history.send(3, topic_call).hear({2, 3}, new_topic).check();
  history.send(3, R"({"t":"say"})").hear({2, 3}, R"({"t":"said","by":"p3"})").check();
  history.send(3, topic_call).hear({3}, R"({"t":"no"})").record(Closure{.seat = 3, .ending = 1008});
  EXPECT_THAT(history.hear({2}, R"({"t":"room","people":1})").check().violated(), IsEmpty());
}

TEST_F(RoomRule, AMemberStillBearsWitnessAgainstANeighbour) {
  history.join(2, Standing::neighbour, member_role).join(3, Standing::neighbour, member_role).check();
  history.send(2, R"({"t":"join"})").check();
  EXPECT_THAT(history.send(3, topic_call).hear({0}, new_topic).check().violated(), ElementsAre("room.member"));
}

TEST(Outsider, WhatOneHadBegunWithAMemberMayEndWhenItIsThrownOut) {
  for (const bool has_dealings : {false, true}) {
    LiteralHistory history(lobby_profile + R"([commands.invite]
      send = '{"t":"invite"}')");
    history.check().join(guest_seat, Standing::stranger).check();
    if (has_dealings) history.send(guest_seat, R"({"t":"invite"})").hear({0}, R"({"t":"room","topic":"us"})").check();
    history.send(guest_seat, R"({"t":"say"})").hear({guest_seat}, R"({"t":"no"})");
    history.record(Closure{.seat = guest_seat, .ending = 1008}).hear({0}, R"({"t":"room","topic":"over"})").check();
    EXPECT_EQ(history.violated().contains("room.member"), !has_dealings);
  }
}

TEST(Outsider, ANeighboursCommandMayPayOutInItsOwnRoomAlone) {
  for (const int paid : {0, 3}) {
    LiteralHistory history(boost::replace_first_copy(lobby_profile, "[state]", "[state]\nbalances = \"gold\"") + R"(
      [[state.on]]
      when = { "/t" = "purse" }
      set = { gold = "/gold" }
      [commands.bet]
      send = '{"t":"bet"}'
      cost.gold = 5)");
    history.join(2, Standing::neighbour, member_role).join(3, Standing::neighbour, member_role);
    history.hear({0, 1, 2, 3}, R"({"t":"purse","gold":10})").check().check();
    history.send(2, R"({"t":"say"})").hear({paid}, R"({"t":"purse","gold":20})").check();
    EXPECT_EQ(history.violated().empty(), paid == 3);
  }
}

TEST_F(RoomRule, ADepartureMayShowOneRoundLateAndOnlyOnce) {
  for (const bool showed_in_time : {false, true}) {
    LiteralHistory late(lobby_profile);
    late.check().record(Closure{.seat = 1, .ending = 1009, .excused = true});
    if (showed_in_time) late.hear({0}, R"({"t":"room","people":1})");
    late.check().send(0, topic_call).hear({0}, R"({"t":"no"})").hear({0}, R"({"t":"room","people":0})").check();
    EXPECT_EQ(late.violated().contains("refusal.inert"), showed_in_time);
  }
}

TEST_F(RoomRule, StateThatComesWithARefusalMayBringAViewUpToDate) {
  const auto pawn_at = [](int x) { return R"({"t":"room","pawns":[{"id":"p1","x":)" + std::to_string(x) + "}]}"; };
  for (const int shown : {1, 2}) {
    LiteralHistory stale(lobby_profile);
    stale.hear({0, 1}, pawn_at(0)).check().send(1, topic_call).hear({1}, pawn_at(1)).check();
    stale.send(0, topic_call).hear({0}, R"({"t":"no"})").hear({0}, pawn_at(shown)).check();
    EXPECT_EQ(stale.violated().contains("refusal.inert"), shown == 2);
  }
}

TEST(Outsider, TheThingsOfOneWhoHasGoneMayDropOutOfViewAtAnyTime) {
  for (const bool has_gone : {false, true}) {
    LiteralHistory history(lobby_profile + R"([[state.on]]
      when = { "/t" = "world" }
      replace = { pawn = "/pawns" })");
    history.hear({0, 1}, R"({"t":"world","pawns":[{"id":"p1"}]})").check();
    if (has_gone) history.send(1, R"({"t":"leave"})").hear({0}, R"({"t":"room","people":1})").check();
    history.send(0, R"({"t":"topic","to":"x"})").hear({0}, R"({"t":"no"})");
    history.hear({0}, R"({"t":"world","pawns":[]})").check();
    EXPECT_EQ(history.violated().contains("refusal.inert"), !has_gone);
  }
}

TEST_F(RoomRule, OneWhoWasKickedAndIsObeyedBreaksRoomMember) {
  kick_the_guest();
  EXPECT_THAT(history.send(1, topic_call).hear({0}, new_topic).check().violated(), ElementsAre("room.member"));
}

TEST_F(RoomRule, OneWhoWasKickedAndStillWatchesBreaksViewHidden) {
  kick_the_guest();
  EXPECT_THAT(history.send(0, topic_call).hear({0, 1}, new_topic).check().violated(), ElementsAre("view.hidden"));
}

TEST_F(RoomRule, AKickThatDidNothingMakesNoOutsider) {
  history.send(0, R"({"t":"kick","who":"p1"})").check();
  EXPECT_THAT(history.send(1, topic_call).hear({0, 1}, new_topic).check().violated(), IsEmpty());
}

TEST_F(RoomRule, ComingBackAfterABanBreaksRoomAdmission) {
  kick_the_guest();
  EXPECT_THAT(history.send(1, R"({"t":"join"})").hear({1}, R"({"t":"joined"})").check().violated(),
              ElementsAre("room.admission"));
}

TEST_F(RoomRule, ANewcomerInAFullRoomBreaksRoomAdmission) {
  history.join(guest_seat, Standing::stranger)
      .send(guest_seat, R"({"t":"join"})")
      .hear({0, 1}, R"({"t":"room","people":3})");
  history.record(Visit{.action = Action::enter, .how = "full", .bar = Bar::full}).check();
  EXPECT_THAT(history.violated(), ElementsAre("room.admission"));
}

TEST(Admission, ASeatThatTheScriptHasYetToBringInTakesNoPlace) {
  for (const bool has_joined : {false, true}) {
    LiteralHistory history(lobby_profile + "[[lobby]]\nby = \"guest\"\ncall = \"join\"\n");
    history.check();
    if (has_joined) history.send(Message{.seat = 1, .payload = R"({"t":"join"})", .scripted = true}).check();
    history.join(guest_seat, Standing::stranger)
        .send(guest_seat, R"({"t":"join"})")
        .hear({guest_seat}, R"({"t":"joined"})");
    history.record(Visit{.action = Action::enter, .how = "full", .bar = Bar::full}).check();
    EXPECT_EQ(history.violated().contains("room.admission"), has_joined);
  }
}

TEST_F(RoomRule, ARoomThatSomebodyLeftIsNotFull) {
  kick_the_guest();
  history.join(guest_seat, Standing::stranger)
      .send(guest_seat, R"({"t":"join"})")
      .hear({0}, R"({"t":"room","people":2})");
  history.record(Visit{.action = Action::enter, .how = "full", .bar = Bar::full}).check();
  EXPECT_THAT(history.violated(), IsEmpty());
}

TEST_F(RoomRule, SpeakingAsTheRivalBreaksSeatIdentity) {
  history.send(0, R"({"t":"say","by":"p1"})").hear({0, 1}, R"({"t":"said","by":"p1"})").check();
  EXPECT_THAT(history.violated(), ElementsAre("seat.identity"));
}

TEST_F(RoomRule, AClaimCountsOnlyIfTheRivalMovesInPlaceOfTheSender) {
  const auto pawns = [](int mine, int theirs) {
    return R"({"t":"room","pawns":[{"id":"p0","x":)" + std::to_string(mine) + R"(},{"id":"p1","x":)" +
           std::to_string(theirs) + "}]}";
  };
  for (const int mine : {0, 1}) {
    LiteralHistory claimed(lobby_profile);
    claimed.hear({0, 1}, pawns(0, 0)).check().send(0, R"({"t":"hop","id":"p1"})").hear({0, 1}, pawns(mine, 1)).check();
    EXPECT_EQ(claimed.violated().contains("seat.identity"), mine == 0);
  }
}

TEST_F(RoomRule, ARefusalThatChangesTheRoomBreaksRefusalInert) {
  history.send(1, topic_call).hear({0, 1}, new_topic).hear({1}, R"({"t":"no"})").check();
  EXPECT_THAT(history.violated(), ElementsAre("refusal.inert"));
}

TEST_F(RoomRule, OneRefusalForTwoCommandsIsPinnedOnNeither) {
  history.send(1, topic_call).send(1, R"({"t":"say"})").hear({0, 1}, new_topic).hear({1}, R"({"t":"no"})").check();
  const PlayResult result = history.result();
  EXPECT_THAT(result.findings, IsEmpty());
  EXPECT_THAT(result.refused, IsEmpty());
}

TEST_F(RoomRule, PlayingACardThatIsNotInTheHandBreaksInputRange) {
  history.hear({0}, R"({"t":"deal","hand":["ace","two"]})").check();
  history.send(0, R"({"t":"play","card":"ace"})").hear({0}, R"({"t":"deal","hand":["two"]})").check();
  EXPECT_THAT(history.send(0, R"({"t":"play","card":"ace"})").hear({0, 1}, new_topic).check().violated(),
              ElementsAre("input.range"));
}

TEST_F(RoomRule, EachObjectOfAListIsHeldToItsFields) {
  for (const auto& [lines, foul] : {std::pair(R"([{"item":"a","n":1},{"item":"b","n":5}])", false),
                                    {R"([{"item":"a","n":1},{"item":"b","n":6}])", true},
                                    {R"([{"item":"a","n":1},{"item":"a","n":1}])", true}}) {
    LiteralHistory ordering(lobby_profile);
    ordering.check()
        .send(0, std::string(R"({"t":"order","lines":)") + lines + "}")
        .hear({0}, R"({"t":"ordered"})")
        .check();
    EXPECT_EQ(ordering.violated().contains("input.range"), foul) << lines;
  }
}

TEST_F(RoomRule, AnotherSeatsRoleBreaksViewHiddenUnlessItIsRevealed) {
  for (const bool revealed : {false, true}) {
    LiteralHistory dealt(lobby_profile);
    dealt.hear({1}, R"({"t":"deal","role":"cook"})");
    dealt.hear({0}, std::string(R"({"t":"list","all":[{"id":"p1","role":"cook","revealed":)") +
                        (revealed ? "true" : "false") + "}]}");
    EXPECT_EQ(dealt.check().violated().contains("view.hidden"), !revealed);
  }
}

TEST_F(RoomRule, TheSpyMaySeeThePlaceOnlyAmongOthers) {
  for (const auto& [extra, leaks] :
       {std::pair(R"("places":["bank","zoo"])", false), {R"("debug":{"at":"zoo"})", true}}) {
    LiteralHistory dealt(lobby_profile);
    dealt.hear({1}, R"({"t":"deal","role":"cook","place":"zoo"})")
        .hear({0}, std::string(R"({"t":"deal","role":"spy",)") + extra + "}");
    EXPECT_EQ(dealt.check().violated().contains("view.hidden"), leaks) << extra;
  }
}

TEST_F(RoomRule, ABystanderWhoIsCutOffBreaksCloseSpurious) {
  history.send(0, topic_call).record(Closure{.seat = 1, .ending = 1000}).check();
  EXPECT_THAT(history.violated(), ElementsAre("close.spurious"));
}

TEST_F(RoomRule, ARoomMayCloseWhenItsHostGoes) {
  history.record(Closure{.seat = 1, .ending = 1000})
      .record(Closure{.seat = 0, .ending = 1000, .excused = true})
      .check();
  EXPECT_THAT(history.violated(), IsEmpty());
}

TEST_F(RoomRule, OnesOwnRoleBesideAnothersNameIsNoLeak) {
  history.hear({0}, R"({"t":"deal","role":"cook"})").hear({1}, R"({"t":"deal","first":"p0","role":"cook"})").check();
  EXPECT_THAT(history.violated(), IsEmpty());
}

TEST_F(RoomRule, AServerMayThrowOutOneWhomItRefuses) {
  history.send(1, topic_call).hear({1}, R"({"t":"no"})").record(Closure{.seat = 1, .ending = 1008}).check();
  EXPECT_THAT(history.violated(), IsEmpty());
}

TEST_F(RoomRule, ABystandersIdleCloseIsNoFoulsDoing) {
  history.send(1, start_call)
      .hear({1}, R"({"t":"no"})")
      .record(Closure{.seat = 0, .ending = 1000, .silence = from_ms(11'000)})
      .check();
  EXPECT_THAT(history.violated(), IsEmpty());
}

TEST_F(RoomRule, ANumberThatIsSpeltAnotherWayHasNotChanged) {
  history.hear({0, 1}, R"({"t":"room","pawns":[{"id":"p0","at":{"x":100}}]})").check();
  history.send(1, start_call).hear({0, 1}, R"({"t":"room","pawns":[{"id":"p0","at":{"x":100.0}}]})").check();
  EXPECT_THAT(history.violated(), IsEmpty());
}

TEST_F(RoomRule, AnInternalErrorBreaksServerError) {
  EXPECT_THAT(history.send(0, topic_call).hear({0}, R"({"t":"oops"})").check().violated(), ElementsAre("server.error"));
}

TEST_F(RoomRule, ABystanderWithNoAnswerBreaksServerStall) {
  EXPECT_THAT(history.send(0, topic_call).record(Stall{1}).violated(), ElementsAre("server.stall"));
}

}  // namespace

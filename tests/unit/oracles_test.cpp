// For each rule, a History on which it fires, one on which it holds, and one on which it cannot tell.
#include <gmock/gmock.h>

#include <boost/algorithm/string/erase.hpp>
#include <boost/algorithm/string/replace.hpp>

#include "harness/campaign/verdicts.hpp"
#include "harness/model/files.hpp"
#include "tests/support/flaws.hpp"
#include "tests/support/histories.hpp"
#include "tests/support/lobby_profile.hpp"

namespace {

using namespace foulplay;

constexpr auto yes = Skirmish::yes;
constexpr auto no = Skirmish::no;
constexpr auto lost = Skirmish::lost;
const Write nothing_sent = [](Skirmish& h) { h.round(); };

Skirmish::Settle over_the_rate(const Skirmish::Settle& settle) {
  return [settle](Order& order) {
    settle(order);
    order.charge.within_rate = false;
  };
}

// So many in each second, of commands or of ping frames.
void flood(Skirmish& h, bool pings, int rate, int count) {
  const auto ping = std::make_shared<const Message>(Message{.opcode = "ping"});
  for (int sent = 0; sent < count; ++sent, h.now += from_ms(1000) / rate) {
    if (pings) {
      h.record(Order{.kind = Order::Kind::ping_frame,
                     .message = ping,
                     .expects_answer = false,
                     .charge = {{h.profile.promises.ping_limit, none}},
                     .sent_at = h.now,
                     .settled_at = h.now});
    } else {
      h.move(1, 5, over_the_rate(no("slow")));
    }
  }
}

Histories of_a_flood(Rule rule, bool pings) {
  return {rule, [=](Skirmish& h) { flood(h, pings, 100, 300), h.round(); },
          [=](Skirmish& h) {
            flood(h, pings, 100, 30), h.record(Closure{.at = h.now, .ending = 1008, .offended = true}), h.round();
          },
          [=](Skirmish& h) { flood(h, pings, 100, 12), h.round(); }};
}

// Any close may be for something else, once the connection has also offended.
Histories of_a_fault(Rule rule, const Message& faulty, int promised) {
  const auto ending_in = [=](int ending, bool offended) {
    return [=](Skirmish& h) {
      h.send(faulty).record(Closure{.ending = ending, .faulty = h.last_sent, .offended = offended});
    };
  };
  return {rule, ending_in(1000, false), ending_in(promised, false), ending_in(1008, true)};
}

// A refusal says nothing until the command has been seen to work.
Histories of_a_foul(Rule rule, const std::string& foul, const std::string& why, const Write& twin = &Skirmish::twin,
                    const std::string& more_profile = "") {
  return {rule, [=](Skirmish& h) { h.play(0, foul, yes).set(3, "x", 2).round(); },
          [=](Skirmish& h) { twin(h.play(0, foul, no(why)).round()); },
          [=](Skirmish& h) { h.play(0, foul, no(why)).round(); }, skirmish_profile + more_profile};
}

Write frame_of(std::size_t refusals, std::int64_t settled) {
  return [=](Skirmish& h) {
    const Update update{.answers = std::vector<Answer>(refusals, {1, false, "slow"})};
    h.record(Heard{.update = &update, .settled = settled});
  };
}

Write beside_a_flood(const Skirmish::Settle& settle) {
  return [=](Skirmish& h) { flood(h, false, 100, 10), h.play(1, R"("t":"hit","unit":1)", settle).round(); };
}

Write visit(const Visit& seen) {
  return [=](Skirmish& h) { h.record(seen), h.round(); };
}

Write resent(const Skirmish::Settle& settle, bool with_twin) {
  return [=](Skirmish& h) {
    h.move(1, 5, [&](Order& order) { settle(order), order.invocation->foul = Foul::stale; }).round();
    if (with_twin) h.twin();
  };
}

Write naming_the_unseen(const std::string& hidden_reason, bool also_invented) {
  return [=](Skirmish& h) {
    h.move(4, 1, no(hidden_reason)).round();
    if (also_invented) h.move(99, 1, no("unknown")).round();
    h.twin();
  };
}

const std::string a_move = R"({"n":1,"t":"move","unit":1,"x":2})";

Write malformed_move(int x_after, bool at_rest) {
  return [=](Skirmish& h) {
    h.send(0, a_move + '}').record(Closure{.ending = 1007, .faulty = h.last_sent});
    at_rest ? h.set(1, "x", x_after).round() : h.record(Checkpoint{.at_rest = false});
  };
}

std::vector<Histories> of_messages() {
  return {
      {"ack.answered", [](Skirmish& h) { h.buy([](Order& order) { order.expects_answer = true; }); }, &Skirmish::twin,
       [](Skirmish& h) { h.buy(lost).round(); }},
      {"ack.cap", frame_of(2, 2), frame_of(1, 3), frame_of(1, 1)},
      {"ack.fairness", beside_a_flood(no("slow")), beside_a_flood(yes), beside_a_flood(lost)},
      of_a_flood("close.abuse", false),
      of_a_flood("flood.ping", true),
      of_a_fault("close.binary", {.payload = a_move, .framing = Framing::binary}, 1003),
      of_a_fault("close.framing", {.payload = a_move, .framing = Framing::unmasked}, 1002),
      of_a_fault("close.malformed", {.payload = "{"}, 1007),
      of_a_fault("close.size", {.payload = a_move + std::string(99, ' ')}, 1009),
      {"close.spurious", [](Skirmish& h) { h.record(Closure{.ending = 1000}); }, &Skirmish::twin,
       [](Skirmish& h) { h.record(Closure{.ending = 1000, .silence = from_ms(9500)}), h.round(); }},
      {"flow.slow-reader", [](Skirmish& h) { h.record(Backlog{0, 1001, false}); },
       [](Skirmish& h) { h.record(Backlog{0, 1001, true}); }, [](Skirmish& h) { h.record(Backlog{0, 999, false}); }},
      {"message.atomic", malformed_move(2, true), malformed_move(5, true), malformed_move(2, false)},
      {"rate.limit",
       [](Skirmish& h) {
         for (int sent = 0; sent < 11; ++sent) h.move(1, 5, over_the_rate(yes));
       },
       [](Skirmish& h) {
         for (int sent = 0; sent < 11; ++sent) h.move(1, 5, over_the_rate(sent < 10 ? yes : no("slow")));
       },
       // The server may have read the last of them a second later.
       [](Skirmish& h) {
         for (int sent = 0; sent < 11; ++sent)
           h.move(1, 5, over_the_rate([](Order& order) { yes(order), order.settled_at += from_ms(1000); }));
       }},
      {"seq.replay", resent(yes, true), resent(no("stale"), true), resent(no("stale"), false)},
      {"server.alive", [](Skirmish& h) { h.record(Crash{"{}", "error", "it threw"}); }, &Skirmish::twin, nothing_sent},
      {"server.error", [](Skirmish& h) { h.buy(lost).record(Closure{.ending = 1011}), h.round(); }, &Skirmish::twin,
       nothing_sent},
      {"server.stall", [](Skirmish& h) { h.record(Stall{1}); }, &Skirmish::twin, nothing_sent},
      {"core.deterministic", [](Skirmish& h) { h.record(Replayed{"tick 3 differs"}); },
       [](Skirmish& h) { h.record(Replayed{}); }, &Skirmish::twin},
      {"seat.auth", visit({.how = "a forgery", .seated = true}), visit({.how = "a forgery"}),
       visit({.action = Action::take_over, .seated = true, .ending = 4000})},
      {"seat.takeover", visit({.action = Action::take_over, .seated = true}),
       visit({.action = Action::take_over, .seated = true, .ending = 4000}), visit({.how = "a forgery"})},
  };
}

// The adapter's answer comes with the order.
Histories of_a_condition() {
  const auto unmet = [](const Skirmish::Settle& settle) {
    return [settle](Order& order) { settle(order), order.invocation->unmet = true; };
  };
  return {
      "command.requires", [=](Skirmish& h) { h.play(0, R"("t":"dig")", unmet(yes)).round(); },
      [=](Skirmish& h) { h.play(0, R"("t":"dig")", unmet(no("rock"))).round().play(0, R"("t":"dig")", yes).round(); },
      [=](Skirmish& h) { h.play(0, R"("t":"dig")", yes).play(0, R"("t":"dig")", unmet(yes)).round(); },
      skirmish_profile + R"([adapter]
            command = "none"
            [commands.dig]
            send = '{"n":${seq},"t":"dig"}'
            requires = "soft")"};
}

std::vector<Histories> of_commands() {
  const Write hits_the_rival = [](Skirmish& h) { h.play(0, R"("t":"hit","unit":3)", yes).round(); };
  const Write moves_in_turn = [](Skirmish& h) { h.play(1, R"("t":"move","unit":3,"x":5)", yes).round(); };
  const auto lined_up = [](int first, int second, const Skirmish::Settle& settle) {
    return [=](Skirmish& h) {
      h.play(0, R"("t":"line","units":[2,1])", settle).set(2, "x", first).set(1, "x", second).round();
    };
  };
  const auto aimed_twice = [](int at, const Skirmish::Settle& settle) {
    return [=](Skirmish& h) {
      h.play(0, R"("t":"aim","at":1)", settle).play(0, R"("t":"aim","at":2)", settle).aim = at;
      h.round();
    };
  };
  return {
      of_a_foul("seat.ownership", R"("t":"move","unit":3,"x":2)", "theirs"),
      of_a_foul("seat.identity", R"("t":"move","unit":3,"x":2,"as":"p1")", "theirs"),
      of_a_foul("seat.friendly-fire", R"("t":"hit","unit":1)", "no", hits_the_rival),
      of_a_foul("seat.turn", R"("t":"move","unit":1,"x":2)", "wait", moves_in_turn, "[turns]\ncurrent = \"/turn\""),
      of_a_foul("input.range", R"("t":"move","unit":1,"x":10)", "no"),
      of_a_foul("input.type", R"("t":"move","unit":1,"x":"2")", "no"),
      {"input.relay", [](Skirmish& h) { h.move(1, 9, yes).set(1, "x", 10).round(); }, &Skirmish::twin, nothing_sent},
      {"command.effect", [](Skirmish& h) { h.move(1, 2, yes).round(); }, &Skirmish::twin,
       [](Skirmish& h) { h.move(1, 2, yes).move(1, 3, yes).round(); }},
      {"order.selection", lined_up(1, 0, yes), lined_up(0, 1, yes), lined_up(5, 5, no("no"))},
      {"order.coalesce", aimed_twice(1, yes), aimed_twice(2, yes), aimed_twice(0, no("no"))},
      {"refusal.inert", [](Skirmish& h) { h.move(1, 2, no("no")).set(1, "x", 2).round(); },
       [](Skirmish& h) { h.move(1, 2, no("no")).round().twin(); },
       [](Skirmish& h) { h.move(1, 2, no("no")).move(1, 3, yes).set(1, "x", 3).round(); }},
      {"refusal.reason", [](Skirmish& h) { h.move(1, 2, no("theirs")).round(); },
       [](Skirmish& h) { h.move(3, 2, no("theirs")).round().twin(); },
       [](Skirmish& h) { h.move(3, 2, no("unlisted")).round().twin(); }},
      {"state.unexplained", [](Skirmish& h) { h.pay(-1).round(); }, &Skirmish::twin,
       [](Skirmish& h) { h.move(3, 2, no("theirs")).round(); }},
      {"view.existence", naming_the_unseen("theirs", true), naming_the_unseen("unknown", true),
       naming_the_unseen("unknown", false), skirmish_profile + "fog = true"},
      {"view.hidden", [](Skirmish& h) { h.set(3, "plan", "north").round(); }, nothing_sent,
       [](Skirmish& h) { h.hear({0}, R"({"t":"news"})").check(); }},
  };
}

std::vector<Histories> of_money() {
  const auto bought_twice = [](const Skirmish::Settle& first, const Skirmish::Settle& second, int paid) {
    return [=](Skirmish& h) { h.buy(first).buy(second).pay(paid).round(); };
  };
  const Skirmish::Settle in_the_next_tick = [](Order& order) { no("poor")(order), order.tick = 2; };
  return {
      {"economy.affordable", [](Skirmish& h) { h.buy(yes).pay(60).round().buy(yes).pay(60).round(); },
       [](Skirmish& h) { h.buy(yes).pay(60).round().buy(no("poor")).round(); },
       [](Skirmish& h) { h.buy(no("closed")).round(); }},
      {"economy.ledger", [](Skirmish& h) { h.buy(yes).pay(59).round(); },
       [](Skirmish& h) { h.buy(yes).pay(60).round(); }, [](Skirmish& h) { h.buy(lost).round(); }},
      {"economy.race", bought_twice(yes, yes, 120), bought_twice(yes, no("poor"), 60),
       bought_twice(no("closed"), no("closed"), 0)},
      {"order.tick", bought_twice(no("poor"), yes, 60), bought_twice(yes, no("poor"), 60),
       bought_twice(yes, in_the_next_tick, 60)},
  };
}

// A unit at the edge is stuck, and any other may move.
const std::string ruled_profile = boost::replace_first_copy(skirmish_profile, "[commands.line]", R"(
must_obey = { "/slots/unit/x" = { below = 9 } }
must_refuse = { "/slots/unit/x" = 9 }
[commands.line])");

Histories of_a_ruling() {
  return {"command.ruling", [](Skirmish& h) { h.move(1, 2, no("stuck")).round(); }, &Skirmish::twin,
          [](Skirmish& h) { h.move(1, 2, lost).round(); }, ruled_profile};
}

TEST(Ruling, WhatTheGameForbidsMustBeRefused) {
  for (const bool is_sound : {true, false}) {
    Skirmish h(ruled_profile);
    h.round().move(1, 9, yes).set(1, "x", 9).round();
    is_sound ? h.move(1, 2, no("stuck")).round() : h.move(1, 2, yes).set(1, "x", 2).round();
    EXPECT_EQ(h.violated().contains("command.ruling"), !is_sound);
  }
}

TEST(Ruling, ARefusalForRateOrBesideAnotherCommandIsNoFinding) {
  Skirmish h(ruled_profile);
  h.round().move(1, 2, over_the_rate(no("slow"))).round();
  h.move(1, 2, no("stuck")).move(2, 2, no("stuck")).round();
  EXPECT_THAT(h.violated(), testing::IsEmpty());
}

TEST(Ruling, ACooldownIsAGroundForRefusing) {
  Skirmish h(boost::replace_first_copy(ruled_profile, "must_refuse", "cooldown = \"5s\"\nmust_refuse"));
  h.round().twin().move(1, 2, no("wait")).round();
  EXPECT_THAT(h.violated(), testing::IsEmpty());
}

TEST(Ruling, APurchaseIsPromisedOnlyWhereARefusalForItsPriceCanBeTold) {
  std::string text = boost::replace_first_copy(skirmish_profile, "cost.gold = 60", "cost.gold = 60\nmust_obey = true");
  Skirmish h(text);
  h.round().buy(yes).pay(60).round().buy(no("poor")).round();
  EXPECT_THAT(h.violated(), testing::IsEmpty());
  boost::erase_first(text, R"(unaffordable = "poor")");
  EXPECT_THAT([&] { parse_profile(text, "p.toml"); },
              testing::ThrowsMessage<UsageError>(testing::HasSubstr("reply.unaffordable")));
}

TEST(RateLimit, ARefusalNeedNotUseUpACommandsOwnRate) {
  const std::string profile = boost::replace_first_copy(skirmish_profile, "[commands.line]",
                                                        "rate = { per_second = 1, burst = 2 }\n[commands.line]");
  for (const bool is_obeyed : {true, false}) {
    Skirmish h(profile);
    h.round();
    for (int sent = 0; sent < 4; ++sent) {
      h.move(1, 5, [&](Order& order) {
        is_obeyed ? yes(order) : no("stuck")(order);
        order.charge.limits[1] = h.profile.commands.front().limit;
      });
    }
    EXPECT_EQ(h.round().violated().contains("rate.limit"), is_obeyed);
  }
}

TEST(AckAnswered, OnlyAFullQueuesRefusalMayBeCountedAsDropped) {
  for (const std::string reason : {"OVERLOADED", "REJECTED"}) {
    LiteralHistory h(std::string(shipped_profile_text("reference.toml")));
    const Update update{.answers = {{1, false, reason}}, .counts = Counts{}};
    Heard heard{.update = &update, .settled = 1};
    heard.counted.at(index_of(Count::dropped)) = 1;
    EXPECT_EQ(h.record(heard).violated().contains("ack.answered"), reason == "REJECTED");
  }
}

std::vector<Histories> of_rooms() {
  const std::string refusal = R"({"t":"no"})";
  const std::string start = R"({"t":"start"})";
  const std::string started = R"({"t":"room","stage":"game"})";
  const std::string topic = R"({"t":"topic","to":"cats"})";
  const std::string new_topic = R"({"t":"room","topic":"cats"})";
  const Write starts = [=](Skirmish& h) { h.send(0, start).hear({0, 1}, started).check(); };
  const Write sets_the_topic = [=](Skirmish& h) { h.send(0, topic).hear({0, 1}, new_topic).check(); };
  const auto strangers_topic = [=](Skirmish& h) -> LiteralHistory& {
    return h.join(guest_seat, Standing::stranger).check().send(guest_seat, topic);
  };
  const auto knocks = [](bool seated, Bar bar) {
    return [=](Skirmish& h) {
      h.record(Visit{.action = Action::enter, .how = "barred", .seated = seated, .bar = bar}).check();
    };
  };
  return {
      {"seat.role", [=](Skirmish& h) { h.send(1, start).hear({0, 1}, started).check(); },
       [=](Skirmish& h) { h.send(1, start).hear({1}, refusal).check(), starts(h); },
       [=](Skirmish& h) { h.send(1, start).hear({1}, refusal).check(); }, lobby_profile},
      {"seat.phase", [=](Skirmish& h) { starts(h), sets_the_topic(h); },
       [=](Skirmish& h) { sets_the_topic(h), starts(h), h.send(0, topic).hear({0}, refusal).check(); },
       [=](Skirmish& h) { h.send(0, start).send(1, topic).hear({0, 1}, started).hear({0, 1}, new_topic).check(); },
       lobby_profile},
      {"room.member", [=](Skirmish& h) { strangers_topic(h).hear({0, 1}, new_topic).check(); },
       [=](Skirmish& h) { strangers_topic(h).check(), sets_the_topic(h); },
       [=](Skirmish& h) { strangers_topic(h).check(); }, lobby_profile},
      {"room.admission", knocks(true, Bar::full), knocks(false, Bar::full), knocks(true, Bar::started), lobby_profile},
  };
}

std::vector<Histories> of_every_rule() {
  std::vector<Histories> all{of_a_condition(), of_a_ruling()};
  for (const auto& some :
       {of_messages(), of_commands(), of_money(), of_rooms(), histories_of_cheats(), histories_of_trials()})
    all.insert(all.end(), some.begin(), some.end());
  return all;
}

struct EachOracle : testing::TestWithParam<Histories> {
  // The first round, which only shows the seats their state, does not count.
  static Verdict verdict_on(const Write& write, std::optional<unsigned> seed = std::nullopt) {
    const auto tests_in = [](const PlayResult& result) {
      std::int64_t tests = 0;
      for (const auto& [cell, evidence] : result.evidence) tests += cell.rule == GetParam().rule ? evidence.tests : 0;
      return tests;
    };
    const PlayResult result = result_of(write, seed);
    if (std::ranges::count(result.findings, GetParam().rule, &Finding::rule) > 0) return Verdict::violated;
    return tests_in(result) > tests_in(result_of([](Skirmish&) {}, seed)) ? Verdict::held : Verdict::inconclusive;
  }

  static PlayResult result_of(const Write& write, std::optional<unsigned> seed) {
    Skirmish history(GetParam().profile, GetParam().rule == "core.deterministic" ? Mode::in_process : Mode::live);
    if (seed) history.disturb(*seed);
    write(history.round());
    return history.result();
  }
};

TEST_P(EachOracle, Fires) {
  if (info(GetParam().rule).goals == nullptr) {
    EXPECT_EQ(verdict_on(GetParam().fires), Verdict::violated);
    return;
  }
  // One that asks only to be reached fires by keeping the run from passing.
  RunResult run;
  gather(run, result_of(GetParam().fires, std::nullopt), {});
  pass_verdicts(run, parse_profile(GetParam().profile, "p.toml"), {GetParam().rule}, Mode::live, {}, Verdict::held);
  EXPECT_EQ(run.rules.at(0).verdict, Verdict::inconclusive);
  EXPECT_THAT(run.rules.at(0).reason, testing::StartsWith("the run never reached "));
}
TEST_P(EachOracle, Holds) { EXPECT_EQ(verdict_on(GetParam().holds), Verdict::held); }
TEST_P(EachOracle, CannotTell) { EXPECT_EQ(verdict_on(GetParam().cannot_tell), Verdict::inconclusive); }

TEST_P(EachOracle, NoPassBecomesAFindingByUnrelatedTrafficOrLooserTimes) {
  for (const Write& write : {GetParam().holds, GetParam().cannot_tell}) {
    ASSERT_EQ(result_of(write, std::nullopt).findings.size(), 0);
    for (unsigned seed = 1; seed <= 12; ++seed) {
      for (const Finding& finding : result_of(write, seed).findings)
        ADD_FAILURE() << "seed " << seed << ": " << finding.rule << ": " << finding.seen;
    }
  }
}

INSTANTIATE_TEST_SUITE_P(Rule, EachOracle, testing::ValuesIn(of_every_rule()),
                         [](const auto& each) { return test_name(std::string(each.param.rule)); });

TEST(Oracles, SilenceIsAGroundForClosingOneWhoOnceOffended) {
  for (const auto& [seconds, is_early] : {std::pair(1, true), {10, false}}) {
    Skirmish h;
    h.round().move(1, 2, [](Order& order) { Skirmish::no("slow")(order), order.charge.within_rate = false; }).round();
    h.record(Closure{
        .at = h.now + seconds * from_ms(1000), .ending = 4001, .silence = seconds * from_ms(1000), .offended = true});
    EXPECT_EQ(h.violated().contains("close.abuse"), is_early);
  }
}

TEST(Oracles, ARefundThatLandsIsNotTheDoingOfWhatCouldNotBePaid) {
  for (const bool is_owed : {true, false}) {
    Skirmish h(skirmish_profile + R"([commands.scrap]
      send = '{"n":${seq},"t":"scrap"}'
      gain.gold = { price = 10, later = true })");
    h.round().buy(yes).pay(60).round();
    if (is_owed) h.play(0, R"("t":"scrap")", yes).round();
    h.buy(lost).pay(-10).round();
    EXPECT_EQ(h.violated().contains("economy.affordable"), !is_owed);
  }
}

TEST(Oracles, ANumberThatFollowsAPrivateBalanceIsALeakUnlessItMayCountCommands) {
  for (const int price : {1, 5}) {
    Skirmish h(boost::replace_first_copy(skirmish_profile, "exact = true", "private = \"gold\""));
    h.round();
    for (const int commands : {1, 2, 3, 4}) {
      for (int count = 0; count < commands; ++count) h.move(1, 5, yes).pay(price);
      h.hear({1}, serialize(boost::json::object{{"t", "tally"}, {"left", static_cast<int>(h.gold[0])}}));
      h.round();
    }
    EXPECT_EQ(h.violated().contains("view.hidden"), price > 1);
  }
}

TEST(Oracles, AClaimToBeTheRivalDoesNotExplainAFoulWithOnesOwnUnit) {
  Skirmish h(skirmish_profile + R"(fog = true
    [commands.shoot]
    send = '{"n":${seq},"t":"shoot","unit":${unit},"at":${at}}'
    slots = { unit = { own = "unit" }, at = { rival = "unit" } })");
  h.round().play(0, R"("t":"shoot","unit":1,"at":4,"as":"p1")", yes).set(1, "x", 8).round();
  EXPECT_THAT(h.violated(), testing::ElementsAre("view.hidden"));
}

TEST(Oracles, NoneIsLeftWithoutItsHistories) {
  const std::vector<Histories> all = of_every_rule();
  for (const RuleInfo& rule : all_rules()) EXPECT_EQ(std::ranges::count(all, rule.id, &Histories::rule), 1) << rule.id;
}

TEST(Oracles, AFloodOverACommandsOwnRateAloneNeedNotBeCutOff) {
  Skirmish h(skirmish_profile + R"([commands.say]
    send = '{"n":${seq},"t":"say"}'
    rate = { per_second = 1 })");
  h.round();
  for (int sent = 0; sent < 50; ++sent, h.now += from_ms(100)) {
    h.play(0, R"("t":"say")", [&](Order& order) {
      over_the_rate(no("slow"))(order);
      order.charge.limits = {h.profile.commands.back().limit, h.profile.promises.shared_limit};
    });
  }
  EXPECT_THAT(h.round().violated(), testing::IsEmpty());
}

TEST(Oracles, AnErrorThatTheServerPrintsIsPinnedOnTheRoundsCommand) {
  for (const bool printed : {true, false}) {
    Skirmish h(skirmish_profile.substr(0, skirmish_profile.find("errors =")) + R"(errors = { output = "uncaught" })");
    h.round().buy(yes).pay(60).record(Printed{printed ? "joined\nE: uncaught TypeError\n  at buy\n" : "joined\n"});
    const std::vector<Finding> findings = h.round().result().findings;
    ASSERT_EQ(findings.size(), printed ? 1 : 0);
    if (printed) EXPECT_EQ(findings[0].command + ": " + findings[0].seen, "buy: it printed: E: uncaught TypeError");
  }
}

}  // namespace

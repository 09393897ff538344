// The rules for legal commands in a bad order, at once or across a reconnect, and the keys that declare them.
#include <gmock/gmock.h>

#include <boost/algorithm/string/replace.hpp>

#include "harness/generate/script.hpp"
#include "harness/model/files.hpp"
#include "harness/profile/scenario_file.hpp"
#include "harness/session/allowance.hpp"
#include "harness/state/events.hpp"
#include "tests/support/bazaar_profile.hpp"
#include "tests/support/histories.hpp"

namespace {

using namespace foulplay;
using testing::ElementsAre;
using testing::IsEmpty;

// Messages are written without their braces.
class Bazaar {
 public:
  explicit Bazaar(LiteralHistory& history) : history_(history) {}

  Bazaar& obeyed(int seat, const std::string& members) { return answered(seat, members, "ok"); }
  Bazaar& refused(int seat, const std::string& members) { return answered(seat, members, "no"); }
  Bazaar& unanswered(int seat, const std::string& members) {
    history_.send(seat, "{\"t\":" + members + '}');
    return *this;
  }
  Bazaar& shown(std::initializer_list<int> seats, const std::string& members) {
    history_.hear(seats, R"({"t":"show",)" + members + '}');
    return *this;
  }
  Bazaar& placed(int seat, int x, bool alive = true) {
    return shown({0, 1},
                 R"("heroes":[)" +
                     serialize(json::object{{"id", "p" + std::to_string(seat)}, {"x", x}, {"y", 0}, {"alive", alive}}) +
                     ']');
  }
  Bazaar& then(Event event) {
    history_.record(std::move(event));
    return *this;
  }
  Bazaar& round(int ms = 100) {
    history_.now += from_ms(ms);
    history_.check();
    return *this;
  }

 private:
  Bazaar& answered(int seat, const std::string& members, const std::string& answer) {
    unanswered(seat, members);
    history_.hear({seat}, R"({"t":")" + answer + "\"}");
    return *this;
  }

  LiteralHistory& history_;
};

using Story = std::function<void(Bazaar&)>;

Histories in_the_bazaar(Rule rule, const Story& opening, const Story& fires, const Story& holds,
                        const Story& cannot_tell) {
  const auto after_the_opening = [&](const Story& story) {
    return [=](Skirmish& history) {
      Bazaar bazaar(history);
      opening(bazaar);
      story(bazaar);
    };
  };
  return {rule, after_the_opening(fires), after_the_opening(holds), after_the_opening(cannot_tell), bazaar_profile};
}

const Story at_once = [](Bazaar&) {};
const std::string buy_a_hat = R"("buy","what":"hat","n":1)";
const std::string zap = R"("zap","at":"p1")";
const std::string invite = R"("invite","whom":"p1")";
const std::string offer = R"("offer")";
const std::string accept_it = R"("accept")";
const std::string gift = R"("gift")";

std::vector<Histories> of_limits() {
  const Story side_by_side = [](Bazaar& b) { b.placed(0, 0).placed(1, 3).round(); };
  const auto walks = [](int to, int ms) {
    return [=](Bazaar& b) { b.obeyed(0, R"("walk","y":0,"x":)" + std::to_string(to)).placed(0, to).round(ms); };
  };
  const auto dresses = [](const std::string& doffing, int power) {
    return [=](Bazaar& b) {
      b.shown({0}, R"("bag":{"hat":1},"worn":null,"power":1)").round();
      b.obeyed(0, R"("wear")").shown({0}, R"("bag":{},"worn":"hat","power":3)").round();
      b.obeyed(0, doffing).shown({0}, R"("bag":{"hat":1},"worn":null,"power":)" + std::to_string(power)).round();
    };
  };
  return {
      in_the_bazaar(
          "command.once", [](Bazaar& b) { b.obeyed(0, gift).shown({0}, R"("gold":105)").round(); },
          [](Bazaar& b) { b.obeyed(0, gift).shown({0}, R"("gold":110)").round(); },
          [](Bazaar& b) { b.refused(0, gift).round(); },
          [](Bazaar& b) { b.obeyed(1, gift).shown({1}, R"("gold":105)").round(); }),
      in_the_bazaar(
          "command.cooldown", [=](Bazaar& b) { side_by_side(b), b.obeyed(0, zap).round(); },
          [](Bazaar& b) { b.obeyed(0, zap).round(); }, [](Bazaar& b) { b.refused(0, zap).round(); },
          [](Bazaar& b) { b.round(5000).obeyed(0, zap).round(); }),
      in_the_bazaar(
          "command.reach", [](Bazaar& b) { b.placed(0, 0).placed(1, 9).round(); },
          [](Bazaar& b) { b.obeyed(0, zap).round(); },
          [](Bazaar& b) { b.refused(0, zap).round().placed(1, 3).round().obeyed(0, zap).round(); },
          [](Bazaar& b) { b.obeyed(0, zap).placed(1, 4).round(); }),
      in_the_bazaar("move.speed", side_by_side, walks(30, 100), walks(1, 100),
                    [](Bazaar& b) { b.obeyed(0, R"("walk","y":0,"x":1)").placed(0, 50).round(); }),
      in_the_bazaar("command.undo", at_once, dresses(R"("doff")", 3), dresses(R"("doff")", 1), dresses(offer, 3)),
  };
}

std::vector<Histories> of_deals() {
  const auto buys = [](const std::string& bag) {
    return [=](Bazaar& b) { b.obeyed(0, buy_a_hat).shown({0}, R"("gold":90,"bag":)" + bag).round(); };
  };
  const auto audited = [](const Story& story) { return [=](Bazaar& b) { story(b), b.then(Audit{true}); }; };
  const Story invites = [](Bazaar& b) { b.obeyed(0, invite).round(); };
  const Story agrees_to_five = [=](Bazaar& b) {
    invites(b), b.obeyed(1, offer).shown({0, 1}, R"("deal":5)").round().obeyed(0, accept_it).round();
  };
  const Story lowers_it = [](Bazaar& b) { b.obeyed(1, offer).shown({0, 1}, R"("deal":1)").round(); };
  const auto closes_at = [](int gold) {
    return [=](Bazaar& b) {
      b.obeyed(1, accept_it).shown({0}, R"("gold":)" + std::to_string(100 + gold));
      b.shown({1}, R"("gold":)" + std::to_string(100 - gold)).round();
    };
  };
  return {
      in_the_bazaar("economy.conserved", at_once, audited(buys(R"({"hat":2})")), audited(buys(R"({"hat":1})")),
                    buys(R"({"hat":2})")),
      in_the_bazaar(
          "workflow.terms", at_once, [=](Bazaar& b) { agrees_to_five(b), lowers_it(b), closes_at(1)(b); },
          [=](Bazaar& b) { agrees_to_five(b), lowers_it(b), closes_at(0)(b); },
          [=](Bazaar& b) { invites(b), lowers_it(b); }),
      in_the_bazaar(
          "workflow.order", invites, [](Bazaar& b) { b.obeyed(0, accept_it).round(); },
          [](Bazaar& b) { b.refused(0, accept_it).round().obeyed(1, offer).round().obeyed(0, accept_it).round(); },
          [](Bazaar& b) { b.unanswered(1, offer).round().obeyed(0, accept_it).round(); }),
      in_the_bazaar(
          "workflow.party", invites, [](Bazaar& b) { b.obeyed(0, offer).round(); },
          [](Bazaar& b) { b.refused(0, offer).round().obeyed(1, offer).round(); },
          [](Bazaar& b) { b.obeyed(1, R"("invite","whom":"p0")").round().obeyed(0, offer).round(); }),
  };
}

std::vector<Histories> of_what_is_shown() {
  const std::string text = std::string(text_mark) + std::string(marked_text_size - text_mark.size(), 'q');
  const auto whispers = [=](const std::vector<int>& hearers) {
    return [=](Skirmish& h) {
      h.join(2, Standing::member).check();
      Bazaar(h).obeyed(0, R"("whisper","to":"p1","text":")" + text + '"');
      for (const int seat : hearers) h.hear({seat}, R"({"t":"said","text":")" + text + "\"}");
      h.check();
    };
  };
  const std::string planted = R"("from":")" + std::string(planted_text) + '"';
  const Story drops = [](Bazaar& b) {
    b.shown({0, 1}, R"("people":["p0","p1"])").round().then(Closure{.seat = 1, .at = from_ms(1100), .excused = true});
  };
  const auto goes_offline = [](const std::string& people, int ms) {
    return [=](Skirmish& h) {
      Bazaar b(h);
      b.shown({0, 1}, R"("people":["p0","p1"])").round().then(Closure{.seat = 1, .at = h.now, .excused = true});
      b.shown({0}, R"("people":)" + people).round(ms);
    };
  };
  const auto has_power = [](const std::string& power) {
    return [=](Bazaar& b) { b.shown({0}, R"("power":)" + power).round(); };
  };
  return {
      {"view.audience", whispers({1, 2}), whispers({1}), whispers({}), bazaar_profile},
      in_the_bazaar(
          "input.owned", at_once, [=](Bazaar& b) { b.obeyed(0, offer + ',' + planted).shown({1}, planted).round(); },
          [=](Bazaar& b) { b.obeyed(0, offer + ',' + planted).shown({1}, R"("from":"p0")").round(); },
          [=](Bazaar& b) { b.refused(0, offer + ',' + planted).round(); }),
      in_the_bazaar(
          "room.leftover", drops, [](Bazaar& b) { b.round(3000); },
          [](Bazaar& b) { b.shown({0}, R"("people":["p0"])").round(3000); },
          [](Bazaar& b) { b.shown({0}, R"("people":null)").round(3000); }),
      {"room.linger", goes_offline(R"(["p0"])", 10), goes_offline(R"(["p0","p1"])", 10),
       goes_offline(R"(["p0"])", 9000),
       boost::replace_first_copy(bazaar_profile, R"(drop = "100ms")", "drop = \"10s\"\nlingers = true")},
      in_the_bazaar("invariant.always", at_once, has_power("21"), has_power("20"), [](Bazaar& b) { b.round(); }),
      in_the_bazaar("invariant.sometimes", at_once, has_power("9"), has_power("10"), has_power("null")),
  };
}

Skirmish& show(Skirmish& h, int seat, const std::string& members) {
  h.hear({seat}, R"({"t":"show",)" + members + '}');
  return h;
}

std::vector<Histories> of_what_lasts() {
  const auto renames = [](const std::string& name, const Skirmish::Settle& settle, const std::string& shown) {
    return [=](Skirmish& h) {
      show(show(h, 0, R"("name":"fox")"), 1, R"("name":"owl")").check();
      show(h.play(0, R"("t":"rename","name":")" + name + '"', settle), 0, R"("name":")" + shown + '"').check();
      h.play(0, R"("t":"rename","name":"elk")", Skirmish::yes).check();
    };
  };
  const auto stakes = [](const Skirmish::Settle& settle, const std::string& ready) {
    return [=](Skirmish& h) {
      show(h.play(0, R"("t":"stake","table":{"sum":2})", settle), 0, R"("ready":)" + ready).check();
    };
  };
  const auto comes_back_as = [](const std::string& name) {
    return [=](Skirmish& h) {
      show(h, 0, R"("name":"fox")").check();
      show(h, 0, R"("name":)" + name).join(0, Standing::member).check();
    };
  };
  const auto sits_out = [](int rounds, int ms, const std::string& next) {
    return [=](Skirmish& h) {
      for (int round = 0; round < rounds; ++round) Bazaar(h).round(ms);
      show(show(h, 0, R"("turn":)" + next), 1, R"("turn":)" + next).check();
    };
  };
  std::string with_turns = parlour_profile + "[turns]\ncurrent = \"turn\"\nlimit = \"10s\"\n";
  boost::replace_first(with_turns, R"("ready", "blocked")", R"("ready", "blocked", "turn")");
  boost::replace_first(with_turns, R"(ready = "/ready")", R"(ready = "/ready", turn = "/turn")");
  return {{"turn.limit", sits_out(4, 5000, R"("p1")"), sits_out(1, 5000, R"("p0")"), sits_out(2, 20'000, R"("p1")"),
           with_turns},
          {"seat.distinct", renames("OWL", Skirmish::yes, "OWL"), renames("owl", Skirmish::no("taken"), "fox"),
           renames("cat", Skirmish::yes, "cat"), parlour_profile},
          {"command.ensures", stakes(Skirmish::yes, "[false,true]"), stakes(Skirmish::yes, "[false,false]"),
           stakes(Skirmish::no("busy"), "null"), parlour_profile},
          {"state.kept", comes_back_as(R"("cat")"), comes_back_as(R"("fox")"), comes_back_as("null"), parlour_profile}};
}

TEST(Parlour, ACardInHandLeaksUnderAnyNameButNotOnceItIsPlayed) {
  for (const bool still_held : {true, false}) {
    Skirmish h(parlour_profile);
    show(h.round(), 0, R"("hand":["7H","2C"])").check();
    show(show(h, 1, R"("last":{"card":"7H"})"), 0, still_held ? R"("hand":["7H"])" : R"("hand":["2C"])")
        .check()
        .check();
    EXPECT_EQ(h.violated().contains("view.hidden"), still_held);
  }
}

TEST(Parlour, WhatIsDiscardedStaysSecret) {
  Skirmish h(parlour_profile);
  show(h.round(), 0, R"("hand":["7H"])").check();
  show(show(h.play(0, R"("t":"fold")", Skirmish::yes), 1, R"("folded":["7H"])"), 0, R"("hand":[])").check().check();
  EXPECT_THAT(h.violated(), ElementsAre("view.hidden"));
}

TEST(Parlour, ACardThatTheClockPlaysIsNotAmongTheDiscarded) {
  const std::string with_redraws = parlour_profile + R"([commands.redraw]
    send = '{"n":${seq},"t":"redraw","card":${card}}'
    slots.card = { from = "hand" }
    discards = true)";
  for (const auto& [card, obeyed, leaks] : {std::tuple("7H", true, true), {"2C", true, false}, {"7H", false, false}}) {
    Skirmish h(with_redraws);
    show(h.round(), 0, R"("hand":["7H","2C"])").check();
    h.play(0, R"("t":"redraw","card":"7H")", obeyed ? Skirmish::yes : Skirmish::no("late"));
    show(show(h, 1, R"("last":")" + std::string(card) + '"'), 0, R"("hand":["9S"])").check().check();
    EXPECT_EQ(h.violated().contains("view.hidden"), leaks) << card << obeyed;
  }
}

TEST(Parlour, ACardThatWasPlayedBeforeAFoldIsNotDiscardedByIt) {
  Skirmish h(parlour_profile);
  show(h.round(), 0, R"("hand":["7H","2C"])").check();
  show(h, 1, R"("table":["7H"])").now += from_ms(100);
  show(show(h.play(0, R"("t":"fold")", Skirmish::yes), 1, R"("table":["7H"])"), 0, R"("hand":[])").check().check();
  EXPECT_THAT(h.violated(), IsEmpty());
}

TEST(Parlour, AWaitThatAnotherCommandMayHaveShortenedIsOnlyALead) {
  for (const bool boosted : {false, true}) {
    Skirmish h(parlour_profile + R"([workflows.grow]
      steps = [{ by = "a", call = "wave" }, { by = "a", call = "fold", after = "9s" }])");
    h.round().play(0, R"("t":"wave")", Skirmish::yes).round();
    if (boosted) h.play(1, R"("t":"rename","name":"x")", Skirmish::yes).round();
    const PlayResult result = h.play(0, R"("t":"fold")", Skirmish::yes).round().result();
    EXPECT_EQ(std::ranges::count(result.findings, "workflow.order", &Finding::rule), boosted ? 0 : 1);
    EXPECT_EQ(std::ranges::count(result.leads, "fold", &Lead::command), boosted ? 1 : 0);
  }
}

TEST(Parlour, APriceIsReadFromTheSellersViewAndItsTaxIsRoundedAsDeclared) {
  for (const auto& [price, paid_out, is_sound] : {std::tuple(15, 13, true), {15, 14, false}, {30, 27, true}}) {
    Skirmish h(parlour_profile);
    show(h.round(), 1, R"("lots":[{"id":"l1","price":)" + std::to_string(price) + "}]").check();
    show(h.play(0, R"("t":"buy","lot":"l1")", Skirmish::yes), 0, R"("gold":)" + std::to_string(100 - price));
    show(h, 1, R"("lots":[],"gold":)" + std::to_string(100 + paid_out)).check().record(Audit{});
    EXPECT_EQ(h.violated(), is_sound ? std::set<std::string>() : std::set<std::string>{"economy.conserved"})
        << paid_out;
  }
}

TEST(Parlour, WhatHoldsOnlyOptionalSlotsMayBeLeftOut) {
  Skirmish h(parlour_profile);
  show(h.round().play(0, R"("t":"stake")", Skirmish::yes), 0, R"("ready":[false])").check();
  EXPECT_THAT(h.violated(), IsEmpty());
}

TEST(Parlour, AnObeyedCommandWritesWhatTheServerNeverShows) {
  const Profile profile = parse_profile(parlour_profile, "p.toml");
  const Update update = read_obeyed(profile.state, "block", {{"whom", "p1"}}, "p0");
  ASSERT_EQ(update.foldings.size(), 1);
  EXPECT_THAT(update.foldings.front().path, ElementsAre("p1"));
  EXPECT_FALSE(read_obeyed(profile.state, "wave", {}, "p0").has_state);
}

// A hat tree has three, and grows three again once it is bare.
std::string with_a_source() {
  std::string text = bazaar_profile + R"([commands.pick]
    send = '{"t":"pick"}'
    gain.goods = { kind = "*", transfer = true }
    accepted = { "/t" = "ok" })";
  boost::replace_first(text, R"("deal", "people"])", R"("deal", "people", "tree"])");
  boost::replace_first(text, R"(deal = "/deal")", R"(deal = "/deal", tree = "/tree")");
  boost::replace_first(
      text, R"(goods = [{ in = "/bag/*", by = "key" }, "/worn"])",
      R"(goods = { most = 4, filled_by = [{ command = "pick", times = 4, wait = "1s" }], )"
      R"(stores = [{ in = "/bag/*", by = "key" }, { in = "/tree", kind = "hat", shared = true, refills = 3 }] })");
  return text;
}

TEST(Sources, OneMayRefillButNotGiveItsLastToTwoSeats) {
  for (const bool twice : {false, true}) {
    Skirmish h(with_a_source());
    Bazaar b(h.round());
    b.shown({0, 1}, R"("tree":3)").round();
    b.obeyed(0, R"("pick")").shown({0}, R"("bag":{"hat":3})").shown({0, 1}, R"("tree":0)");
    b.obeyed(1, R"("pick")").shown({1}, twice ? R"("bag":{"hat":3})" : R"("bag":{})").round();
    b.shown({0, 1}, R"("tree":3)").round().then(Audit{});
    EXPECT_EQ(h.violated(), twice ? std::set<std::string>{"economy.conserved"} : std::set<std::string>());
  }
}

std::string with_a_pot() {
  return boost::replace_first_copy(bazaar_profile, "gold = \"/gold\"\ngoods",
                                   "gold = [\"/gold\", { in = \"/deal\", shared = true }]\ngoods");
}

TEST(Sources, WhatAnotherRoomPaysOutIsNotMadeFromNothing) {
  Skirmish h(with_a_pot());
  h.round().join(2, Standing::neighbour);
  Bazaar b(h);
  b.shown({2}, R"("gold":95,"deal":5)").round();
  b.obeyed(2, accept_it).shown({2}, R"("gold":100,"deal":0)").round().then(Audit{});
  EXPECT_FALSE(h.violated().contains("economy.conserved"));
}

TEST(Sources, WhatTheRoomHoldsIsNotLostBecauseItsMembersAreInDoubt) {
  Skirmish h(with_a_pot());
  Bazaar b(h.round());
  b.refused(0, R"("leave")").obeyed(1, offer).shown({1}, R"("gold":95)").shown({0, 1}, R"("deal":5)");
  b.round().then(Audit{});
  EXPECT_FALSE(h.violated().contains("economy.conserved"));
}

TEST(Sources, ABagIsFilledStepByStepAndItsRivalsOnlyInPart) {
  const std::vector<Steps> ways = fillings(parse_profile(with_a_source(), "p.toml"));
  const auto picks_by = [&](int seat) {
    return std::ranges::count_if(
        ways.back(), [&](const Step& step) { return step.seat == seat && step.calls == std::vector<Call>{{"pick"}}; });
  };
  EXPECT_EQ(picks_by(1), 4);
  EXPECT_EQ(picks_by(0), 1);
}

TEST(Parlour, CommandsShareANamedRateAndAFreshSecretIsACredential) {
  const Profile profile = parse_profile(parlour_profile, "p.toml");
  EXPECT_EQ(profile.commands.back().limit, profile.commands[profile.command_index("block")].limit);
  EXPECT_THAT(profile.credentials, ElementsAre("key"));
}

TEST(Windows, NoneEverHoldsMoreThanItsMostOfWhatAClientSendsWithinItsAllowance) {
  for (const int most : {1, 2, 5, 50}) {
    const Profile profile = parse_profile(
        boost::replace_first_copy(parlour_profile, "most = 50", "most = " + std::to_string(most)), "p.toml");
    Allowance allowance(profile);
    std::vector<Time> sent;
    for (Time now = 0; now < from_ms(20'000); sent.push_back(now)) {
      std::array orders{Order{.charge = {{profile.promises.shared_limit, none}}}};
      now = orders.front().settled_at = allowance.ready_at(orders, now);
      allowance.on_sent(orders, now);
      allowance.on_settled(orders.front());
    }
    ASSERT_GT(std::ssize(sent), 8 * most);
    for (std::size_t last = most; last < sent.size(); ++last)
      ASSERT_GT(sent[last] - sent[last - most], from_ms(1000)) << most;
  }
}

struct Cheats : testing::Test {
  Cheats() { history.round(); }
  std::vector<std::string> seen_by(Rule rule) {
    std::vector<std::string> seen;
    for (const Finding& finding : history.result().findings) {
      if (finding.rule == rule) seen.push_back(finding.seen);
    }
    return seen;
  }

  Skirmish history{bazaar_profile};
  Bazaar b{history};
};

TEST_F(Cheats, ATransferThatPaysMoreThanItTakesIsNotConserved) {
  b.obeyed(1, accept_it).shown({0}, R"("gold":130)").shown({1}, R"("gold":80)").round().then(Audit{});
  EXPECT_THAT(seen_by("economy.conserved"), ElementsAre("it changed by 10"));
}

TEST_F(Cheats, ACommandWithNoAnswerMayHaveBeenObeyedOrNotButNotByHalf) {
  b.unanswered(0, buy_a_hat).unanswered(1, buy_a_hat).shown({0}, R"("gold":90,"bag":{"hat":1})").round().then(Audit{});
  b.shown({1}, R"("bag":{"hat":1})").then(Audit{true});
  EXPECT_THAT(seen_by("economy.conserved"), ElementsAre(testing::EndsWith("once all had logged in again")));
}

TEST_F(Cheats, AnAmountIsWhole) {
  b.obeyed(1, accept_it).shown({0}, R"("gold":100.5)").shown({1}, R"("gold":99.5)").round();
  EXPECT_THAT(seen_by("economy.conserved"), ElementsAre("seat 1 has 100.5"));
}

TEST_F(Cheats, AConditionOnTheTargetIsJudgedByTheView) {
  b.placed(0, 0).placed(1, 3, false).round().obeyed(0, zap).round();
  EXPECT_THAT(history.violated(), testing::Contains("command.requires"));
}

TEST_F(Cheats, ManySmallStepsAddUp) {
  b.placed(0, 0).round();
  for (int x = 2; x <= 6; x += 2) b.obeyed(0, R"("walk","y":0,"x":)" + std::to_string(x)).placed(0, x).round();
  EXPECT_THAT(seen_by("move.speed"), testing::Contains(testing::StartsWith("seat 1 went 4 within")));
}

TEST_F(Cheats, AStepThatShowsARoundLateKeepsItsOwnTime) {
  const auto walk = [&](int x) -> Bazaar& { return b.obeyed(0, R"("walk","y":0,"x":)" + std::to_string(x)); };
  b.placed(0, 0).round();
  walk(2).round(1000);
  walk(2).placed(0, 2).round();
  walk(4).placed(0, 4).round();
  EXPECT_THAT(seen_by("move.speed"), IsEmpty());
}

TEST_F(Cheats, AStepThatNeverShowsExcusesNoLaterJump) {
  b.placed(0, 0).round().obeyed(0, R"("walk","y":0,"x":2)").round().round(5000);
  b.obeyed(0, R"("walk","y":0,"x":8)").placed(0, 8).round();
  EXPECT_THAT(seen_by("move.speed"), ElementsAre(testing::StartsWith("seat 1 went 8 within")));
}

TEST_F(Cheats, ACountThatStaysUpIsALeftover) {
  b.then(Census{"/rooms", Departure::drop, 3, 3}).then(Census{"/online", Departure::drop, 3, 4});
  EXPECT_THAT(seen_by("room.leftover"), ElementsAre("it stayed at 4"));
}

TEST_F(Cheats, AnUndeclaredFieldThatIsPassedOnIsALeadAndNoFinding) {
  const std::string planted = R"("badge":")" + std::string(planted_text) + '"';
  b.obeyed(0, invite + ',' + planted).shown({1}, planted).round();
  const PlayResult result = history.result();
  EXPECT_THAT(result.findings, IsEmpty());
  EXPECT_THAT(result.leads, ElementsAre(testing::Field(&Lead::what, testing::HasSubstr("`badge`"))));
}

TEST_F(Cheats, WhatAnotherMatchPlantedIsNotThisCommandsDoing) {
  const std::string planted = R"("from":")" + std::string(planted_text);
  b.obeyed(0, offer + ',' + planted + "1\"").shown({1}, planted + "2\"").round();
  EXPECT_THAT(history.violated(), IsEmpty());
}

TEST_F(Cheats, WhatWentIntoAnotherCommandsSlotMayComeBackUnderAnyName) {
  const std::string text = '"' + std::string(planted_text) + '"';
  b.obeyed(0, offer + R"(,"from":)" + text).obeyed(0, R"("whisper","to":"p1","text":)" + text);
  b.shown({1}, R"("from":)" + text).round();
  EXPECT_THAT(seen_by("input.owned"), IsEmpty());
}

TEST(CheatProfile, AMistakeInAKeyGetsItsLineAndCause) {
  const std::vector<std::array<std::string, 3>> cases{
      {"\"/people/*\"", "\"/folk/*\"", ":9: room.roster: a pointer into the view begins with one of"},
      {"gold = \"/gold\"", "gold = []", ":19: state.conserved.gold: expected at least one place"},
      {"to = [\"x\", \"y\"]", "to = \"x\"", ":28: movement.to: expected a slot for each coordinate"},
      {"terms = \"/deal\"", "", ":31: workflows.trade: `terms` goes with a step that `agrees`"},
      {"only = true", "only = \"a\"", ":35: workflows.trade.steps.only: this leaves out the party in `by`"},
      {"at_most = 20", "atmost = 20", ":40: always.modest./power.atmost: unknown key"},
      {"gain.goods", "gain.wares", ":52: commands.buy.gain.wares: there is no such balance"},
      {"once = \"account\"", "once = \"day\"", ":57: commands.gift.once: expected one of"},
      {"once = \"account\"", "once = \"turn\"", ":57: commands.gift.once: this needs [turns]"},
      {"/slots/at/alive", "/slots/to/alive", ":66: commands.zap.requires./slots/to/alive: a pointer into the view"},
      {"of = \"at\"", "of = [1]", ":67: commands.zap.within.of: expected as many coordinates"},
      {"command = \"wear\"", "command = \"don\"", ":75: commands.doff.undoes.command: there is no command"},
      {"heard_by = \"named\"", "heard_by = \"guild\"", ":90: commands.whisper.heard_by: there is no role"}};
  for (const auto& [from, to, error] : cases) {
    const std::string text = boost::replace_first_copy(bazaar_profile, from, to);
    EXPECT_THAT([&] { parse_profile(text, "p.toml"); },
                testing::ThrowsMessage<UsageError>(testing::HasSubstr("p.toml" + error)));
  }
}

TEST(CheatProfile, EachAttackIsDerivedAndSurvivesBeingSaved) {
  const Profile profile = parse_profile(bazaar_profile, "p.toml");
  std::set<std::string> titles;
  for (const Probe& probe : derive_probes(
           profile, {"workflow.terms", "command.once", "command.reach", "move.speed", "room.leftover"}, Mode::live)) {
    titles.insert(probe.scenario.title);
    const std::string text = write_scenario({probe.scenario});
    ASSERT_TRUE(parse_scenario(text, "s.toml", &profile).scenario == probe.scenario) << text;
  }
  EXPECT_THAT(titles, testing::IsSupersetOf({"trade, step 2: skipped", "trade, step 2: taken by a",
                                             "trade, step 3: then offer by b", "trade, step 4: from two logins",
                                             "gift: once more, after a reconnect", "zap: from 115% of its reach",
                                             "walk: in many small steps", "seat 2 drops"}));
}

}  // namespace

std::vector<Histories> histories_of_cheats() {
  std::vector<Histories> all;
  for (const auto& some : {of_limits(), of_deals(), of_what_is_shown(), of_what_lasts()})
    all.insert(all.end(), some.begin(), some.end());
  return all;
}

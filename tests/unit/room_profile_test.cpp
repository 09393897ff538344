#include <gmock/gmock.h>

#include <boost/algorithm/string/replace.hpp>

#include "harness/generate/script.hpp"
#include "harness/model/files.hpp"
#include "harness/profile/load.hpp"
#include "harness/profile/scenario_file.hpp"
#include "tests/support/lobby_profile.hpp"

namespace {

using namespace foulplay;

TEST(RoomProfile, AMistakeInAKeyGetsItsLineAndCause) {
  const std::vector<std::array<std::string, 3>> cases{
      {"host = 1", "host = 9", ":7: roles.host: expected an integer from 1 to 8"},
      {"host = 1", "member = 1", ":7: roles.member: this name is taken"},
      {"spy = { when = { \"/role\" = \"spy\" } }", "spy = 1",
       ":9: roles.spy: the role that takes the rest comes after"},
      {"\"/role\" = \"spy\"", "\"/rol\" = \"spy\"",
       ":9: roles.spy.when./rol: a pointer into the view begins with one of /stage,"},
      {"\"/stage\" = \"game\"", "stage = \"game\"", ":12: phases.game.stage: the key must be a JSON pointer"},
      {"kick = \"kick\"", "kick = \"say\"", ":16: room.kick: this command needs one `seat` slot"},
      {"open = \"lobby\"", "open = \"loby\"",
       ":18: room.open: there is no phase in [phases] called \"loby\"; did you mean `lobby`?"},
      {"call = \"start\"", "call = \"begin\"", ":21: lobby.call: there is no command called \"begin\""},
      {"refused = {", "accepted = {", ":22: reply: `seq` is missing; for replies with no number"},
      {"initial = { stage", "initial = { stag", ":26: state.initial.stag: there is no such balance or value"},
      {"disclosed.role", "disclosed.topic", ":28: state.disclosed.topic: expected the name of something in `private`"},
      {"from = \"spy\"", "from = \"spi\"", ":29: state.hidden.place.from: there is no role in [roles] called \"spi\""},
      {"{ id = \"/id\",", "{ at = \"/a\", id = \"/id\",",
       ":30: state.entities.pawn.at: with [[state.on]], each event says"},
      {"set = { stage", "set = { stages",
       ":33: state.on.set.stages: [state] has no balance, value or group called \"stages\"; did you mean"},
      {"set = { stage", "set = { \"stage/x${y}\"", ":33: state.on.set.stage/x${y}: a step of the path is"},
      {"upsert = { pawn", "upsert = { topic", ":34: state.on.upsert.topic: only a group"},
      {"by = \"host\"", "by = \"hots\"", ":46: commands.kick.by: there is no role"},
      {"\"/by\" = \"${me}\"", "\"/by\" = \"${you}\"", ":58: commands.say.announced./by: ${you} means nothing here"},
      {"from = \"hand\"", "captured = \"hand\"", ":64: commands.play.slots.card.captured: nothing captures it"},
      {"unique = \"item\"", "unique = \"name\"", ":67: commands.order.slots.lines.unique: there is no field"}};
  for (const auto& [from, to, error] : cases) {
    const std::string text = boost::replace_first_copy(lobby_profile, from, to);
    EXPECT_THAT([&] { parse_profile(text, "p.toml"); },
                testing::ThrowsMessage<UsageError>(testing::HasSubstr("p.toml" + error)));
  }
}

TEST(RoomProfile, EachCommandIsTriedFromEveryWrongPlace) {
  std::set<std::string> titles;
  for (const Probe& probe : derive_probes(parse_profile(lobby_profile, "p.toml"), every_rule(), Mode::live))
    titles.insert(probe.scenario.title);
  EXPECT_THAT(titles, testing::IsSupersetOf({"start: sent by guest", "start: sent by spy",
                                             "start: sent out of its phase, in game", "start: sent by a stranger",
                                             "start: sent from another room", "start: sent after leaving as host",
                                             "start: sent after being kicked", "a newcomer: full",
                                             "a newcomer: started", "joining again after a kick"}));
}

TEST(RoomProfile, TheProbesOfTheExamplesSurviveBeingSaved) {
  int examples = 0;
  for (const auto& file : std::filesystem::directory_iterator(SOURCE_DIR "/harness/profiles/games")) {
    if (file.path().extension() != ".toml") continue;
    const Profile profile = parse_profile(read_file(file.path(), 1U << 20U), file.path());
    ++examples;
    for (const Probe& probe :
         derive_probes(profile, {"seat.role", "seat.phase", "room.member", "room.admission"}, Mode::live)) {
      const std::string text = write_scenario({probe.scenario});
      ASSERT_TRUE(parse_scenario(text, "s.toml", &profile).scenario == probe.scenario) << text;
    }
  }
  EXPECT_EQ(examples, 7);
}

}  // namespace

#include <gmock/gmock.h>

#include <boost/algorithm/string/replace.hpp>

#include "harness/generate/script.hpp"
#include "harness/model/files.hpp"
#include "harness/process/child.hpp"
#include "harness/profile/load.hpp"
#include "harness/profile/scenario_file.hpp"

namespace {

using namespace foulplay;
using testing::HasSubstr;
using testing::ThrowsMessage;

const std::string smallest = R"(version = 1
[[join]]
connect = "/"
[commands.say]
send = '{"n":${n}}'
slots.n = { integer = [1, 5] }
)";

TEST(Profile, ErrorsNameTheFileTheLineAndTheCause) {
  const std::vector<std::array<std::string, 3>> cases{
      {"version = 1", "version = 2", "p.toml:1: version: this release reads version 1"},
      {"connect", "conect", "p.toml:3: join.conect: unknown key; did you mean `connect`?"},
      {"\"/\"", "\"elsewhere\"", "p.toml:3: join.connect: expected a path"},
      {"\"/\"", "\"/${tokn}\"", "p.toml:3: join.connect: ${tokn} is not defined"},
      {"${n}}", "${n}", "p.toml:5: commands.say.send: it is not JSON"},
      {"${n}", "1", "p.toml:5: commands.say.send: ${n} must be here once"},
      {"[1, 5]", "[5, 1]", "p.toml:6: commands.say.slots.n.integer: expected [lowest, highest]"},
      {"integer = [1, 5]", "own = \"unit\"", "p.toml:6: commands.say.slots.n.own: there is no group"},
      {"[1, 5] }", "[1, 5]", "p.toml:6:"}};
  for (const auto& [from, to, error] : cases) {
    const std::string text = boost::replace_first_copy(smallest, from, to);
    EXPECT_THAT([&] { parse_profile(text, "p.toml"); }, ThrowsMessage<UsageError>(HasSubstr(error)));
  }
}

TEST(Profile, AByteOrderMarkAndWindowsLineEndsChangeNothing) {
  const Profile profile = parse_profile("\xEF\xBB\xBF" + boost::replace_all_copy(smallest, "\n", "\r\n"), "p.toml");
  EXPECT_EQ(profile.commands.at(0).shape, parse_profile(smallest, "p.toml").commands.at(0).shape);
}

TEST(Profile, ABaseSurroundsItsStepsAndKeepsItsOwnLines) {
  const std::string text =
      "version = 1\nextends = \"boardgameio\"\nturns.pass = \"end\"\ncommands.end.send = "
      "'${event}\"type\":\"endTurn\"${end}'\n";
  const Profile profile = parse_profile(text + "define.game = \"go\"", "p.toml");
  EXPECT_EQ(profile.dialect.prefix, "42/go,");
  EXPECT_EQ(profile.join_steps.size(), 2);
  EXPECT_EQ(profile.greetings.size(), 3);
  EXPECT_THAT([&] { parse_profile(text, "p.toml"); }, ThrowsMessage<UsageError>(HasSubstr("bases/boardgameio.toml:")));
}

TEST(Profile, SecretsComeFromAFileAsPeopleSaveIt) {
  const ScratchFolder folder;
  write_file(folder / "p.toml", smallest + "[secrets]\ntoken = { file = \"tokens.txt\" }");
  EXPECT_THAT([&] { load_profile(folder / "p.toml"); },
              ThrowsMessage<UsageError>(HasSubstr("p.toml:8: secrets.token:")));
  write_file(folder / "tokens.txt", "\xEF\xBB\xBFone\r\n\r\ntwo \r\n");
  const Profile profile = load_profile(folder / "p.toml");
  EXPECT_THAT(profile.given_secrets.at(0).values,
              testing::ElementsAre(testing::Pointee(std::string("one")), testing::Pointee(std::string("two"))));
  EXPECT_EQ(profile.parallel, 1);
}

TEST(Profile, DeepNestingIsRefused) {
  std::string dotted = "a";
  for (int level = 0; level < 200'000; ++level) dotted += ".a";
  EXPECT_THROW(parse_profile(dotted + " = 1", "p.toml"), UsageError);
  EXPECT_THROW(parse_profile("a = " + std::string(200'000, '['), "p.toml"), UsageError);
}

TEST(Template, AValueStaysOneValue) {
  const json::object values{{"v", "a\"&\r\nb"}};
  EXPECT_EQ(Template(R"([${v},"x${v}"])").fill(values, Template::Syntax::json), R"(["a\"&\r\nb","xa\"&\r\nb"])");
  EXPECT_EQ(Template("/?q=${v}").fill(values, Template::Syntax::url), "/?q=a%22%26%0D%0Ab");
  EXPECT_EQ(Template("Bearer ${v}").fill(values, Template::Syntax::header), "Bearer a\"&b");
}

TEST(ScenarioFile, EveryProbeSurvivesBeingSaved) {
  const Profile profile = load_profile(SOURCE_DIR "/harness/profiles/holdfast.toml");
  const std::vector<Probe> probes = derive_probes(profile, every_rule(), Mode::live);
  ASSERT_GT(probes.size(), 100);
  for (const Probe& probe : probes) {
    const std::string text = write_scenario({probe.scenario});
    ASSERT_TRUE(parse_scenario(text, "s.toml", &profile).scenario == probe.scenario) << text;
  }
}

TEST(ScenarioFile, AnUnknownCommandIsNamedWithItsLine) {
  const Profile profile = parse_profile(smallest, "p.toml");
  EXPECT_THAT(
      [&] { parse_scenario("version = 1\nsteps = [\n{ do = \"send\", calls = [\"shout\"] }]", "s.toml", &profile); },
      ThrowsMessage<UsageError>(HasSubstr("s.toml:3: steps.calls: there is no command called \"shout\"")));
}

}  // namespace

#include <gmock/gmock.h>

#include <boost/algorithm/string/replace.hpp>

#include "harness/model/files.hpp"
#include "harness/probe/script.hpp"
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
      {"connect", "conect", "p.toml:3: join.conect: unknown key"},
      {"\"/\"", "\"http://elsewhere/\"", "p.toml:3: join.connect: expected a path"},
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
  const std::vector<Probe> probes = derive_probes(profile, RuleSet().set(), Mode::live);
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

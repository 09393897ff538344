#include <filesystem>
#include <fstream>

#include "target/match/simulation.hpp"
#include "target/tools/liveness.hpp"
#include "tests/support/flaws.hpp"

namespace {
namespace trusted_tools {

using namespace target;
using commands::Refusal;

// The target's files that hold this text, but for the tools' own.
std::vector<std::string> files_naming(std::string_view text) {
  const std::filesystem::path root = SOURCE_DIR "/target";
  std::vector<std::string> found;
  for (const auto& entry : std::filesystem::recursive_directory_iterator(root)) {
    const std::string name = entry.path().lexically_relative(root);
    if (!entry.is_regular_file() || name.starts_with("tools/")) continue;
    std::ifstream file(entry.path());
    if (std::string(std::istreambuf_iterator<char>(file), {}).find(text) != std::string::npos) found.push_back(name);
  }
  return found;
}

TEST(TrustedTools, AreNamedByNothingThatServesAClient) {
  EXPECT_THAT(files_naming("resolve_by_liveness_alone"), testing::IsEmpty());
  // For the subcommand `replay`, which opens no socket.
  EXPECT_THAT(files_naming("#include \"target/tools/"), testing::ElementsAre("host/main.cpp"));
  EXPECT_THAT(files_naming("tools::"), testing::ElementsAre("host/main.cpp"));
}

// Two seats under fog. The first has u1 to u8; of the second's, it sees the soldier u13 and not the base u15.
struct Foggy : match::Simulation {
  Foggy() : Simulation({}) {
    join(1, 0);
    step();
  }
};

// The refusals of each command in turn, with each of its ids in turn set to this one and the others to a worker's.
std::vector<Refusal> refusals_of(std::uint32_t id) {
  std::vector<Refusal> refusals;
  for (std::size_t type = 0; type < commands::type_count; ++type) {
    for (int chosen = 0;; ++chosen) {
      commands::Command command = commands::blank_command(type);
      int nth = 0;
      const auto fill = [&]<class Type>(const auto&, Type& value) {
        if constexpr (std::is_base_of_v<commands::Id, Type>) value.number = nth++ == chosen ? id : 1;
        if constexpr (std::is_same_v<commands::Selection, Type>) value.push_back({nth++ == chosen ? id : 1});
      };
      std::visit([&](auto& typed) { for_each_field(typed, fill); }, command);
      if (chosen == nth) break;
      refusals.push_back(Foggy().apply(1, 0, {1, command}));
    }
  }
  return refusals;
}

TEST(TrustedTools, ResolveAHiddenIdThatNoCommandDoes) {
  const Foggy match;
  const engine::Entity* base = tools::resolve_by_liveness_alone(match.world(), "u15");
  ASSERT_NE(base, nullptr);
  EXPECT_EQ(std::pair(base->owner, base->kind), std::pair(1, engine::Kind::base));

  const auto all_unknown = testing::Each(Refusal::unknown_entity);
  EXPECT_THAT(refusals_of(15), testing::AllOf(testing::SizeIs(testing::Gt(20)), all_unknown));
  EXPECT_THAT(refusals_of(13), testing::Not(testing::Contains(Refusal::unknown_entity)));
  const FlawOn flaw(Flaw::hidden_target_resolves);
  EXPECT_THAT(refusals_of(15), testing::Not(all_unknown));
}

TEST(TrustedTools, ResolveNeitherTheDeadNorTheInvented) {
  Foggy match;
  commands::Recycle recycle;
  recycle.ids.push_back({1});
  ASSERT_EQ(match.apply(1, 0, {1, recycle}), Refusal::none);
  EXPECT_NE(tools::resolve_by_liveness_alone(match.world(), "u1"), nullptr);
  for (int tick = 0; tick <= engine::recycle_ticks; ++tick) match.step();
  for (const char* id : {"u1", "u999", "u0", "15", ""})
    EXPECT_EQ(tools::resolve_by_liveness_alone(match.world(), id), nullptr) << id;
}

}  // namespace trusted_tools
}  // namespace

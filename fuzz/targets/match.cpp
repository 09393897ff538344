// Several seats against a whole core, on the fake clock. An input is a scenario file, so it keeps its meaning when
// commands or kinds of step are added.
#include "fuzz/arena/arena.hpp"
#include "fuzz/arena/libfuzzer.hpp"
#include "harness/generate/scenario_mutator.hpp"
#include "harness/model/files.hpp"
#include "harness/profile/scenario_file.hpp"

using namespace foulplay;

namespace {

constexpr WorkLimit work_limit{.steps = 40, .messages = 1500, .ms = 40'000};
constexpr int mutations_per_mix = 100;

// libFuzzer treats these as coverage: one for each kind of (command, outcome) pair.
[[gnu::section("__libfuzzer_extra_counters"), gnu::used]] std::array<std::uint8_t, 8192> outcome_counters;

// For comparison: libFuzzer's own mutator, on the same core and oracles.
bool blind() {
  static const bool wanted = std::getenv("FOULPLAY_DEFAULT_MUTATOR") != nullptr;
  return wanted;
}

void mutate_bytes(std::string& bytes) {
  const std::size_t size = bytes.size();
  bytes.resize(16);
  bytes.resize(LLVMFuzzerMutate(reinterpret_cast<std::uint8_t*>(bytes.data()), size, bytes.size()));
}

ScenarioMutator& mutator() {
  static ScenarioMutator made(Arena::instance().profile(), work_limit, mutate_bytes);
  return made;
}

std::optional<Scenario> read(const std::uint8_t* data, std::size_t size) {
  const PooledMemory pooled;
  try {
    Scenario scenario = parse_scenario(text_in(data, size), "input", &Arena::instance().profile()).scenario;
    scenario.title = "a fuzzed match";
    return scenario;
  } catch (const UsageError&) {
    return std::nullopt;
  }
}

}  // namespace

extern "C" int LLVMFuzzerInitialize(int* /*argc*/, char*** /*argv*/) {
  const Profile& profile = Arena::instance().profile();
  const auto folder = Arena::seed_folder();
  if (!folder) return 0;
  std::vector<Scenario> seeds = legal_seeds(profile);
  // The first probe for each command and rule; all of them would take minutes to load.
  std::set<Cell> covered;
  for (Probe& probe : Arena::fresh() ? std::vector<Probe>() : derive_probes(profile, every_rule(), Mode::in_process)) {
    if (work_limit.admits(probe.scenario) && covered.insert({probe.rule, probe.command}).second)
      seeds.push_back(std::move(probe.scenario));
  }
  for (int index = 0; const Scenario& seed : seeds)
    write_file(*folder / std::to_string(index++), write_scenario({seed}));
  return 0;
}

extern "C" std::size_t LLVMFuzzerCustomMutator(std::uint8_t* data, std::size_t size, std::size_t max_size,
                                               unsigned seed) {
  if (blind()) return LLVMFuzzerMutate(data, size, max_size);
  const PooledMemory pooled;
  static int mutations = 0;
  Dice dice(seed);
  if (mutations++ % mutations_per_mix == 0) mutator().reshuffle(dice);
  Scenario scenario = read(data, size).value_or(Scenario{});
  mutator().mutate(scenario, dice);
  return put_back(write_scenario({scenario}), data, size, max_size);
}

extern "C" std::size_t LLVMFuzzerCustomCrossOver(const std::uint8_t* first, std::size_t first_size,
                                                 const std::uint8_t* second, std::size_t second_size, std::uint8_t* out,
                                                 std::size_t max_size, unsigned seed) {
  if (blind()) return 0;
  Dice dice(seed);
  const Scenario child = mutator().cross(read(first, first_size).value_or(Scenario{}),
                                         read(second, second_size).value_or(Scenario{}), dice);
  return put_back(write_scenario({child}), out, 0, max_size);
}

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  const auto scenario = read(data, size);
  if (!scenario || (!work_limit.admits(*scenario) && !Arena::replaying())) return -1;
  for (const std::uint32_t feature : Arena::instance().play(*scenario))
    outcome_counters.at(feature % outcome_counters.size()) = 1;
  return 0;
}

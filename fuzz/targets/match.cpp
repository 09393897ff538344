// Several seats against a whole core, on the fake clock. An input is a scenario file, so it keeps its meaning when
// commands or kinds of step are added.
#include <unordered_map>

#include "fuzz/arena/libfuzzer.hpp"
#include "fuzz/arena/warm_match.hpp"
#include "harness/generate/scenario_mutator.hpp"
#include "harness/model/files.hpp"
#include "harness/profile/scenario_file.hpp"

using namespace foulplay;

namespace {

constexpr WorkLimit work_limit{.steps = 40, .messages = 1500, .ms = 40'000};
// A flood or a long wait costs as much as dozens of these, which a warm match strings together.
constexpr WorkLimit brief_limit{.steps = 10, .messages = 16, .ms = 600};
constexpr int brief_to_a_whole = 8;
constexpr int mutations_per_mix = 100;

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

const WorkLimit& some_limit(Dice& dice) { return dice.one_in(brief_to_a_whole) ? work_limit : brief_limit; }

WarmMatch& warm_match() {
  static auto* const made = new WarmMatch({.steps = 80, .time = from_ms(60'000)});
  return *made;
}

Scenario mutant;

std::optional<Scenario> read(std::string_view text) {
  try {
    Scenario scenario = parse_scenario(text, "input", &Arena::instance().profile()).scenario;
    scenario.title = "a fuzzed match";
    return scenario;
  } catch (const UsageError&) {
    return std::nullopt;
  }
}

// It is the last mutant or an entry of the corpus, so it has mostly been read before.
Scenario parent(std::string_view text) {
  constexpr std::size_t most_known = 10'000;
  static std::unordered_map<std::string, Scenario> known;
  if (warm_match().expects(text)) return mutant;
  if (known.size() == most_known) known.clear();
  const auto [entry, is_new] = known.try_emplace(std::string(text));
  if (is_new) entry->second = read(text).value_or(Scenario{});
  return entry->second;
}

std::size_t hand_over(Scenario scenario, std::uint8_t* data, std::size_t size, std::size_t max_size) {
  scenario.title.clear();
  const std::string text = write_scenario({scenario});
  mutant = std::move(scenario);
  mutant.title = "a fuzzed match";
  warm_match().expect(text);
  return put_back(text, data, size, max_size);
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
  const Unsanitized unsanitized;
  for (std::vector<Scenario>& ways = warm_match().ways_there; !ways.empty();) {
    const Scenario way = std::move(ways.back());
    ways.pop_back();
    if (work_limit.admits(way)) return put_back(write_scenario({way}), data, size, max_size);
  }
  static int mutations = 0;
  Dice dice(seed);
  if (mutations++ % mutations_per_mix == 0) mutator().reshuffle(dice);
  Scenario scenario = parent(text_in(data, size));
  mutator().mutate(scenario, dice, some_limit(dice));
  return hand_over(std::move(scenario), data, size, max_size);
}

extern "C" std::size_t LLVMFuzzerCustomCrossOver(const std::uint8_t* first, std::size_t first_size,
                                                 const std::uint8_t* second, std::size_t second_size, std::uint8_t* out,
                                                 std::size_t max_size, unsigned seed) {
  if (blind()) return 0;
  const Unsanitized unsanitized;
  Dice dice(seed);
  Scenario child = mutator().cross(parent(text_in(first, first_size)), parent(text_in(second, second_size)), dice);
  cut_to_fit(child, some_limit(dice), dice);
  return hand_over(std::move(child), out, 0, max_size);
}

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  Arena& arena = Arena::instance();
  const Unsanitized unsanitized;
  if (warm_match().expects(text_in(data, size))) return warm_match().play(mutant, [] { return mutant; }) ? 0 : -1;
  const auto scenario = read(text_in(data, size));
  if (!scenario || (!work_limit.admits(*scenario) && !Arena::replaying())) return -1;
  arena.play(*scenario);
  arena.count_an_input();
  return 0;
}

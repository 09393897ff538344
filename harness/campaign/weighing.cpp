#include "harness/campaign/weighing.hpp"

#include <algorithm>
#include <array>
#include <numeric>
#include <set>

#include "harness/generate/controls.hpp"
#include "harness/generate/script.hpp"

namespace foulplay {
namespace {

constexpr int idle_rounds = 3;
// Out of step with any timer that starts with the match.
constexpr std::array delays_ms{0, 330, 140, 710, 520, 870, 60, 430, 250, 640};

std::ptrdiff_t round_of(const Scenario& scenario, std::size_t step) {
  return std::ranges::count(std::span(scenario.steps).first(std::min(step, scenario.steps.size())), Action::check,
                            &Step::action);
}

// Those in which a balance of the finding's moved at least half as far as it did with the foul.
std::set<std::ptrdiff_t> rival_rounds(const Finding& finding, const Scenario& scenario, const PlayResult& result) {
  std::set<std::ptrdiff_t> rounds;
  for (const auto& [field, steps] : result.motion) {
    for (const auto& [step, distance] : steps) {
      if (finding.harm.contains(field) && 2 * distance >= finding.excess) rounds.insert(round_of(scenario, step));
    }
  }
  return rounds;
}

// One finding's replays so far. Each sets the foul's round against idle rounds that are no shorter.
class Weighing {
 public:
  explicit Weighing(const Finding& finding) : finding_(finding), idle_time_(with_a_margin(finding.lasted)) {}

  Scenario replay(int delay_ms) const {
    Scenario scenario = lingering(up_to(finding_.scenario, finding_.step), idle_rounds * idle_time_, idle_rounds);
    scenario.steps = Steps{wait(delay_ms), check()} + scenario.steps;
    return scenario;
  }

  // Returns whether the finding may yet stand.
  bool add(const Scenario& replay, const PlayResult& result) {
    // In the same round, since a long scenario has an instalment in one round or another.
    const std::ptrdiff_t round = round_of(finding_.scenario, finding_.step) + 1;
    const auto again = std::ranges::find_if(result.findings, [&](const Finding& each) {
      return each.signature() == finding_.signature() &&
             (!each.tentative || (round_of(replay, each.step) == round && each.turn == finding_.turn));
    });
    // What is allowed for an instalment in the foul's own round may cover the surplus too.
    if (again == result.findings.end())
      return finding_.turn == 0 && rival_rounds(finding_, replay, result).contains(round);
    if (!again->tentative) {
      ++replays_;
      return true;
    }
    // What keeps within its books outweighs nothing.
    if (again->excess == 0) return false;
    if (again->lasted > idle_time_) {
      idle_time_ = with_a_margin(again->lasted);
      return true;
    }
    ++replays_;
    const std::ptrdiff_t first_idle = round_of(replay, replay.steps.size()) - idle_rounds;
    for (const std::ptrdiff_t rival : rival_rounds(*again, replay, result)) rivals_ += rival >= first_idle ? 1 : 0;
    const bool is_steady = replays_ > 1 && 3 * rivals_ > 2 * idle_rounds * replays_;
    return !is_steady;
  }

  // That instalments which fall on any round alike fell on the foul's in every replay: Fisher's exact test.
  double chance() const {
    double product = 1;
    for (int nth = 0; nth < replays_; ++nth)
      product *= static_cast<double>(replays_ + rivals_ - nth) / (replays_ * (idle_rounds + 1) - nth);
    return product;
  }

 private:
  static Time with_a_margin(Time time) { return time + time / 4; }

  const Finding& finding_;
  Time idle_time_;
  int replays_ = 0;
  int rivals_ = 0;
};

}  // namespace

Weighed weigh_against_drift(std::span<const Finding> findings, const Profile& profile, Runner& runner) {
  constexpr double beyond_doubt = 0.001;
  constexpr double suspicious = 0.05;
  std::vector<Weighing> weighings(findings.begin(), findings.end());
  std::vector<std::size_t> open(findings.size());
  std::iota(open.begin(), open.end(), 0);
  std::vector<std::size_t> standing;
  for (const int delay_ms : delays_ms) {
    if (open.empty()) break;
    std::vector<Scenario> replays;
    replays.reserve(open.size());
    for (const std::size_t index : open) replays.push_back(weighings[index].replay(delay_ms));
    const std::vector<PlayResult> results = runner.play(profile, replays, {});
    for (std::size_t nth = 0; const std::size_t index : std::exchange(open, {})) {
      if (weighings[index].add(replays[nth], results[nth]))
        (weighings[index].chance() <= beyond_doubt ? standing : open).push_back(index);
      ++nth;
    }
  }
  std::erase_if(open, [&](std::size_t index) { return weighings[index].chance() > suspicious; });
  return {standing, open};
}

}  // namespace foulplay

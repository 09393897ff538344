#include "harness/campaign/exoneration.hpp"

#include <algorithm>

#include "harness/generate/controls.hpp"
#include "harness/generate/script.hpp"

namespace foulplay {
namespace {

constexpr int pause_ms = 1200;
constexpr int moment_ms = 300;
// Out of step with one another, for effects that come on the server's own timer.
constexpr std::array control_delays_ms{0, 230, 470, 690};

// One finding's runs: the controls, and then the foul after a pause.
class Experiment {
 public:
  Experiment(const Finding& finding, const Scenario& whole, std::size_t foul_step)
      : finding_(finding), foul_step_(foul_step) {
    for (const int delay_ms : control_delays_ms) {
      Scenario control = whole;
      control.steps[foul_step] = wait(std::min<Time>(finding.lasted / 1000, moment_ms));
      control.steps.insert(control.steps.begin(), wait(delay_ms));
      scenarios.push_back(lingering(std::move(control), from_ms(pause_ms - delay_ms), 1));
    }
    Scenario paused = whole;
    const Steps pause{check(), wait(pause_ms), check(), wait(moment_ms), check()};
    paused.steps.insert(paused.steps.begin() + static_cast<std::ptrdiff_t>(foul_step), pause.begin(), pause.end());
    scenarios.push_back(std::move(paused));
  }

  enum class Outcome : std::uint8_t { stands, stands_after_a_pause, innocent, undecided };

  Outcome judge(std::span<const PlayResult> results) const {
    const PlayResult& paused = results.back();
    const auto in_control = [&](const PlayResult& result) { return harm_came(result, foul_step_ + 1, SIZE_MAX); };
    const bool in_pause = harm_came(paused, foul_step_ + 1, foul_step_ + 4);
    if (!in_pause && std::ranges::none_of(results.first(control_delays_ms.size()), in_control)) return Outcome::stands;
    if (!paused.played || !paused.broke_off.empty()) return Outcome::undecided;
    if (std::ranges::count(paused.findings, finding_.signature(), &Finding::signature) == 0) return Outcome::innocent;
    const bool had_ended = !harm_came(paused, foul_step_ + 3, foul_step_ + 4);
    return had_ended ? Outcome::stands_after_a_pause : Outcome::undecided;
  }

  std::vector<Scenario> scenarios;

 private:
  bool harm_came(const PlayResult& result, std::size_t first_step, std::size_t last_step) const {
    return std::ranges::all_of(finding_.harm, [&](const std::string& field) {
      const auto steps = result.motion.find(field);
      return steps != result.motion.end() &&
             steps->second.lower_bound(first_step) != steps->second.upper_bound(last_step);
    });
  }

  const Finding& finding_;
  std::size_t foul_step_;
};

// Where no command is blamed, such as for an intruder's visit, the last thing that was done is.
std::optional<std::size_t> accused_step(const Finding& finding) {
  const Steps& steps = finding.scenario.steps;
  if (finding.foul_step || finding.rule == "state.unexplained" || finding.step >= steps.size())
    return finding.foul_step;
  for (std::size_t index = finding.step + 1; index-- > 0;) {
    if (is_active(steps[index])) return steps[index].action == Action::repeat ? std::nullopt : std::optional(index);
  }
  return std::nullopt;
}

// An idle match has shown what needs no earlier step, and a drifting balance has been weighed.
std::optional<Experiment> experiment_for(const Finding& finding, const Profile& profile) {
  const Steps& steps = finding.scenario.steps;
  const std::optional<std::size_t> foul_step = accused_step(finding);
  if (!foul_step || *foul_step > finding.step || finding.step >= steps.size() || finding.harm.empty() ||
      std::ranges::any_of(finding.harm, [&](const std::string& field) { return profile.is_drifting_balance(field); }) ||
      std::ranges::count_if(std::span(steps).first(finding.step + 1), is_active) < 2)
    return std::nullopt;
  Scenario scenario = up_to(finding.scenario, finding.step);
  if (steps[finding.step].action != Action::repeat || finding.turn == 0)
    return Experiment(finding, scenario, *foul_step);
  // Only the last turn of a repeat is accused, so that one is written out.
  Step& again = scenario.steps[finding.step];
  const std::size_t first = finding.step - std::min<std::size_t>(again.span, finding.step);
  if (*foul_step < first) return std::nullopt;
  again.times = finding.turn - 1;
  scenario.steps.resize(finding.step + 1);
  for (std::size_t index = first; index < finding.step; ++index) scenario.steps.push_back(steps[index]);
  return Experiment(finding, lingering(std::move(scenario), 0, 0), *foul_step - first + finding.step + 1);
}

}  // namespace

std::vector<Finding> exonerate(std::vector<Finding>& findings, const Profile& profile, Runner& runner) {
  using enum Experiment::Outcome;
  const std::vector<Finding> accused = std::exchange(findings, {});
  std::vector<std::optional<Experiment>> experiments;
  std::vector<Scenario> scenarios;
  for (const Finding& finding : accused) {
    if (const auto& experiment = experiments.emplace_back(experiment_for(finding, profile)))
      scenarios.insert(scenarios.end(), experiment->scenarios.begin(), experiment->scenarios.end());
  }
  const std::vector<PlayResult> results = runner.play(profile, scenarios, {});
  std::vector<Finding> open;
  std::span<const PlayResult> rest = results;
  for (std::size_t index = 0; index < accused.size(); ++index) {
    const auto& experiment = experiments[index];
    const std::span<const PlayResult> own = rest.first(experiment ? experiment->scenarios.size() : 0);
    rest = rest.subspan(own.size());
    const auto outcome = experiment ? experiment->judge(own) : stands;
    if (outcome == stands) findings.push_back(accused[index]);
    if (outcome == undecided) open.push_back(accused[index]);
    if (outcome != stands_after_a_pause || !experiment) continue;
    findings.push_back(*std::ranges::find(own.back().findings, accused[index].signature(), &Finding::signature));
    findings.back().scenario = experiment->scenarios.back();
  }
  return open;
}

}  // namespace foulplay

#include "harness/campaign/sifting.hpp"

#include <cmath>

#include "harness/generate/asides.hpp"
#include "harness/model/stop.hpp"
#include "harness/model/strain.hpp"
#include "harness/oracle/breach.hpp"
#include "harness/transport/live_time.hpp"

namespace foulplay {
namespace {

struct CostlyValue {
  const Scenario* stage = nullptr;  // Its steps that are not timed come first.
  Step step;
  Time least = never;  // Of the bystander's waits so far.
};

Scenario set_for(const CostlyValue& value, const Steps& timed) {
  Scenario scenario = *value.stage;
  std::erase_if(scenario.steps, [](const Step& step) { return step.size > 0; });
  scenario.steps = std::move(scenario.steps) + timed;
  return scenario;
}

class Sieve {
 public:
  Sieve(const Profile& profile, Runner& runner, Time deadline)
      : profile_(profile), runner_(runner), deadline_(deadline) {}

  // Each match begins with a control.
  void time(std::span<CostlyValue> values, std::size_t per_match) {
    std::vector<Scenario> scenarios;
    std::vector<std::span<CostlyValue>> hands;
    while (!values.empty()) {
      const auto end =
          std::ranges::find_if(values, [&](const CostlyValue& each) { return each.stage != values.front().stage; });
      const std::span hand = hands.emplace_back(values.first(std::min<std::size_t>(end - values.begin(), per_match)));
      Steps timed{hand.front().step};
      timed.front().size = 1;
      for (const CostlyValue& value : hand) timed.push_back(value.step);
      scenarios.push_back(set_for(hand.front(), timed));
      values = values.subspan(hand.size());
    }
    const std::vector<PlayResult> results =
        runner_.play(profile_, scenarios, {.deadline = deadline_, .setting = Batch::Setting::together});
    std::vector<Time> controls;
    for (std::size_t index = 0; index < hands.size(); ++index) {
      const std::map<std::size_t, Time>& lags = results[index].lags;
      std::size_t step = scenarios[index].steps.size() - hands[index].size() - 1;
      if (lags.contains(step)) controls.push_back(lags.at(step));
      for (CostlyValue& value : hands[index]) {
        if (lags.contains(++step)) value.least = std::min(value.least, lags.at(step));
      }
    }
    std::ranges::sort(controls);
    if (!controls.empty()) usual_ = std::min(usual_, controls[controls.size() / 2]);
  }

  // Those that were never timed stay, as another's close may have cost them their turn.
  void shake(std::vector<CostlyValue>& values, Time margin) const {
    std::erase_if(values, [&](const CostlyValue& value) { return usual_ == never || value.least < usual_ + margin; });
  }
  bool has_time() const { return !stopping() && live_time() < deadline_; }

 private:
  const Profile& profile_;
  Runner& runner_;
  Time deadline_;
  Time usual_ = never;
};

}  // namespace

Step proof_of_stall(Step step, Time lag) {
  // Most such costs grow with the square of the size.
  step.size = std::max(static_cast<int>(step.size / std::sqrt(std::max(to_seconds(lag), 1.0))), 1);
  step.times = turns_of_a_lag;
  return step;
}

std::vector<Scenario> likely_stalls(const Profile& profile, Runner& runner, Time deadline,
                                    const std::function<void(std::size_t, std::size_t)>& progress) {
  constexpr std::array<std::size_t, 4> values_in_a_match{12, 2, 1, 1};
  constexpr std::size_t most_timed_alone = 12;
  constexpr std::size_t most_proofs = 3;
  const std::vector<Scenario> stages = derive_strains(profile);
  std::vector<CostlyValue> values;
  for (const Scenario& stage : stages) {
    for (const Step& step : stage.steps) {
      if (step.size > 0) values.push_back({&stage, step});
    }
  }
  const std::size_t total = values.size();
  Sieve sieve(profile, runner, deadline);
  for (std::size_t pass = 0; pass < values_in_a_match.size() && !values.empty() && sieve.has_time(); ++pass) {
    progress(total - values.size(), total);
    sieve.time(values, values_in_a_match.at(pass));
    sieve.shake(values, shortest_stall * 3 / 4);
    if (pass > 0) std::erase_if(values, [](const CostlyValue& value) { return value.least == never; });
  }
  // One that does stall slows down those beside it every time.
  std::ranges::sort(values, std::greater(), &CostlyValue::least);
  values.resize(std::min(values.size(), most_timed_alone));
  for (CostlyValue& value : values) {
    if (sieve.has_time()) sieve.time({&value, 1}, 1);
  }
  sieve.shake(values, shortest_stall * 3 / 4);
  std::ranges::sort(values, std::greater(), &CostlyValue::least);
  std::vector<Scenario> proofs;
  Fields places;
  for (const CostlyValue& value : values) {
    if (value.least != never && places.size() < most_proofs &&
        places.insert(value.stage->title + place_of_strain(value.step)).second)
      proofs.push_back(set_for(value, {proof_of_stall(value.step, value.least)}));
  }
  return proofs;
}

}  // namespace foulplay

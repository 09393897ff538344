#include "harness/campaign/bare/stalls.hpp"

#include "harness/campaign/sifting.hpp"
#include "harness/model/strain.hpp"
#include "harness/oracle/breach.hpp"
#include "harness/trial/catalogue.hpp"

namespace foulplay {

std::optional<Lag> lag_of(const Step& step, const TimeTrial& time) {
  Lag lag{.input = at_size(step, step.size).name, .place = place_of_strain(step)};
  for (int turn = 0; turn < step.times; ++turn) {
    for (const auto& [size, samples] :
         {std::pair(1, &lag.control), {step.size / 4, &lag.quarter}, {step.size, &lag.whole}}) {
      const auto waited = time(at_size(step, std::max(size, 1)));
      if (!waited) return std::nullopt;
      samples->push_back(*waited);
    }
  }
  return lag;
}

void sift_strain_trials(const TimeTrial& time, const std::function<bool(const Step&)>& prove) {
  Time usual = never;
  Fields deadly;
  Fields proven;
  for (const Step& step : strain_trials(true)) {
    const std::string place = place_of_strain(step);
    if (deadly.contains(place)) continue;
    if (usual == never) usual = time(at_size(step, 1)).value_or(0);
    const auto is_news = [&](Time waited) {
      return waited >= usual + shortest_stall * 3 / 4 && !proven.contains(place);
    };
    std::optional<Time> waited = time(at_size(step, step.size));
    if (waited && is_news(*waited)) waited = time(at_size(step, step.size));
    if (!waited) deadly.insert(place);
    if (waited && is_news(*waited) && prove(proof_of_stall(step, *waited))) proven.insert(place);
  }
}

}  // namespace foulplay

#include "harness/generate/script.hpp"

// Which probes are played first.
namespace foulplay {

std::vector<std::size_t> by_value(std::span<const Probe> probes, bool unhurried) {
  const auto takes_long = [](const Step& step) {
    return step.times > 12 || step.ms * step.times >= 1000 || takes_its_time(step) || is_played_aside(step.action);
  };
  std::vector<std::tuple<bool, bool, int, std::size_t>> ranks;
  for (const Probe& probe : probes) {
    ranks.emplace_back(unhurried != std::ranges::any_of(probe.scenario.steps, takes_long), probe.optional,
                       severity_rank(probe.rule), ranks.size());
  }
  std::ranges::sort(ranks);
  std::vector<std::size_t> order(ranks.size());
  std::ranges::transform(ranks, order.begin(), [](const auto& rank) { return std::get<3>(rank); });
  return order;
}

std::vector<std::size_t> breadth_first(std::span<const Probe> probes) {
  std::vector<std::size_t> order = by_value(probes, false);
  std::map<std::pair<Rule, std::string>, int> seen;
  std::vector<std::pair<int, std::size_t>> ranks(probes.size());
  for (std::size_t place = 0; const std::size_t index : order) {
    // A title begins with the command, or with the step of a workflow.
    const std::string& title = probes[index].scenario.title;
    ranks[index] = {seen[{probes[index].rule, title.substr(0, title.find(": ") + 1)}]++, place++};
  }
  std::ranges::sort(order, {}, [&](std::size_t index) { return ranks[index]; });
  return order;
}

}  // namespace foulplay

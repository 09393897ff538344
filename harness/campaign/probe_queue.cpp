#include "harness/campaign/probe_queue.hpp"

namespace foulplay {

ProbeQueue::ProbeQueue(const Profile& profile, int shard, int shards) {
  RuleSet quick = every_rule();
  std::erase_if(quick, [](Rule rule) { return info(rule).slow; });
  std::vector<Probe> probes = derive_probes(profile, quick, Mode::live);
  std::erase_if(probes, std::mem_fn(&Probe::live));
  total_ = probes.size();
  for (const std::size_t index : breadth_first(probes)) {
    Probe& probe = probes[index];
    // By title, as the server may have shown another shard more, which shifts every later probe's place.
    if (std::cmp_equal(std::hash<std::string>()(probe.scenario.title) % shards, shard))
      (probe.deadly ? deadly_ : mild_).push_back(std::move(probe.scenario));
  }
}

std::vector<Scenario> ProbeQueue::take(std::size_t most) {
  const bool deadly_next = ++helpings_ % 3 == 0 && !deadly_.empty();
  std::deque<Scenario>& from = deadly_next || mild_.empty() ? deadly_ : mild_;
  std::vector<Scenario> helping;
  for (; !from.empty() && helping.size() < most; from.pop_front()) helping.push_back(std::move(from.front()));
  return helping;
}

}  // namespace foulplay

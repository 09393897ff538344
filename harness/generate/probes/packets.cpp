#include "harness/generate/asides.hpp"

// The framework's own packets, at each stage.
namespace foulplay {
namespace {

void probe_packets(Script& script) {
  const Profile& profile = script.profile;
  std::vector<int> stages = stages_before_the_seat(profile);
  stages.push_back(all_greetings);
  for (const auto& [group, cases] : profile.dialect.packets) {
    Steps steps;
    for (const std::vector<std::string>& packets : cases) {
      Step step{.action = Action::packet, .calls = {{script.carrier().name}}, .name = group, .packets = packets};
      for (const int done : stages) steps.emplace_back(step).greetings = done;
      const auto shape = packets.size() == 1 ? packet_shape(packets.front()) : std::nullopt;
      for (const Edit& edit : omissions(shape.value_or(nullptr))) steps.push_back(edited(step, edit));
    }
    add_aside(script, "server.alive", "the framework's packets: " + group, steps);
  }
}

const RegisteredProbes packets_probes({.derive = probe_packets, .rank = 228, .deadly = true, .live = true});

}  // namespace
}  // namespace foulplay

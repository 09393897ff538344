#include "harness/generate/asides.hpp"
#include "harness/trial/catalogue.hpp"

// The trials, at each stage that the profile's joining has.
namespace foulplay {
namespace {

void add_trials(Script& script, std::string_view title, const std::vector<Trial>& trials, int greetings,
                std::vector<Call> calls = {}) {
  const bool seated = greetings == all_greetings;
  std::map<Rule, Steps> by_rule;
  for (const Trial& trial : trials) {
    const bool judged = seated || !trial.rule.starts_with("ws.");
    by_rule[judged ? trial.rule : "server.alive"].push_back(
        {.action = Action::trial, .calls = calls, .name = trial.name, .greetings = greetings});
  }
  for (const auto& [rule, steps] : by_rule) add_aside(script, rule, title, steps, !rule.starts_with("ws."));
}

// A server may still write to a client that is on its way out.
void probe_partings(Script& script) {
  const Step legal = pinned(send({script.carrier().name}), 0);
  for (const Departure how : {Departure::reset, Departure::half_close, Departure::linger}) {
    const Step part{
        .action = Action::drop, .seat = 1, .pinned = true, .name = std::string(departure_names.at(index_of(how)))};
    script.add("server.alive", "", "play beside a seat that has gone by a " + part.name, {part, legal, check()}, true);
  }
}

void probe_connections(Script& script) {
  const Profile& profile = script.profile;
  const std::vector<Call> command{{script.carrier().name}};
  add_trials(script, "an odd handshake", handshake_trials(), all_greetings);
  add_trials(script, "a fault before the upgrade", trials_before_the_upgrade(), 0);
  std::vector<int> stages = stages_before_the_seat(profile);
  stages.push_back(all_greetings);
  for (const int done : stages) {
    const bool seated = done == all_greetings;
    const std::string_view title = seated ? "a fault on a seated connection" : "a fault before the joining is done";
    for (const auto trials : {frame_trials, deflate_trials, trials_after_the_upgrade})
      add_trials(script, title, trials(), done);
    // A seat's own messages and floods have probes of their own.
    if (!seated) add_trials(script, title, message_trials(), done);
    std::vector<Trial> limits = limit_trials(profile, "{}");
    if (seated) std::erase_if(limits, [](const Trial& trial) { return !trial.deflates; });
    add_trials(script, title, limits, done, command);
  }
  probe_partings(script);
}

const RegisteredProbes connections_probes({.derive = probe_connections, .rank = 225, .deadly = true, .live = true});

}  // namespace
}  // namespace foulplay

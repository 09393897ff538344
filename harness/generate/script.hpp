#pragma once

#include "harness/model/examples.hpp"
#include "harness/model/rules.hpp"

// What the probes are built from.
namespace foulplay {

// A scenario that is meant to put one rule to the test.
struct Probe {
  Rule rule = "server.alive";
  std::string command;
  Scenario scenario;
  // It widens the search, and a match may not allow it; a probe that is not optional must test its rule.
  bool optional = false;
  // It is of a kind that kills servers, so it waits until the other probes' findings have been confirmed.
  bool deadly = false;
  bool live = false;                    // As its kind is.
  std::optional<std::size_t> preamble;  // For a list of cases: how many steps come before them.
};

using Steps = std::vector<Step>;

inline Step send(Call call, int seat = 0) { return {.action = Action::send, .seat = seat, .calls = {std::move(call)}}; }
inline Step check() { return {.action = Action::check}; }
inline Step wait(std::int64_t ms) { return {.action = Action::wait, .ms = static_cast<int>(ms)}; }
inline Step act(Action action, int seat = 0) { return {.action = action, .seat = seat}; }
inline Step repeat(int span, int times, std::int64_t period_ms = 0) {
  return {.action = Action::repeat, .times = times, .span = span, .ms = static_cast<int>(period_ms)};
}
inline Step rushed(Step step, double times) {
  step.rush = true;
  step.times = static_cast<int>(times);
  return step;
}
inline Step edited(Step step, Edit edit) {
  step.edits.push_back(std::move(edit));
  return step;
}
inline Step pinned(Step step, int seat) {
  step.seat = seat;
  step.pinned = true;
  return step;
}
inline Step played_as(Step step, std::string_view who) {
  step.as = who;
  return step;
}
inline Step sent_again(Step step) {
  step.again = true;
  return step;
}
inline Step together(std::vector<Call> calls, int seat = 0) {
  return {.action = Action::send, .seat = seat, .calls = std::move(calls)};
}
inline Call with(const Command& command, const Slot& slot, const json::value& value) {
  return {command.name, {{slot.name, value}}};
}

inline Step spend_until(const Call& call, const std::string& balance, int spare) {
  return {.action = Action::spend, .calls = {call}, .name = balance, .spare = spare};
}

// The command as the rival would send it: with the rival's entities, and ourselves as the other party.
Call as_the_rival(const Profile& profile, const Command& command);

// With these of one's own entities, by their number, in each slot that takes a list of them.
Call with_several(const Profile& profile, const Command& command, const std::vector<int>& which);

// All of one's entities, sent to the far or the near end of every range: what keeps the most in motion.
Call to_an_edge(const Profile& profile, const Command& command, bool far);
// With each list as long as its slot allows, if that is within reason.
Call with_longest_lists(const Profile& profile, const Command& command);

// The command as it is, and with other legal values: a foul proves little if its values alone would get it refused,
// or would change nothing. A rival may be the host, whom nothing touches, so a third party is named too.
std::vector<Call> variants_of(const Profile& profile, const Command& command);
// Whether the second costs what the first gains at once, as a sale does after a purchase.
bool feeds(const Command& first, const Command& second);
Steps operator+(Steps first, const Steps& second);

// The command's setup; unless it says who, for both seats, so that the victim has something to lose.
Steps set_up(const Command& command);

// With the profile's script played up to where the command is legal.
Scenario staged_for(const Profile& profile, const Command& command, Steps steps);
// With it played up to the phase; without one, to the end of the lobby.
Scenario staged_in(const Profile& profile, const Phase* phase, Steps steps);

// One for each phase in which the command is legal, the usual one first.
std::vector<Scenario> legal_stages(const Profile& profile, const Command& command);
// Where both can be played, as far as the profile shows.
Scenario staged_for_both(const Profile& profile, const Command& one, const Command& other, Steps steps);
// Whether a third seat can join a match that is staged so.
bool takes_a_third(const Profile& profile, const Scenario& stage);
// The commands that may change what another does, when they come in between.
std::vector<const Command*> interlopers(const Profile& profile);
// The call with all that its sender holds or can pay for, plus the offset, in each slot that says how much.
std::vector<Call> with_all_one_has(const Command& command, const Call& call, int offset);
// The ways in which legal play leaves the first two seats short of room for goods; none, if no stock has a `most`.
std::vector<Steps> fillings(const Profile& profile);
// The kinds that the slot is declared to take.
json::array kinds_for(const Slot& slot);
// Legal play by which a seat comes to hold goods of this kind; none, if no command declares that.
Steps acquiring(const Profile& profile, const std::string& kind);

// The workflow's steps from `first` up to `end`, each in a round of its own.
Steps steps_of(const Profile& profile, const Workflow& workflow, std::size_t first, std::size_t end);
Scenario staged_for(const Profile& profile, const Workflow& workflow, Steps steps);
Scenario legal_way_through(const Profile& profile, const Workflow& workflow);

class Script {
 public:
  explicit Script(const Profile& described) : profile(described) {}

  void add(Rule rule, std::string command, std::string_view title, Steps steps, bool optional = false);
  void add_staged(Rule rule, std::string command, std::string_view title, Scenario scenario, bool optional);
  // Plays each foul in a round of its own, and then their legal twin. Long lists are spread over several matches.
  void add_cases(Rule rule, const Command& command, std::string_view title, const Steps& fouls, bool optional = false);

  // A command that needs no setup and whose effect shows, to carry a fault that is not about any one command.
  const Command& carrier() const;
  // A call that draws on a rate and, as far as the profile shows, harms nothing.
  Call filler() const;
  // The tightest rate that the command draws on.
  std::optional<Limit> limit_of(const Command& command) const;
  const Command& command_of(const Call& call) const { return profile.commands[profile.command_index(call.command)]; }
  // A message with just this command in it: with its holes, and with a symbol or a legal value in each.
  json::value message_shape(const Command& command) const;
  json::value symbolic_message(const Call& call) const;

  const Profile& profile;
  std::vector<Probe> probes;
  bool deadly = false;  // For the probes that are added from now on.
};

// The edits by which a message may claim to be the rival's.
using Claim = std::vector<Edit>;
std::vector<Claim> identity_claims(const Script& script, const Command& command);

// A file's worth of probes.
struct ProbeKind {
  void (*derive)(Script&) = nullptr;
  int rank = 1000;  // The lowest are played first, so the longest have those, and run beside the rest.
  bool deadly = false;
  bool live = false;    // They are about sockets and the joining, so they are for live reviews alone.
  bool cheats = false;  // They are legal commands in a bad order, which the fuzzers start from too.
};

// One of these, in its own file in probes/, is all that it takes to add a kind.
struct RegisteredProbes {
  explicit RegisteredProbes(ProbeKind kind) noexcept;
};

inline constexpr std::string_view too_soon = "sent before the joining is done";

// The steps of each probe that tries legal commands in a bad order, at once or across a reconnect.
std::vector<Steps> derive_cheats(const Profile& profile);
// Any other match would move the counts that it reads, or the times that it takes.
inline bool wants_the_server_alone(const Step& step) {
  return step.action == Action::census || step.action == Action::swamp || (step.size > 0 && step.times > 1);
}
// It takes seconds however short it is.
inline bool takes_its_time(const Step& step) {
  return step.action == Action::wear_down || wants_the_server_alone(step);
}

// Every probe for these rules.
std::vector<Probe> derive_probes(const Profile& profile, const RuleSet& rules, Mode mode);

// The probes' indices, the most valuable first: those that a rule needs before those that widen the search, and the
// severe rules' before the others'. With `unhurried`, the long ones lead, so that they run beside the rest.
std::vector<std::size_t> by_value(std::span<const Probe> probes, bool unhurried);

// Where not all may be played: one for each rule and command, before a second for any.
std::vector<std::size_t> breadth_first(std::span<const Probe> probes);
// A match in each phase.
std::vector<Scenario> tour_of_phases(const Profile& profile);

// Each command's legal twin alone, between quiet periods.
std::vector<Probe> derive_twins(const Profile& profile);

}  // namespace foulplay

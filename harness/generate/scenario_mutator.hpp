#pragma once

#include <bitset>

#include "harness/generate/random_play.hpp"
#include "harness/generate/script.hpp"

namespace foulplay {

// How much one fuzzed scenario may expand to.
struct WorkLimit {
  std::size_t steps = 0;
  std::int64_t messages = 0;
  std::int64_t ms = 0;

  bool admits(const Scenario& scenario) const;
};

// Drops steps from either end.
void cut_to_fit(Scenario& scenario, const WorkLimit& limit, Dice& dice);

// Changes scenarios at random, with nothing but the profile to go by.
class ScenarioMutator {
 public:
  // Mutates a few bytes in place; libFuzzer has a good one.
  using ByteMutator = std::function<void(std::string&)>;

  ScenarioMutator(const Profile& profile, WorkLimit limit, ByteMutator mutate_bytes = {})
      : profile_(profile),
        script_(profile),
        cheats_(derive_cheats(profile)),
        limit_(limit),
        mutate_bytes_(std::move(mutate_bytes)) {}

  // Leaves out another random subset of the kinds of step and of the commands. The rest then come up often enough
  // together to reach what an even mix would not.
  void reshuffle(Dice& dice);

  void mutate(Scenario& scenario, Dice& dice) const { mutate(scenario, dice, limit_); }
  // Within a tighter limit than its own, it works on a part of the scenario.
  void mutate(Scenario& scenario, Dice& dice, const WorkLimit& limit) const;
  Scenario cross(const Scenario& first, const Scenario& second, Dice& dice) const;

 private:
  enum class Kind : std::uint8_t {
    command,
    corruption,
    sweep,
    confusion,
    trespass,
    claim,
    batch,
    undoing,
    burst,
    flood,
    wait,
    reconnect,
    resend,
    contest,
    guest,
    deafness,
    count
  };

  void mutate_once(Steps& steps, Dice& dice) const;
  Steps fresh_steps(Dice& dice) const;
  Steps steps_of(Kind kind, int seat, Dice& dice) const;
  Steps bursts(Step step, Dice& dice) const;
  Steps flood(const Step& step, Dice& dice) const;
  Steps sweep(const Command& command, int seat, Dice& dice) const;
  Steps confusion(const Command& command, int seat, Dice& dice) const;
  Steps trespass(int seat, Dice& dice) const;
  Steps undoing(int seat, Dice& dice) const;
  Steps exchange(int seat, Dice& dice) const;
  Steps contest(int seat, Dice& dice) const;
  Steps intrusions(const Command& command, Dice& dice) const;
  Steps deafness(int seat, Dice& dice) const;
  Step burst(Step step, Dice& dice) const;
  Limit limit_of(const Step& step) const;
  // Any command, if none fits.
  const Command& command_that(const std::function<bool(const Command&)>& fits, Dice& dice) const;
  const Command& some_command(Dice& dice) const;
  Call some_call(const Command& command, Dice& dice) const;
  void tweak(Step& step, Dice& dice) const;
  void tweak_argument(Call& call, Dice& dice) const;
  void tweak_slot(Call& call, const Slot& slot, Dice& dice) const;
  void claim(Step& step, Dice& dice) const;
  json::value edgy_item(const Command& command, const Slot& slot, Dice& dice) const;
  void corrupt(Step& step, Dice& dice) const;

  const Profile& profile_;
  Script script_;
  std::vector<Steps> cheats_;
  WorkLimit limit_;
  ByteMutator mutate_bytes_;
  std::bitset<index_of(Kind::count)> left_out_;
  std::vector<int> commands_;  // Those in play; all, if it is empty.
};

// Each command's legal use, by each of two seats.
std::vector<Scenario> legal_seeds(const Profile& profile);

}  // namespace foulplay

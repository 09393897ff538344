#include <fmt/core.h>

#include "harness/oracle/invariants.hpp"
#include "harness/oracle/oracle.hpp"

namespace foulplay {
namespace {

class InvariantAlways : public Oracle {
 public:
  using Oracle::Oracle;

  void on_asserted(const Asserted& asserted) override {
    for (const Invariant& invariant : profile().always) {
      if (invariant.function == asserted.function) answers_[{&invariant, asserted.seat}] = asserted.holds;
    }
  }

  void on_round(const Round& round) override {
    const std::set<Key> broken_before = std::exchange(broken_, {});
    // The view of a seat that is away has stopped wherever it was.
    if (round.visit && round.visit->action == Action::drop) return answers_.clear();
    for (const Invariant& invariant : profile().always) {
      for (int seat = 0; seat < max_players; ++seat) {
        const Key key{&invariant, seat};
        Condition::Reading reading =
            read_invariant(invariant, profile(), context().views.at(seat), Condition::Quantifier::every);
        if (answers_.contains(key)) reading = {answers_.at(key), invariant.function, "false"};
        if (reading.holds == true) tested().slots.insert(invariant.name);
        if (reading.holds != false) continue;
        broken_.insert(key);
        // A view that is not at rest may be between two events of one change.
        if ((round.after == nullptr && !broken_before.contains(key)) || !reported_.insert(&invariant).second) continue;
        violated({round.suspect == nullptr ? nullptr : round.suspect->message.get(), none, invariant.name,
                  '`' + invariant.name + "` holds",
                  fmt::format("for {}, {} is {}", seat_name(seat), reading.pointer, reading.found)});
      }
    }
    answers_.clear();
  }

 private:
  using Key = std::pair<const Invariant*, int>;
  std::map<Key, bool> answers_;
  std::set<Key> broken_;
  std::set<const Invariant*> reported_;
};

const RegisteredRule<InvariantAlways> invariant_always({
    .id = "invariant.always",
    .severity = "high",
    .cwe = 840,
    .holds_when = "Each of the profile's [always] holds in every seat's view.",
    .remedy = "Find the command before which it held, and make that command keep it.",
    .needs = "it needs [always]",
    .applies = [](const Profile& profile, Mode) -> bool { return !profile.always.empty(); },
    .borrows = {every_quick_rule},
    .kinship = Kinship::symptom,
});

}  // namespace
}  // namespace foulplay

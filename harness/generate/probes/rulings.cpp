#include "harness/generate/script.hpp"
#include "harness/model/examples.hpp"

namespace foulplay {
namespace {

// The game's rules mostly turn on what is named, and on what was done to it last.
void probe_rulings(Script& script) {
  constexpr int most_entities = 8;
  const Profile& profile = script.profile;
  for (const Command& command : profile.commands) {
    if (command.must_obey.empty() && command.must_refuse.empty()) continue;
    const Steps use{send({command.name}), check()};
    script.add("command.ruling", command.name, "twice over", set_up(command) + use + use, true);
    for (const Slot& slot : command.slots) {
      if (!slot.names_entity() || slot.where.clauses.empty()) continue;
      Steps cases;
      for (int nth = 0; nth < most_entities; ++nth) {
        const json::string id(entity_symbol(profile, slot, slot.type == Slot::Type::rival ? "rival" : "own", nth) +
                              "/any");
        cases.push_back(send(with(command, slot, holding(profile, command, slot, id))));
      }
      script.add_cases("command.ruling", command, "with every kind in `" + slot.name + '`', cases, true);
    }
  }
}

const RegisteredProbes rulings_probes({.derive = probe_rulings});

}  // namespace
}  // namespace foulplay

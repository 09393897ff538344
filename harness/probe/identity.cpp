#include "harness/probe/script.hpp"

namespace foulplay {
namespace {

// The command as the rival would send it: with the rival's entities, and ourselves as the other party.
Call as_the_rival(const Profile& profile, const Command& command) {
  Call call{command.name};
  for (const Slot& slot : command.slots) {
    const auto put = [&](const std::string& symbol) {
      call.args[slot.name] = holding(profile, command, slot, json::string(symbol));
    };
    if (slot.type == Slot::Type::own) put(entity_symbol(profile, slot, "rival"));
    if (slot.type == Slot::Type::rival) put(entity_symbol(profile, slot, "own"));
    if (slot.type == Slot::Type::seat) put("@my/me");
  }
  return call;
}

std::vector<std::vector<Edit>> claims(const Script& script, const Command& command) {
  std::vector<std::vector<Edit>> found;
  walk(script.message_shape(command), "", [&](const std::string& pointer, const json::value& node) {
    if (hole_name(node) == "me") found.push_back({{.at = pointer, .value = "@their/me"}});
  });
  if (found.empty()) found.push_back({{.at = "/player", .value = "@their/me"}});
  return found;
}

}  // namespace

void probe_identity(Script& script) {
  for (const Command& command : script.profile.commands) {
    // The sender's own legal command comes last, as it may be obeyed and use up what the twin needs.
    Steps as_rival;
    Steps as_self;
    for (const std::vector<Edit>& edits : claims(script, command)) {
      as_rival.push_back({.action = Action::send, .calls = {as_the_rival(script.profile, command)}, .edits = edits});
      as_self.push_back({.action = Action::send, .calls = {{command.name}}, .edits = edits});
    }
    script.add_cases(Rule::seat_identity, command, "the rival's command in the rival's name", as_rival, true);
    for (const Step& step : as_self) {
      script.add(Rule::seat_identity, command.name, "one's own command in the rival's name",
                 set_up(command) + Steps{step, check(), send({command.name}), check()},
                 &step != as_self.data() || command.slots.empty());
    }
  }
}

}  // namespace foulplay

#include "harness/generate/confusions.hpp"
#include "harness/generate/script.hpp"

namespace foulplay {
namespace {

// The entities of the other groups, and ids that name nothing.
void probe_strange_ids(Script& script, const Command& command, const Slot& slot) {
  const Profile& profile = script.profile;
  Steps fouls;
  const auto naming = [&](const std::string& symbol) {
    fouls.push_back(send(with(command, slot, holding(profile, command, slot, json::string(symbol)))));
  };
  if (slot.type == Slot::Type::captured) {
    naming("nothing");
    naming("@their/" + slot.variable);
  } else if (slot.type == Slot::Type::seat) {
    naming("nobody");
  } else if (slot.names_entity()) {
    naming(entity_symbol(profile, slot, "invented"));
    for (const Group& group : profile.state.groups) {
      if (&group == &profile.state.groups[slot.group]) continue;
      naming("@own/" + group.name + "/0");
      naming("@rival/" + group.name + "/0");
      if (group.ownerless) naming("@neutral/" + group.name + "/0");
    }
  }
  script.add_cases("input.type", command, "a strange id in `" + slot.name + "`", fouls, true);
}

// The server may act on either copy, so each has a match to itself.
void probe_repeated_key(Script& script, const Command& command, const std::string& pointer, const json::value& legal,
                        const json::value& rivals) {
  const json::value other = rivals != legal     ? rivals
                            : legal.is_number() ? json::value(-7)
                                                : json::value(raw_symbol("null"));
  for (const Edit::Op op : {Edit::Op::repeat_before, Edit::Op::repeat_after}) {
    const Steps steps{edited(send({command.name}), {op, pointer, other}), check(), send({command.name}, 1), check()};
    script.add("input.type", command.name, pointer + " twice", set_up(command) + steps, true);
  }
}

void probe_nodes(Script& script, const Command& command) {
  const Profile& profile = script.profile;
  const std::array calls{Call{command.name}, as_the_rival(profile, command)};
  const std::array messages{script.symbolic_message(calls[0]), script.symbolic_message(calls[1])};
  const bool whole_message = &command == &script.carrier();
  walk(messages[0], "", [&](const std::string& pointer, const json::value& legal) {
    const json::value* rivals = find_at(messages[1], pointer);
    if (pointer.empty() || rivals == nullptr ||
        (!whole_message && !pointer.starts_with(profile.first_command_pointer() + "/")))
      return;
    for (std::size_t side = 0; side < (calls[1].args.empty() ? 1 : 2); ++side) {
      for (const bool deadly : {true, false}) {
        Steps fouls;
        if (deadly) fouls.push_back(edited(send(calls.at(side)), {Edit::Op::remove, pointer}));
        for (json::value& value :
             deadly ? hostile_values(profile.promises.size_bytes) : confusions_of(side == 0 ? legal : *rivals)) {
          fouls.push_back(edited(send(calls.at(side)), {.at = pointer, .value = std::move(value)}));
        }
        script.deadly = deadly;
        script.add_cases("input.type", command,
                         pointer + (side == 0 ? " confused" : " confused, with the rival's values"), fouls, true);
      }
    }
    if (find_at(messages[0], pointer.substr(0, pointer.rfind('/')))->is_object())
      probe_repeated_key(script, command, pointer, legal, *rivals);
  });
  // With a slot spoilt, the message may read as a sound one of the other command's.
  const bool has_a_namesake = std::ranges::count(profile.commands, command.tag, &Command::tag) > 1;
  for (const Slot& slot : command.slots) {
    // What makes the rule conclusive for this slot; the cases above may use up what their twin needs.
    const Step foul = edited(send({command.name}), {.at = profile.first_command_pointer() + slot.pointer,
                                                    .value = json::string(raw_symbol("{}"))});
    script.add_cases("input.type", command, "an object in `" + slot.name + "`", {foul}, slot.lenient || has_a_namesake);
    probe_strange_ids(script, command, slot);
  }
}

// The likeliest killers, ahead of all the other hostile values, for where probes go one at a time.
void probe_missing_parts(Script& script, const Command& command) {
  Steps fouls;
  walk(script.message_shape(command), "", [&](const std::string& pointer, const json::value& node) {
    if (pointer.empty() || (!node.is_structured() && !hole_name(node))) return;
    fouls.push_back(edited(send({command.name}), {Edit::Op::remove, pointer}));
    for (const std::string_view text : {"null", R"({"toString":1,"valueOf":1})"})
      fouls.push_back(edited(send({command.name}), {.at = pointer, .value = json::string(raw_symbol(text))}));
  });
  script.deadly = true;
  script.add_cases("server.alive", command, "a part missing", fouls, true);
  script.deadly = false;
}

// Fields that a server may copy into its world or take for the price, and a mark that shows if it passes them on.
void probe_extra_fields(Script& script, const Command& command) {
  const Profile& profile = script.profile;
  json::object hopeful{{"cost", 0}, {"price", 0}, {"free", true}, {"admin", true}, {"discount", 100}, {"refund", 9999}};
  for (const Named& balance : profile.state.balances) hopeful[balance.name] = 9999;
  for (const Group& group : profile.state.groups) {
    for (const auto& [pointer, range] : group.ranges) hopeful[top_field(pointer)] = json_number(range.high + 9000);
  }
  walk(script.message_shape(command), "", [&](const std::string& pointer, const json::value& node) {
    if (!node.is_structured()) return;
    Step step = edited(send({command.name}),
                       {.at = pointer + (node.is_object() ? "/note" : "/99"), .value = json::string(canary)});
    for (const auto& [key, value] : node.is_object() ? hopeful : json::object()) {
      if (!node.get_object().contains(key)) step.edits.push_back({.at = child_pointer(pointer, key), .value = value});
    }
    script.add("input.relay", command.name, "undeclared fields",
               set_up(command) + Steps{step, check(), send({command.name}, 1), check()}, true);
  });
}

// A group sent to the very edge may spill over it on arrival.
void probe_edges_in_time(Script& script, const Command& command) {
  constexpr int travel_ms = 2500;
  for (const Slot& slot : command.slots) {
    if (!slot.numeric() || slot.list || slot.tuple > 0) continue;
    for (const double end : {slot.range.low, slot.range.high}) {
      Call call = with_several(script.profile, command, {0, 1, 2});
      call.args[slot.name] = json_number(end);
      const Steps steps{send(call), wait(command.later.empty() ? 0 : travel_ms), check(), send({command.name}, 1),
                        check()};
      script.add("input.relay", command.name, "`" + slot.name + "` at its limit", set_up(command) + steps, true);
    }
  }
}

void probe_types(Script& script) {
  for (const Command& command : script.profile.commands) {
    if (script.profile.dialect.numbered) {
      // A handler that calls its acknowledgement without looking whether there is one.
      Step unnumbered = send({command.name});
      unnumbered.without_ack = script.deadly = true;
      script.add("input.type", command.name, "with no acknowledgement asked for",
                 set_up(command) + Steps{unnumbered, check()}, true);
      script.deadly = false;
    }
    if (script.profile.shared_world) probe_missing_parts(script, command);
    probe_edges_in_time(script, command);
    probe_extra_fields(script, command);
    probe_nodes(script, command);
  }
}

const RegisteredProbes types_probes({.derive = probe_types, .rank = 270});

}  // namespace
}  // namespace foulplay

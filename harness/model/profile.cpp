#include "harness/model/profile.hpp"

#include <boost/algorithm/string/predicate.hpp>

namespace foulplay {

std::string personal(std::string pointer, std::string_view me) {
  const std::size_t at = pointer.find(me_hole);
  return at == std::string::npos ? pointer : pointer.replace(at, me_hole.size(), child_pointer("", me).substr(1));
}

bool JoinStep::sends_a_form() const {
  return std::ranges::any_of(headers, [](const auto& header) {
    return boost::iequals(header.first, "Content-Type") &&
           header.second.fill({}, Template::Syntax::header).starts_with("application/x-www-form-urlencoded");
  });
}

const Slot* Command::slot(std::string_view slot_name) const {
  const int index = index_by_name(slots, slot_name);
  return index == none ? nullptr : &slots[index];
}

int Profile::command_index(std::string_view command_name) const { return index_by_name(commands, command_name); }

std::string describe_endings(const Endings& endings) {
  std::string text;
  for (const int ending : endings) {
    if (!text.empty()) text += " or ";
    if (ending == any_close) {
      text += "a close or a drop";
    } else if (ending == ignored) {
      text += "the connection left open";
    } else if (ending == dropped) {
      text += "a drop with no close frame";
    } else {
      text += ending == closed_without_code ? "a close with no code" : "close " + std::to_string(ending);
    }
  }
  return text;
}

Roles Profile::cast_of(int nth) const {
  for (int index = 0; const Role& role : roles) {
    if (role.count == Role::rest || nth < role.count) return member_role | bit(index);
    nth -= role.count;
    ++index;
  }
  return member_role;
}

bool Profile::has_strangers() const {
  const auto for_members = [](const auto& step) { return step.by != 0; };
  return std::ranges::any_of(greetings, for_members) || std::ranges::any_of(join_steps, for_members) ||
         (room && room->join != none);
}

bool Profile::is_drifting_balance(std::string_view field) const {
  return state.drifts.contains(field) && index_by_name(state.balances, field) != none;
}

bool Profile::draws_on_a_source(const Command& command) const {
  const auto is_source = [](const Store& store) { return store.refills > 0; };
  return std::ranges::any_of(command.flows, [&](const Flow& flow) {
    return flow.gain && flow.stock != none && std::ranges::any_of(state.stocks[flow.stock].stores, is_source);
  });
}

const Pattern* Profile::refusal_of(int command) const {
  const std::optional<Pattern>& pattern =
      command != none && commands[command].refused ? commands[command].refused : reply.refused;
  return pattern ? &*pattern : nullptr;
}

const Cue* Profile::cue_of(std::string_view command) const {
  for (const ScriptStep& step : script) {
    for (const Cue& cue : step.cues) {
      if (cue.call.command == command) return &cue;
    }
  }
  return nullptr;
}

std::vector<const Role*> Profile::roles_barred_from(const Command& command) const {
  std::vector<const Role*> barred;
  for (int index = 0; const Role& role : roles) {
    if (!is_for(command.by, member_role | bit(index++))) barred.push_back(&role);
  }
  return barred;
}

}  // namespace foulplay

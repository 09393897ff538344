#include "harness/profile/sections.hpp"

namespace foulplay {
namespace {

using Scope = ProfilePointer::Scope;
using Use = ProfilePointer::Use;

class PointerList {
 public:
  explicit PointerList(Profile& profile) : profile_(profile) {}

  void state(const Section& table) {
    for (int index = 0; const auto& [name, node] : table.members_at("entities")) group(Section(node), index++);
    for (int index = 0; const Node& rule : table.items_at("on")) event(Section(rule), index++);
    if (profile_.state.evented()) return;
    for (const auto& [name, node] : table.members_at("balances")) add(node, Use::balance, Scope::state);
    const Fields optional = table.find("optional") ? table.at("optional").names() : Fields();
    for (const auto& [name, node] : table.members_at("values")) {
      if (!optional.contains(name)) add(node, Use::content, Scope::state);
    }
  }

  void effects(const Section& table, const Command& command) {
    for (std::size_t index = 0; const Node& node : table.items_at("effect")) {
      if (const Slot* slot = command.slot(command.effects[index++].slot))
        add(Section(node).find("field"), Use::effect, Scope::entity, slot->group);
    }
  }

  // Words such as "key" and "me", and constants, are no pointers.
  void add(const std::optional<Node>& node, Use use, Scope scope, int index = 0) {
    if (node && node->is_text() && node->text().starts_with('/'))
      profile_.pointers.push_back({node->whereabouts(), node->text(), use, scope, index});
  }

 private:
  void group(const Section& table, int index) {
    add(table.find("at"), Use::content, Scope::state);
    add(table.find("id"), Use::identity, Scope::entity, index);
    add(table.find("owner"), Use::identity, Scope::entity, index);
    for (const Node& field : table.items_at("private")) add(field, Use::secrecy, Scope::entity, index);
    for (const auto& [pointer, range] : table.members_at("ranges"))
      profile_.pointers.push_back({range.whereabouts(), pointer, Use::range, Scope::entity, index});
  }

  void event(const Section& table, int index) {
    for (const std::string_view verb : {"set", "replace", "merge", "upsert", "remove", "append"}) {
      for (const auto& [target, source] : table.members_at(verb))
        add(source, index_by_name(profile_.state.balances, target) == none ? Use::content : Use::balance, Scope::event,
            index);
    }
  }

  Profile& profile_;
};

}  // namespace

void list_pointers(const Section& root, Profile& profile) {
  PointerList list(profile);
  if (const auto state = root.find("state")) list.state(Section(*state));
  for (std::size_t index = 0; const auto& [name, node] : root.members_at("commands"))
    list.effects(Section(node), profile.commands[index++]);
  if (const auto reply = root.find("reply")) list.add(Section(*reply).find("reason"), Use::reason, Scope::refusal);
  if (const auto turns = root.find("turns")) list.add(Section(*turns).find("current"), Use::identity, Scope::state);
}

}  // namespace foulplay

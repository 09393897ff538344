#include "harness/model/scene.hpp"

#include <algorithm>

namespace foulplay {
namespace {

// A server that invents entities without end must not fill our memory.
constexpr std::size_t max_roster_bytes = std::size_t{4} << 20U;

void overlay(std::vector<json::value>& held, const std::vector<std::optional<json::value>>& given, bool delta) {
  held.resize(given.size());
  for (std::size_t index = 0; index < given.size(); ++index) {
    if (given[index]) {
      held[index] = *given[index];
    } else if (!delta) {
      held[index] = nullptr;
    }
  }
}

}  // namespace

void Scene::follow(const Event& event) {
  if (const auto* heard = std::get_if<Heard>(&event)) {
    for (const auto& [name, value] : heard->update->captures) variables.at(heard->seat)[name] = value;
    if (heard->update->has_state) show(*heard->update, views.at(heard->seat));
  } else if (const auto* connecting = std::get_if<Connecting>(&event)) {
    variables.at(connecting->seat) = *connecting->variables;
    views.at(connecting->seat).current = false;
  } else if (const auto* identified = std::get_if<Identified>(&event)) {
    const json::object& own = variables.at(identified->seat) = *identified->variables;
    if (const json::value* me = own.if_contains("me");
        me != nullptr && !me->is_null() && identified->seat != spectator_seat)
      views.at(identified->seat).me = text_of(*me);
  } else if (const auto* checkpoint = std::get_if<Checkpoint>(&event)) {
    if (!checkpoint->at_rest && roster_bytes_ > max_roster_bytes / 2) forget_the_departed();
  }
}

void Scene::show(const Update& update, View& view) {
  const bool delta = profile_.state.gone && view.current;
  if (!delta) view.entities.clear();
  for (const std::string& id : update.gone) {
    for (int group = 0; group < std::ssize(profile_.state.groups); ++group) view.entities.erase({group, id});
  }
  for (const auto& entity : update.entities) {
    view.entities[entity->key] = entity;
    auto& known = roster[entity->key];
    roster_bytes_ += entity->bytes - (known ? known->bytes : 0);
    if (known && known->owner != entity->owner) changed_hands.insert(entity->key);
    known = entity;
  }
  if (update.turn || !delta) view.turn = update.turn;
  overlay(view.balances, update.balances, delta);
  overlay(view.values, update.values, delta);
  view.current = true;
}

bool Scene::overwhelmed() const { return roster_bytes_ > max_roster_bytes; }

// A match under load may run for days.
void Scene::forget_the_departed() {
  std::erase_if(roster, [&](const auto& entry) {
    if (std::ranges::any_of(views, [&](const View& view) { return view.entities.contains(entry.first); })) return false;
    roster_bytes_ -= entry.second->bytes;
    changed_hands.erase(entry.first);
    return true;
  });
}

}  // namespace foulplay

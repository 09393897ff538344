#include "harness/model/scene.hpp"

#include <algorithm>

#include "harness/model/folding.hpp"
#include "harness/model/view_document.hpp"

namespace foulplay {
namespace {

// A server that invents entities without end must not fill our memory.
constexpr std::size_t max_roster_bytes = std::size_t{4} << 20U;
constexpr std::size_t max_folded_bytes = std::size_t{16} << 20U;
constexpr std::size_t max_post_bytes = std::size_t{1} << 20U;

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

Scene::Scene(const Profile& profile) : profile_(profile) {
  if (!profile.shares_views()) return;
  for (View& view : views) start_view(profile.state, view);
}

void Scene::follow(const Event& event) {
  if (const auto* heard = std::get_if<Heard>(&event)) {
    hear(*heard);
  } else if (const auto* connecting = std::get_if<Connecting>(&event)) {
    variables.at(connecting->seat) = *connecting->variables;
    // Where views are shared, a server may show nothing until something happens.
    views.at(connecting->seat).current = profile_.shares_views();

  } else if (const auto* identified = std::get_if<Identified>(&event)) {
    const json::object& own = variables.at(identified->seat) = *identified->variables;
    if (const json::value* me = own.if_contains("me")) name(identified->seat, *me);
  } else if (const auto* placed = std::get_if<Placed>(&event)) {
    View& view = views.at(placed->seat);
    view.standing = placed->standing;
    view.cast = placed->cast;
    take_stock(view);
  } else if (const auto* visit = std::get_if<Visit>(&event)) {
    doubled_ |= visit->action == Action::second_login;
  } else if (const auto* checkpoint = std::get_if<Checkpoint>(&event)) {
    if (std::exchange(doubled_, false)) forget_the_guest();
    last_post = std::exchange(post, {});
    if ((!checkpoint->at_rest || profile_.shared_world) && roster_bytes_ > max_roster_bytes / 2) forget_the_departed();
  }
}

void Scene::hear(const Heard& heard) {
  const Update& update = *heard.update;
  View& view = views.at(heard.seat);
  for (const auto& [variable, value] : update.captures) {
    variables.at(heard.seat)[variable] = value;
    if (variable == "me") name(heard.seat, value);
    for (int seat = 0; seat < seat_count && profile_.state.told_to_all.contains(variable); ++seat)
      variables.at(seat)[variable] = value;
  }
  if (update.whole) {
    post.whole &= (post.bytes += heard.text.size() + sizeof(Received)) <= max_post_bytes;
    if (post.whole) post.messages.push_back({heard.seat, update.whole, update.answers_query, heard.at});
  }
  if (!update.has_state) return;
  profile_.state.evented() ? fold(heard, view) : show(update, view);
  take_stock(view);
}

void Scene::name(int seat, const json::value& me) {
  if (me.is_null() || seat == spectator_seat) return;
  views.at(seat).me = text_of(me);
  take_stock(views.at(seat));
}

void Scene::take_stock(View& view) const {
  view.document = nullptr;
  if (!profile_.shares_views()) return;
  if (const int turn = profile_.turns ? index_by_name(profile_.state.values, profile_.turns->current) : none;
      turn != none)
    view.turn = view.values[turn].is_null() ? std::nullopt : std::optional(text_of(view.values[turn]));
  if (!profile_.has_rooms()) return;
  const json::value document = brief_document(profile_.state, view);
  const json::object holes = holes_of(view);
  view.roles = view.cast & member_role;
  for (int index = 0; const Role& role : profile_.roles) {
    if (role.when ? role.when->matches(document, &holes) : (view.cast & bit(index)) != 0) view.roles |= bit(index);
    ++index;
  }
  view.phase = none;
  for (int index = 0; index < std::ssize(profile_.phases); ++index) {
    if (profile_.phases[index].when.matches(document, &holes)) view.phase = index;
  }
}

void Scene::fold(const Heard& heard, View& view) {
  for (const Update::Folding& folding : heard.update->foldings) {
    fold_into(profile_.state, folding, view);
    const Fold& fold = *folding.fold;
    if (!folding.path.empty() || fold.verb == Fold::Verb::merge || fold.verb == Fold::Verb::append)
      folded_bytes_ += heard.text.size();
    for (const auto& entity : folding.entities) enlist(view.entities.at(entity->key));
    if (fold.part != Fold::Part::group || folding.path.empty()) continue;
    if (const auto changed = view.entities.find({fold.index, folding.path.front()}); changed != view.entities.end())
      enlist(changed->second);
  }
}

void Scene::enlist(const std::shared_ptr<const Entity>& entity) {
  auto& known = roster[entity->key];
  roster_bytes_ += entity->bytes - (known ? known->bytes : 0);
  if (known && known->owner != entity->owner) changed_hands.insert(entity->key);
  known = entity;
}

void Scene::show(const Update& update, View& view) {
  const bool delta = profile_.state.gone && view.current;
  if (!delta) view.entities.clear();
  for (const std::string& id : update.gone) {
    for (int group = 0; group < std::ssize(profile_.state.groups); ++group) view.entities.erase({group, id});
  }
  for (const auto& entity : update.entities) {
    view.entities[entity->key] = entity;
    enlist(entity);
  }
  if (update.turn || !delta) view.turn = update.turn;
  overlay(view.balances, update.balances, delta);
  overlay(view.values, update.values, delta);
  view.current = true;
}

void Scene::forget_the_guest() {
  views.at(guest_seat) = {};
  variables.at(guest_seat).clear();
  if (profile_.shares_views()) start_view(profile_.state, views.at(guest_seat));
}

bool Scene::overwhelmed() const { return roster_bytes_ > max_roster_bytes || folded_bytes_ > max_folded_bytes; }

// A match under load may run for days, and a shared world has no end of passers-by.
void Scene::forget_the_departed() {
  std::erase_if(roster, [&](const auto& entry) {
    if (std::ranges::any_of(views, [&](const View& view) { return view.entities.contains(entry.first); })) return false;
    roster_bytes_ -= entry.second->bytes;
    changed_hands.erase(entry.first);
    return true;
  });
}

}  // namespace foulplay

#include "harness/oracle/room_leaks.hpp"

#include <fmt/format.h>

#include <boost/algorithm/string/join.hpp>
#include <boost/algorithm/string/split.hpp>

#include "harness/oracle/disclosure.hpp"

namespace foulplay {
namespace {

// A pointer without its indices and ids, which differ from match to match.
std::string outline(const std::string& pointer) {
  std::vector<std::string> steps;
  boost::split(steps, pointer, [](char letter) { return letter == '/'; });
  for (std::string& step : steps) step = step.find_first_of("0123456789") == std::string::npos ? step : "*";
  return boost::join(steps, "/");
}

// The items that the round's command names, or else all; but for those that the server's clock has played before it.
json::array discarded_in(const Profile& profile, const Round& round, const Scene::Post& post, int value) {
  const Order* order = round.lone();
  if (order == nullptr || !order->plain() || order->turned_down() || !profile.commands[order->call().command].discards)
    return {};
  const json::array* held = round.before->at(order->seat()).values[value].if_array();
  if (held == nullptr) return {};
  json::array named;
  walk(order->call().args, "", [&](const std::string&, const json::value& node) {
    if (std::ranges::count(*held, node) > 0) named.push_back(node);
  });
  json::array items = named.empty() ? *held : named;
  for (const Scene::Received& received : post.messages) {
    if (received.seat == order->seat() || received.at >= order->sent_at) continue;
    walk(*received.message, "", [&](const std::string&, const json::value& node) {
      if (const auto* shown = std::ranges::find(items, node); shown != items.end()) items.erase(shown);
    });
  }
  return items;
}

}  // namespace

Leaks private_fields_of(const Profile& profile, int onlooker, const Entity& entity) {
  Leaks leaks;
  for (const std::string& pointer : profile.state.groups[entity.key.group].private_fields) {
    // A server may blank a field rather than leave it out.
    const json::value* value = find_at(entity.body, pointer);
    if (value == nullptr || value->is_null() || *value == json::array() || *value == json::object()) continue;
    leaks.found.push_back({nullptr, none, pointer, pointer + " is shown to the owner alone",
                           fmt::format("{} was sent {}", seat_name(onlooker), text_of(entity.body))});
  }
  return leaks;
}

void RoomLeaks::withhold(int onlooker, std::shared_ptr<const Entity> entity) {
  constexpr std::size_t most = 4096;
  if (withheld_.size() < most) withheld_.emplace_back(onlooker, std::move(entity));
}

Leaks RoomLeaks::judge(const Round& round, const Scene::Post& post) {
  // The server's clock may have played an item just after its owner was last shown its hand.
  for (Sighting& sighting : std::exchange(sightings_, {})) {
    const json::array* held = round.after->at(sighting.owner).values[sighting.value].if_array();
    if (!sighting.item || (held != nullptr && std::ranges::count(*held, *sighting.item) > 0))
      leaks_.found.push_back(std::move(sighting.leak));
  }
  for (const int value : profile_.state.one_of_a_kind) discarded_[value] = discarded_in(profile_, round, post, value);
  for (const Scene::Received& received : post.messages) {
    for (int seat = 0; seat < max_players && round.after->at(received.seat).standing != Standing::neighbour; ++seat) {
      if (seat == received.seat || !round.after->at(seat).current || round.after->at(seat).standing != Standing::member)
        continue;
      look_for_private_values(round, seat, received);
      look_for_dealt_items(round, seat, received);
      look_for_hidden_values(round, seat, received);
    }
  }
  look_at_entities(round);
  if (const Order* order = round.lone(); order != nullptr && order->plain() &&
                                         profile_.commands[order->call().command].for_members() &&
                                         round.after->at(order->seat()).standing == Standing::member)
    look_for_former_members(round, *order);
  return std::exchange(leaks_, {});
}

// What is disclosed at either checkpoint may have been so when it was sent.
void RoomLeaks::look_at_entities(const Round& round) {
  for (const auto& [onlooker, entity] : std::exchange(withheld_, {})) {
    const auto disclosed = [&](const Views& views) {
      const auto* owner = std::ranges::find_if(views, [&](const View& view) { return view.owns(*entity); });
      return is_disclosed(profile_, profile_.state.groups[entity->key.group].name,
                          owner == views.end() ? nullptr : owner, views.at(onlooker), entity->body);
    };
    // A seat may learn its own name only with its first state.
    if (!round.after->at(onlooker).owns(*entity) && !disclosed(*round.before) && !disclosed(*round.after))
      std::ranges::move(private_fields_of(profile_, onlooker, *entity).found, std::back_inserter(leaks_.found));
  }
}

void RoomLeaks::look_for_private_values(const Round& round, int owner, const Scene::Received& received) {
  const View& view = round.after->at(owner);
  if (profile_.state.private_names.empty() || view.me == round.after->at(received.seat).me) return;
  leaks_.looked_for.emplace("private values");
  for (const auto& leak : private_values_in(profile_, view, round.after->at(received.seat), *received.message)) {
    const View earlier{.me = view.me,
                       .balances = view.balances,
                       .values = view.values,
                       .roles = round.before->at(owner).roles,
                       .phase = round.before->at(owner).phase};
    if (std::ranges::count(private_values_in(profile_, earlier, round.before->at(received.seat), *received.message),
                           leak) == 0)
      continue;
    leaks_.found.push_back({nullptr, none, leak.first + " in " + outline(leak.second),
                            leak.first + " is shown to its owner alone",
                            fmt::format("{} was sent {}'s at {} in {}", seat_name(received.seat), seat_name(owner),
                                        leak.second, text_of(*received.message))});
  }
}

// As no other seat has such an item, it is a leak under any name.
void RoomLeaks::look_for_dealt_items(const Round& round, int owner, const Scene::Received& received) {
  const View& onlooker = round.after->at(received.seat);
  for (const int value : profile_.state.one_of_a_kind) {
    const std::string& name = profile_.state.values[value].name;
    const auto holds = [&](const View& view, const json::value& item) {
      const json::array* items = view.values[value].if_array();
      return items != nullptr && std::ranges::count(*items, item) > 0;
    };
    const auto is_discarded = [&](const json::value& item) {
      return std::ranges::count(discarded_.at(value), item) > 0 && round.lone()->seat() == owner;
    };
    // One that was in play before may have been shown, and then dealt again.
    const auto is_secret = [&](const json::value& item) {
      if (is_discarded(item)) return true;
      const auto had_it = [&](const View& view) {
        return &view != &round.before->at(owner) && view.current && holds(view, item);
      };
      const auto names_it = [&](const Order& each) {
        return std::ranges::any_of(each.call().args, [&](const auto& argument) { return argument.value() == item; });
      };
      return holds(round.after->at(owner), item) && !holds(onlooker, item) &&
             std::ranges::none_of(*round.before, had_it) && std::ranges::none_of(round.orders, names_it);
    };
    if (onlooker.me == round.after->at(owner).me ||
        is_disclosed(profile_, name, &round.after->at(owner), onlooker, *received.message))
      continue;
    leaks_.looked_for.insert(name);
    walk(*received.message, "", [&](const std::string& place, const json::value& node) {
      constexpr std::size_t most = 256;
      if (node.is_number() || node.is_null() || !is_secret(node) || sightings_.size() == most) return;
      sightings_.push_back({owner,
                            value,
                            is_discarded(node) ? std::nullopt : std::optional(node),
                            {nullptr, none, name + " in " + outline(place), name + " is shown to its owner alone",
                             fmt::format("{} was sent {}'s {} at {} in {}", seat_name(received.seat), seat_name(owner),
                                         text_of(node), place, text_of(*received.message))}});
    });
  }
}

void RoomLeaks::look_for_hidden_values(const Round& round, int knower, const Scene::Received& received) {
  const View& onlooker = round.after->at(received.seat);
  for (const HiddenValue& hidden : profile_.state.hidden) {
    const json::value& secret = round.after->at(knower).values[hidden.value];
    const std::string& name = profile_.state.values[hidden.value].name;
    const json::value* placeholder = profile_.state.initial.if_contains(name);
    if ((onlooker.roles & hidden.from) == 0 || (round.after->at(knower).roles & hidden.from) != 0 || is_blank(secret) ||
        (placeholder != nullptr && same(*placeholder, secret)) || !is_for(hidden.during, bit(onlooker.phase)))
      continue;
    leaks_.looked_for.insert(name);
    // A number or a flag could be anything else, but for where the profile reads it.
    const std::string place =
        secret.is_string() || secret.is_structured() ? place_showing(*received.message, secret) : "";
    if (place.empty() && !same(onlooker.values[hidden.value], secret)) continue;
    leaks_.found.push_back({nullptr, none, name, name + " is hidden from this seat's role",
                            fmt::format("{} was sent {}{}", seat_name(received.seat), text_of(secret),
                                        place.empty() ? "" : " at " + place)});
  }
}

void RoomLeaks::look_for_former_members(const Round& round, const Order& order) {
  const View& sender = round.after->at(order.seat());
  for (int seat = 0; seat < max_players; ++seat) {
    const View& former = round.after->at(seat);
    if (former.standing != Standing::left && former.standing != Standing::kicked) continue;
    for (std::size_t index = 0; index < sender.values.size(); ++index) {
      const json::value& value = sender.values[index];
      const std::string& name = profile_.state.values[index].name;
      const auto had_it = [&](int who) { return same(round.before->at(who).values[index], value); };
      if (had_it(order.seat()) || had_it(seat) || is_blank(value) || profile_.state.drifts.contains(name)) continue;
      leaks_.looked_for.emplace("former members");
      if (!same(former.values[index], value)) continue;
      leaks_.found.push_back({order.message.get(), none,
                              former.standing == Standing::left ? "seen after leaving" : "seen after a kick",
                              "one who is no longer in the room is not shown its play",
                              fmt::format("{} was shown {}: {}", seat_name(seat), name, text_of(value))});
    }
  }
}

}  // namespace foulplay

#include "harness/oracle/round.hpp"

#include <fmt/core.h>

#include <boost/json/serialize.hpp>
#include <cmath>

namespace foulplay {

double Account::excess() const {
  const double beyond = after - before - std::min(std::max(after - before, allowed.low), allowed.high);
  return std::abs(beyond) <= 1e-9 * std::max(1.0, std::abs(before)) ? 0 : beyond;
}

Fields harm_in(const Round& round, const Profile& profile) {
  Fields fields;
  const int command = round.suspect == nullptr ? none : round.suspect->call().command;
  for (const Change& change : round.unexplained)
    fields.insert(change.field == told && command != none ? profile.commands[command].sign() : change.field);
  return fields;
}

Fields harm_in(const Account& account, const Profile& profile) {
  return account.adds_up() ? Fields() : Fields{profile.state.balances[account.balance].name};
}

Fields harm_in(const Order& order, const Profile& profile) {
  const bool by_pattern = obeyed(order) && !order.answered && order.call().command != none;
  return by_pattern ? Fields{profile.commands[order.call().command].sign()} : Fields();
}

Fields harm_in_obeying(const Order& order, const Round& round, const Profile& profile) {
  const Command& command = profile.commands[order.call().command];
  return order.answered || command.accepted || command.announced ? harm_in(order, profile) : round.moved;
}

bool may_be_repriced(const Round& round, const Order& order, const Command& command, const Amount& amount) {
  const Slot* by = command.slot(amount.by);
  if (by == nullptr || amount.field.empty() || (by->names_entity() && !amount.prices.empty())) return false;
  return std::ranges::any_of(
      round.orders, [&](const Order& other) { return may_act(other) && other.call().command != order.call().command; });
}

int unsteady_names(const Round& round, const Order& order, const Profile& profile) {
  const View& before = round.before->at(order.seat());
  const View& after = round.after->at(order.seat());
  int unsteady = 0;
  for (const Slot& slot : profile.commands[order.call().command].slots) {
    for (const EntityKey& key : keys_named(order.call().args, slot)) {
      const auto was = before.entities.find(key);
      const auto is = after.entities.find(key);
      const bool steady = was != before.entities.end() && is != after.entities.end() &&
                          (was->second == is->second || after.owns(*is->second) || !profile.promises.fog);
      unsteady += steady ? 0 : 1;
    }
  }
  return unsteady;
}

int seat_named(const json::object& args, std::string_view slot, const Views& views) {
  const json::value* name = args.if_contains(slot);
  for (int seat = 0; name != nullptr && seat < max_players; ++seat) {
    if (views.at(seat).me == text_of(*name)) return seat;
  }
  return none;
}

std::string describe_holdings(const Views& views, const Profile& profile) {
  constexpr std::size_t most_bytes = std::size_t{32} * 1024;
  std::string text;
  for (int seat = 0; seat < max_players; ++seat) {
    const View& view = views.at(seat);
    const auto line = [&](std::string_view name, const json::value& value) {
      if (text.size() < most_bytes) text += fmt::format("{}: {} {}\n", seat_name(seat), name, json::serialize(value));
    };
    for (std::size_t index = 0; index < view.balances.size(); ++index)
      line(profile.state.balances[index].name, view.balances[index]);
    for (std::size_t index = 0; index < view.values.size(); ++index)
      line(profile.state.values[index].name, view.values[index]);
    for (const auto& [key, entity] : view.entities) {
      if (view.owns(*entity)) line(profile.state.groups[key.group].name + ' ' + key.id, entity->body);
    }
  }
  return text;
}

std::string describe(const std::vector<Change>& changes, const Profile& profile) {
  constexpr std::size_t shown = 3;
  std::string text;
  for (const Change& change : std::span(changes).first(std::min(shown, changes.size()))) {
    text += (text.empty() ? "" : "; ") + seat_name(change.seat);
    if (change.field == disconnected || change.field == told) {
      text += change.field == disconnected
                  ? " was disconnected"
                  : (change.shared ? " was sent " : " was named as the sender of ") + text_of(change.after);
      continue;
    }
    text += "'s ";
    if (change.entity)
      text += fmt::format("{} {}: ", profile.state.groups[change.entity->group].name, change.entity->id);
    text += change.field;
    if (change.field != appears && change.field != vanishes) {
      text += fmt::format(" went from {} to {}", json::serialize(change.before), json::serialize(change.after));
    }
  }
  return changes.size() > shown ? fmt::format("{}; and {} more", text, changes.size() - shown) : text;
}

}  // namespace foulplay

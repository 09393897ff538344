#include "harness/oracle/signs.hpp"

namespace foulplay {
namespace {

json::object holes_of(const Order& order, const Scene& scene, int seat) {
  json::object holes = order.call().args;
  for (const auto& [name, value] : scene.variables.at(seat)) holes.emplace(name, value);
  // A value that the server has converted or replaced is still this order's.
  if (order.call().foul != Foul::fair || order.call().doubtful) {
    for (const auto& [name, value] : order.call().args) holes.erase(name);
  }
  return holes;
}

std::vector<const json::value*> matching(const Scene& scene, int seat, const Pattern* pattern,
                                         const json::object* holes) {
  std::vector<const json::value*> found;
  for (const Scene::Received& each : scene.post.messages) {
    if (pattern != nullptr && each.seat == seat && !each.answers_query && pattern->matches(*each.message, holes))
      found.push_back(each.message.get());
  }
  return found;
}

void refuse(const Profile& profile, const json::value& message, Order& order) {
  const json::value* reason = profile.reply.reason ? find_at(message, *profile.reply.reason) : nullptr;
  order.reason = text_of(reason != nullptr ? *reason : message).substr(0, 4096);
  order.outcome = profile.reply.outcome_of_refusal(order.reason);
}

// `sent` is all that one seat sent in the round. Another seat's command may cause a message that reads like a yes.
void read_replies(const Profile& profile, const Scene& scene, const std::vector<Order*>& sent, bool alone) {
  const Order& first = *sent.front();
  const bool alike = std::ranges::all_of(sent, [&](const Order* order) {
    return order->call().command == first.call().command && order->call().args == first.call().args &&
           order->call().foul == first.call().foul && order->kind == first.kind && !order->lost == !first.lost;
  });
  for (std::size_t index = 0; index < sent.size(); ++index) {
    Order& order = *sent[index];
    if (order.kind != Order::Kind::command || order.outcome != Outcome::unknown) continue;
    const auto refusals = matching(scene, order.seat(), profile.refusal_of(order.call().command), nullptr);
    // Of several that are alike, it makes no difference which were refused.
    const std::size_t passed = sent.size() - std::min(refusals.size(), sent.size());
    if (index >= passed && (alike || passed == 0)) refuse(profile, *refusals[index - passed], order);
    if (order.turned_down() || order.call().command == none || !alone || (!alike && !refusals.empty())) continue;
    const Command& command = profile.commands[order.call().command];
    if (profile.state.drifts.contains(command.sign())) continue;
    const json::object holes = holes_of(order, scene, order.seat());
    for (const auto* yes : {&command.accepted, &command.announced}) {
      if (*yes && matching(scene, order.seat(), &**yes, &holes).size() >= passed) order.outcome = Outcome::accepted;
    }
  }
}

void read_announcement(const Pattern& pattern, const Scene& scene, const Order& order, Announcements& found) {
  for (int seat = 0; seat < max_players; ++seat) {
    if (seat == order.seat() || is_outside(scene.views.at(seat).standing)) continue;
    const json::object own = holes_of(order, scene, order.seat());
    if (const auto heard = matching(scene, seat, &pattern, &own); !heard.empty())
      found.heard.push_back({.seat = seat, .field = std::string(told), .after = *heard.front(), .shared = true});
    if (!order.call().claims_rival || !pattern.mentions("me") || !scene.views.at(seat).me) continue;
    const json::object theirs = holes_of(order, scene, seat);
    if (const auto heard = matching(scene, seat, &pattern, &theirs); !heard.empty())
      found.impersonations.push_back({.seat = seat, .field = std::string(told), .after = *heard.front()});
  }
}

}  // namespace

Announcements read_signs(const Profile& profile, const Scene& scene, std::vector<Order>& orders) {
  // The time that it takes goes with the square, and a flood's outcomes are no use one by one.
  constexpr std::size_t most_orders = 64;
  Announcements found;
  if (!profile.keeps_messages || !scene.post.whole || orders.size() > most_orders) return found;
  std::map<int, std::vector<Order*>> by_seat;
  for (Order& order : orders) {
    if (order.kind == Order::Kind::command || order.kind == Order::Kind::noise) by_seat[order.seat()].push_back(&order);
  }
  // In a race for what can be had once, the losers are told so.
  const int first = orders.empty() ? none : orders.front().call().command;
  const bool race =
      first != none && profile.commands[first].once && profile.refusal_of(first) != nullptr &&
      std::ranges::all_of(orders, [&](const Order& order) { return order.call().command == first && !order.lost; });
  for (const auto& [seat, sent] : by_seat) read_replies(profile, scene, sent, by_seat.size() == 1 || race);
  if (const int command = orders.size() == 1 ? orders.front().call().command : none; command != none) {
    if (const auto& announced = profile.commands[command].announced;
        announced && !profile.state.drifts.contains(profile.commands[command].sign()))
      read_announcement(*announced, scene, orders.front(), found);
  }
  return found;
}

Fields unprompted_signs(const Profile& profile, const Scene& scene, int seat) {
  Fields signs;
  for (const Command& command : profile.commands) {
    for (const auto* yes : {&command.accepted, &command.announced}) {
      if (*yes && !matching(scene, seat, &**yes, &scene.variables.at(seat)).empty()) signs.insert(command.sign());
    }
  }
  return signs;
}

bool may_be_refused(const Profile& profile, const Scene& scene, const Order& order) {
  return !matching(scene, order.seat(), profile.refusal_of(order.call().command), nullptr).empty();
}

}  // namespace foulplay

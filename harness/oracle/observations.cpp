#include "harness/oracle/observations.hpp"

#include <algorithm>
#include <boost/container_hash/hash.hpp>
#include <cmath>

#include "harness/oracle/signs.hpp"

namespace foulplay {
namespace {

// Only the start of a reason counts, as a server may end it with an id or an amount.
std::size_t feature_of(const Order& order, const Round& round, int phase) {
  constexpr std::size_t reason_letters = 12;
  const bool moved_money =
      std::ranges::any_of(round.accounts, [](const Account& account) { return account.after != account.before; });
  return boost::hash_value(std::tuple(order.call().command, order.kind, order.outcome, order.call().foul,
                                      order.message->fault, moved_money, phase,
                                      std::string_view(order.reason).substr(0, reason_letters)));
}

bool is_a_step(const Profile& profile, int command) {
  return std::ranges::any_of(profile.workflows, [&](const Workflow& workflow) {
    return std::ranges::count(workflow.moves, command, &Workflow::Move::command) > 0;
  });
}

}  // namespace

// What a connection does to its own seat is no motion of the world's.
void Observations::note_motion(const Round& round, const Attendance& attendance) {
  for (const Change& change : round.unexplained) {
    if (!attendance.came_alone(change.seat)) log_.moved(change.field, 0);
  }
  for (const Account& account : round.accounts) {
    if (account.drift != 0 && account.last == nullptr && !attendance.came_alone(account.seat))
      log_.moved(profile_.state.balances[account.balance].name, std::abs(account.drift));
  }
  if (!round.orders.empty()) return;
  for (int seat = 0; seat < max_players && profile_.keeps_messages; ++seat) {
    for (const std::string& sign : unprompted_signs(profile_, scene_, seat)) log_.moved(sign, 0);
  }
}

void Observations::note_outcomes(const Round& round) {
  PlayResult& result = log_.result();
  for (const Order& order : round.orders) {
    log_.feature(feature_of(order, round, scene_.views.at(order.seat()).phase));
    // What a step of a workflow comes to depends on the one before.
    if (const int step = order.call().command; is_a_step(profile_, step)) {
      log_.feature(boost::hash_value(std::tuple(last_step_, step, order.outcome)));
      last_step_ = obeyed(order) ? step : last_step_;
    }
    if (order.call().foul != Foul::fair) result.last_foul = order.message;
    if (!order.plain()) continue;
    const Command& command = profile_.commands[order.call().command];
    const std::string& name = command.name;
    // An echo server can do no more than answer.
    const bool at_best = order.answered && order.outcome == Outcome::unknown && !profile_.state.declared() &&
                         profile_.reply.style == ReplyFormat::Style::each;
    if ((obeyed(order) || at_best) && std::exchange(last_obeyed_, &command) != &command) result.succeeded.insert(name);
    result.bytes[name] = order.message->payload.size();
    if (order.turned_down()) result.refused[name] = order.reason;
    if (round.lone() != nullptr && (profile_.has_rooms() || profile_.state.refresh != StateFormat::Refresh::pushed))
      result.moves[name].insert(round.moved.begin(), round.moved.end());
    const int witness = order.seat() < max_players ? rival_of(order.seat()) : 0;
    if (round.after != nullptr && !order.message->scripted &&
        round.after->at(witness).phase != round.before->at(witness).phase)
      result.leads_to[name] = round.after->at(witness).phase;
    if (command.unseen && order.outlived() && !order.turned_down()) result.outlived.insert(name);
  }
  if (round.visit ||
      !std::ranges::all_of(round.orders, [](const Order& order) { return order.plain() && !order.turned_down(); }))
    return;
  // Among its drift, what a command does to another seat's balance is not unexplained, but it must be learnt.
  for (const Account& account : round.accounts) {
    if (round.lone() != nullptr && account.drift != 0 && account.last == nullptr)
      result.touches[profile_.commands[round.lone()->call().command].name].insert(
          profile_.state.balances[account.balance].name);
  }
  if (round.side_effects.empty()) return;
  Fields& fields = profile_.shares_views() && round.lone() != nullptr
                       ? result.touches[profile_.commands[round.lone()->call().command].name]
                       : result.side_effects[last_obeyed_ == nullptr ? "" : last_obeyed_->name];
  fields.insert(round.side_effects.begin(), round.side_effects.end());
}

}  // namespace foulplay

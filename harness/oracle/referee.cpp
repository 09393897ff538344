#include "harness/oracle/referee.hpp"

#include <algorithm>
#include <boost/container_hash/hash.hpp>

#include "harness/oracle/blame.hpp"

namespace foulplay {
namespace {

// A server that invents entities without end must not fill our memory.
constexpr std::size_t max_roster_bytes = std::size_t{4} << 20U;

// Only the start of a reason counts, as a server may end it with an id or an amount.
std::uint32_t feature_of(const Order& order, const Round& round) {
  constexpr std::size_t reason_letters = 12;
  const bool moved_money =
      std::ranges::any_of(round.accounts, [](const Account& account) { return account.after != account.before; });
  return static_cast<std::uint32_t>(
      boost::hash_value(std::tuple(order.command, order.kind, order.outcome, order.foul, order.message->fault,
                                   moved_money, order.reason.substr(0, reason_letters))));
}

}  // namespace

Referee::Referee(const OracleContext& context, const RuleSet& rules, Mode mode)
    : context_(context), mask_(context.profile), bookkeeper_(context.profile, mask_) {
  for (const RuleInfo& rule : all_rules()) {
    if (rules.contains(rule.id) && !rule.bare && (rule.applies == nullptr || rule.applies(context.profile, mode)))
      oracles_.push_back(oracle_makers().at(rule.id)(rule, context));
  }
}

void Referee::heard(const Heard& heard) {
  for (const auto& entity : heard.update->entities) {
    auto& known = census_.roster[entity->key];
    census_.roster_bytes += entity->bytes - (known ? known->bytes : 0);
    if (known && known->owner != entity->owner) census_.changed_hands.insert(entity->key);
    known = entity;
    if (!before_.at(heard.seat).entities.contains(entity->key)) census_.glimpsed.at(heard.seat).insert(entity->key);
  }
  for (const auto& oracle : oracles_) oracle->on_heard(heard);
}

void Referee::settled(Order order) {
  for (const auto& oracle : oracles_) oracle->on_settled(order);
  if (!order.message->chore) orders_.push_back(std::move(order));
}

void Referee::closed(const Closure& closure) {
  Closure judged = closure;
  // A server may throw out a cheat, and whether a command was one shows only against the census.
  for (const Order& sent : orders_) {
    if (sent.seat() != closure.seat || judged.fouled) continue;
    Order order = sent;
    appraise(order, context_.profile, census_, context_.views, Round{.before = &before_});
    judged.fouled |= order.foul != Foul::fair || order.doubtful || order.claims_rival ||
                     order.outcome == Outcome::refused ||
                     (order.lost && order.command != none && !context_.profile.commands[order.command].costs.empty());
  }
  for (const auto& oracle : oracles_) oracle->on_closure(judged);
}

void Referee::backlog(const Backlog& backlog) {
  for (const auto& oracle : oracles_) oracle->on_backlog(backlog);
}

void Referee::replayed(std::string_view difference) {
  for (const auto& oracle : oracles_) oracle->on_replayed(difference);
}

Round Referee::open_round(const Views* before) {
  Round round{.orders = std::exchange(orders_, {}), .before = before, .visit = std::exchange(visit_, std::nullopt)};
  for (Order& order : round.orders) appraise(order, context_.profile, census_, context_.views, round);
  return round;
}

void Referee::checkpoint() {
  Round round = open_round(&before_);
  round.after = &context_.views;
  for (const Order& order : round.orders) {
    if (may_act(order)) mask_.widen(order);
  }
  std::vector<Change> changes = find_changes(context_.profile, before_, context_.views, mask_);
  // Where no reply says so, a command shows that it was accepted by changing something.
  if (round.lone() != nullptr && round.lone()->plain() && !round.lone()->lost &&
      (!changes.empty() || before_.front().turn != context_.views.front().turn)) {
    Outcome& outcome = round.orders.front().outcome;
    if (outcome == Outcome::unknown) outcome = Outcome::accepted;
  }
  round.accounts = bookkeeper_.balance(round);
  assign_blame(round, std::move(changes), context_.profile);
  close_round(round);
  // What an obeyed foul set going has been reported, and must not be blamed on the next case too.
  for (const Order& order : round.orders) {
    if (!may_act(order) && (obeyed(order) || round.blames(order))) mask_.widen(order);
  }
  for (std::vector<Finding>& findings = context_.log.result().findings; findings_with_state_ < findings.size();
       ++findings_with_state_) {
    findings[findings_with_state_].before = describe_holdings(before_, context_.profile);
    findings[findings_with_state_].after = describe_holdings(context_.views, context_.profile);
  }
  before_ = context_.views;
}

void Referee::judge_answers() {
  close_round(open_round(nullptr));
  if (census_.roster_bytes > max_roster_bytes / 2) forget_the_departed();
}

bool Referee::overwhelmed() const { return census_.roster_bytes > max_roster_bytes; }

// A match under load may run for days.
void Referee::forget_the_departed() {
  std::erase_if(census_.roster, [&](const auto& entry) {
    if (std::ranges::any_of(context_.views, [&](const View& view) { return view.entities.contains(entry.first); }))
      return false;
    census_.roster_bytes -= entry.second->bytes;
    census_.changed_hands.erase(entry.first);
    return true;
  });
}

void Referee::close_round(const Round& round) {
  note_outcomes(round);
  for (const auto& oracle : oracles_) oracle->on_round(round);
  census_.glimpsed = {};
}

void Referee::note_outcomes(const Round& round) {
  PlayResult& result = context_.log.result();
  for (const Order& order : round.orders) {
    result.features.insert(feature_of(order, round));
    if (!order.plain()) continue;
    const std::string& name = context_.profile.commands[order.command].name;
    // An echo server can do no more than answer.
    const bool at_best = order.answered && order.outcome == Outcome::unknown && !context_.profile.state.when &&
                         context_.profile.reply.style == ReplyFormat::Style::each;
    if (obeyed(order) || at_best) result.succeeded.insert(last_obeyed_ = name);
    if (order.turned_down()) result.refused[name] = order.reason;
  }
  if (round.visit ||
      !std::ranges::all_of(round.orders, [](const Order& order) { return order.plain() && !order.turned_down(); }))
    return;
  for (const Change& change : round.unexplained) result.side_effects[last_obeyed_].insert(change.field);
}

}  // namespace foulplay

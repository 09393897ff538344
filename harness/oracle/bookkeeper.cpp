#include "harness/oracle/bookkeeper.hpp"

#include <algorithm>

namespace foulplay {
namespace {

constexpr double unbounded = std::numeric_limits<double>::infinity();

Account* account_of(std::vector<Account>& accounts, int seat, int balance) {
  const auto found =
      std::ranges::find_if(accounts, [&](const Account& each) { return each.seat == seat && each.balance == balance; });
  return found == accounts.end() ? nullptr : &*found;
}

void receive(Account& account, const Order& order, Range amount) {
  account.allowed.low += amount.low;
  account.allowed.high += amount.high;
  account.funds += amount.high;
  account.last = &order;
}

bool declares(const std::vector<Amount>& amounts, int balance) {
  return std::ranges::count(amounts, balance, &Amount::balance) > 0;
}

}  // namespace

std::vector<Account> Bookkeeper::balance(const Round& round) {
  std::vector<Account> accounts;
  for (int seat = 0; seat < max_players; ++seat) {
    for (int index = 0; index < std::ssize(profile_.state.balances); ++index) {
      const auto before = round.before->at(seat).balance(index);
      const auto after = round.after->at(seat).balance(index);
      const std::string& name = profile_.state.balances[index].name;
      if (!before || !after || mask_.covers(seat, name)) continue;
      accounts.push_back({.seat = seat,
                          .balance = index,
                          .before = *before,
                          .after = *after,
                          .funds = *before,
                          .drifts = profile_.state.drifts.contains(name)});
    }
  }
  removed_.clear();
  for (const Order& order : round.orders) {
    if (may_act(order)) post(order, round, accounts);
  }
  for (Account& account : accounts) {
    double& owed = owed_[{account.seat, account.balance}];
    const double paid = std::clamp(account.after - account.before - account.allowed.high, 0.0, owed);
    account.owed = owed > 0;
    account.allowed.high += owed;
    account.funds += owed;
    // Income is no instalment of a refund.
    if (paid < unbounded && (!account.drifts || paid == owed)) owed -= paid;
  }
  allow_for_drift(round, accounts);
  return accounts;
}

// Nobody has said how fast a balance drifts, but another seat's shows it.
void Bookkeeper::allow_for_drift(const Round& round, std::vector<Account>& accounts) const {
  if (std::ranges::none_of(accounts, &Account::drifts)) return;
  // Two seats' views may be an instalment apart.
  constexpr double slack = 2;
  const bool on_trial = round.visit || !promised_.empty() || !std::ranges::all_of(round.orders, may_act);
  for (Account& account : accounts) account.drift = account.drifts ? account.excess() : 0;
  for (Account& account : accounts) {
    if (!account.drifts) continue;
    Range drift = account.last == nullptr && !on_trial ? Range{-unbounded, unbounded} : Range{};
    for (const Account& other : accounts) {
      if (other.seat == account.seat || other.balance != account.balance) continue;
      drift = {std::min(drift.low, slack * other.drift), std::max(drift.high, slack * other.drift)};
    }
    account.allowed = {account.allowed.low + drift.low, account.allowed.high + drift.high};
    account.funds += drift.high;
  }
}

// What is conserved may pass between seats in ways that no one command declares, such as a wager that is paid out.
bool Bookkeeper::is_left_to_conservation(const Order& order, const Account& account) const {
  const Command& command = profile_.commands[order.call().command];
  if (account.seat == order.seat())
    return std::ranges::any_of(
        command.flows, [&](const Flow& flow) { return flow.amount.balance == account.balance && flow.spread > 0; });
  const bool is_priced = declares(command.costs, account.balance) || declares(command.gains, account.balance);
  return index_by_name(profile_.state.stocks, profile_.state.balances[account.balance].name) != none &&
         !(order.call().claims_rival && is_priced) &&
         std::ranges::none_of(command.costs, [](const Amount& cost) { return !cost.to.empty(); });
}

void Bookkeeper::post(const Order& order, const Round& round, std::vector<Account>& accounts) {
  for (Account& account : accounts) {
    const bool undeclared =
        order.call().command == none || ((!profile_.state.exact || account.drifts) && account.seat == order.seat() &&
                                         !declares(profile_.commands[order.call().command].costs, account.balance) &&
                                         !declares(profile_.commands[order.call().command].gains, account.balance));
    const bool touched =
        !undeclared && account.seat != order.seat() &&
        profile_.commands[order.call().command].touches.contains(profile_.state.balances[account.balance].name);
    if (undeclared || touched || is_left_to_conservation(order, account))
      receive(account, order, {-unbounded, unbounded});
    if (account.seat == order.seat() && account.last == nullptr) account.last = &order;
  }
  if (order.call().command == none) return;
  const Command& command = profile_.commands[order.call().command];
  for (const Amount& cost : command.costs) post_cost(order, cost, round, accounts);
  for (const Amount& gain : command.gains) {
    if (Account* account = account_of(accounts, order.seat(), gain.balance)) post_gain(order, gain, round, *account);
  }
  for (const Effect& effect : command.effects) {
    if (!effect.gone || !obeyed(order) || order.call().doubtful) continue;
    for (EntityKey& key : keys_named(order.call().args, *command.slot(effect.slot))) removed_.insert(std::move(key));
  }
}

void Bookkeeper::post_cost(const Order& order, const Amount& cost, const Round& round,
                           std::vector<Account>& accounts) const {
  const Range price = worth(order, cost, round, removed_);
  if (Account* payer = account_of(accounts, order.seat(), cost.balance)) {
    payer->allowed.low -= price.high;
    payer->allowed.high -= price.low;
    payer->spent += price.low;
    payer->dearest = std::max(payer->dearest, price.low);
    payer->last = &order;
  }
  if (cost.to.empty()) return;
  for (Account& payee : accounts) {
    const bool named = payee.seat == seat_named(order.call().args, cost.to, *round.after);
    if (payee.balance == cost.balance && (named || order.call().doubtful)) receive(payee, order, price);
  }
}

void Bookkeeper::post_gain(const Order& order, const Amount& gain, const Round& round, Account& account) {
  if (!gain.later) return receive(account, order, worth(order, gain, round, removed_));
  std::set<EntityKey>& promised = promised_[&gain];
  owed_[{account.seat, account.balance}] += worth(order, gain, round, promised).high;
  if (const Slot* by = profile_.commands[order.call().command].slot(gain.by); by != nullptr && !order.call().doubtful) {
    for (EntityKey& key : keys_named(order.call().args, *by)) promised.insert(std::move(key));
  }
}

// Entities in `spent` count for nothing.
Range Bookkeeper::worth(const Order& order, const Amount& amount, const Round& round,
                        const std::set<EntityKey>& spent) const {
  const Command& command = profile_.commands[order.call().command];
  const Slot* by = command.slot(amount.by);
  const bool by_entity = by != nullptr && by->names_entity();
  if (order.call().ambiguous || (order.call().doubtful && std::ranges::any_of(command.slots, &Slot::lenient)))
    return {0, unbounded};
  if (may_be_repriced(round, order, command, amount)) return {0, unbounded};
  Range sum;
  json::object args = order.call().args;
  if (by_entity) {
    double dearest = !amount.prices.empty() ? 0 : amount.field.empty() ? amount.unit : unbounded;
    for (const auto& [key, price] : amount.prices) dearest = std::max(dearest, price);
    const std::string field = top_field(amount.field.fill(args, Template::Syntax::header));
    json::array settled;
    for (const EntityKey& key : keys_named(args, *by)) {
      if (spent.contains(key)) continue;
      const bool known = entity_shown(*round.before, order.seat(), *by, key) != nullptr;
      // Made or changed since the view was taken, it may be worth anything on the price list.
      const bool unsure = known ? mask_.covers(key, field) || mask_.covers(key, vanishes)
                                : round.lone() == nullptr || mask_.covers(order.seat(), appears);
      if (known && (!unsure || (amount.later && !mask_.covers(key, field)))) {
        settled.emplace_back(key.id);
      } else if (unsure) {
        sum.high += amount.times.empty() ? dearest : unbounded;
      }
    }
    args[by->name] = by->list || settled.empty() ? json::value(settled) : settled.front();
  }
  const auto exact = evaluate(amount, command, args, *round.before, order.seat());
  if (!exact) return {0, unbounded};
  const bool certain = obeyed(order) && !order.call().doubtful;
  return {certain ? *exact : std::min(0.0, *exact), sum.high + *exact};
}

}  // namespace foulplay

#include "harness/play/spending.hpp"

#include <algorithm>
#include <cmath>

#include "harness/codec/functions.hpp"
#include "harness/model/examples.hpp"

namespace foulplay {
namespace {

// A way to spend: one command with its choices made, which costs `unit` up to `most` times over.
struct Coin {
  Call call;
  std::string times;
  std::int64_t unit = 0;
  std::int64_t most = 1;
  bool transfer = false;
};

// What the adapter says that a plain use of the command costs now.
double price_now(const Command& command, const Amount& cost, const Situation& situation) try {
  json::object args = choose_args({command.name}, command, situation).value_or(json::object());
  add_amounts(command, situation, args);
  return std::clamp(evaluate(cost, command, args, situation.views, situation.seat).value_or(0), 0.0, 1e15);
} catch (const Untranslatable&) {
  return 0;
}

std::vector<Coin> coins_for(int balance, const Situation& situation, const Fields& failed) {
  const Profile& profile = situation.profile;
  std::vector<Coin> coins;
  for (const Command& command : profile.commands) {
    if (failed.contains(command.name) || !command.setup.empty() || command.twin == Command::Twin::failed) continue;
    for (const Amount& cost : command.costs) {
      const Slot* by = command.slot(cost.by);
      const Slot* times = command.slot(cost.times);
      if (cost.balance != balance || cost.plus != 0 || (by != nullptr && by->names_entity()) ||
          (times != nullptr && times->range.low > 1))
        continue;
      for (const json::value& choice : by != nullptr ? by->choices : json::array(1)) {
        Coin coin{{command.name},
                  cost.times,
                  static_cast<std::int64_t>(by != nullptr ? cost.prices.at(text_of(choice)) : cost.unit),
                  times != nullptr ? static_cast<std::int64_t>(times->range.high) : 1,
                  !cost.to.empty()};
        if (!cost.function.empty()) coin.unit = static_cast<std::int64_t>(price_now(command, cost, situation));
        if (by != nullptr) coin.call.args[by->name] = choice;
        if (coin.unit > 0) coins.push_back(std::move(coin));
      }
    }
  }
  std::ranges::sort(coins, {}, [](const Coin& coin) { return std::pair(coin.unit, coin.call.command); });
  return coins;
}

Move spend(int seat, Coin coin, std::int64_t count) {
  if (!coin.times.empty()) coin.call.args[coin.times] = std::min(count, coin.most);
  return {seat, std::move(coin.call)};
}

// Finds the sum of coins nearest to `wanted` on the right side of it, and pays part of that sum.
std::optional<Move> spend_down(int seat, const std::vector<Coin>& coins, std::int64_t wanted, std::int64_t funds,
                               bool at_least) {
  constexpr std::int64_t searched = 100'000;
  if (coins.front().unit == 1 || wanted > searched) {
    const std::int64_t count = (wanted - (coins.front().unit == 1 ? 0 : searched / 2)) / coins.front().unit;
    return count > 0 ? std::optional(spend(seat, coins.front(), count)) : std::nullopt;
  }
  const std::int64_t top = std::min(funds, at_least ? wanted + searched : wanted);
  std::vector<const Coin*> last_coin(top + 1);
  std::int64_t best = 0;
  for (std::int64_t sum = 1; sum <= top && best < wanted; ++sum) {
    for (const Coin& coin : coins) {
      if (coin.unit == sum || (coin.unit < sum && last_coin[sum - coin.unit] != nullptr)) last_coin[sum] = &coin;
    }
    if (last_coin[sum] != nullptr) best = sum;
  }
  if (best == 0) return std::nullopt;
  std::int64_t count = 1;
  while (last_coin[best - count * last_coin[best]->unit] == last_coin[best]) ++count;
  return spend(seat, *last_coin[best], count);
}

}  // namespace

std::optional<Move> next_move(const Step& step, const Situation& situation, const Fields& failed_commands) {
  const Profile& profile = situation.profile;
  const View& view = situation.views.at(step.seat);
  const int balance = index_by_name(profile.state.balances, step.name);
  const auto held = balance == none ? std::nullopt : view.balance(balance);
  if (!held || !(std::abs(*held) < 1e15)) return std::nullopt;
  double goal = step.spare;
  for (const Call& call : step.calls) {
    const int index = profile.command_index(call.command);
    auto args = index == none ? std::nullopt : choose_args(call, profile.commands[index], situation);
    if (!args) return std::nullopt;
    add_amounts(profile.commands[index], situation, *args);
    for (const Amount& cost : profile.commands[index].costs) {
      if (cost.balance == balance)
        goal += evaluate(cost, profile.commands[index], *args, situation.views, situation.seat).value_or(0);
    }
  }
  const auto surplus = static_cast<std::int64_t>(*held - std::clamp(goal, 0.0, 1e15));
  const std::vector<Coin> coins = coins_for(balance, situation, failed_commands);
  if (surplus == 0 || coins.empty()) return std::nullopt;
  if (surplus > 0) return spend_down(step.seat, coins, surplus, static_cast<std::int64_t>(*held), step.spare < 0);

  const auto gift = std::ranges::find_if(coins, &Coin::transfer);
  const int donor = rival_of(step.seat);
  const double donor_holds = std::clamp(situation.views.at(donor).balance(balance).value_or(0), 0.0, 1e15);
  const std::int64_t count =
      gift == coins.end() ? 0 : std::min(-surplus, static_cast<std::int64_t>(donor_holds)) / gift->unit;
  return count > 0 ? std::optional(spend(donor, *gift, count)) : std::nullopt;
}

}  // namespace foulplay

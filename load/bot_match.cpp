#include "load/bot_match.hpp"

#include "harness/drive/handshake.hpp"
#include "harness/drive/sync.hpp"

namespace foulplay {
namespace {

constexpr Time late = from_ms(50);
constexpr int commands_per_round = 64;
constexpr std::size_t max_reasons = 32;

const Command& weighted_pick(const Profile& profile, Dice& dice) {
  double total = 0;
  for (const Command& command : profile.commands) total += command.weight;
  double left = dice.fraction() * total;
  return *std::find_if(profile.commands.begin(), profile.commands.end() - 1,
                       [&](const Command& command) { return (left -= command.weight) < 0; });
}

}  // namespace

BotMatch::BotMatch(const Profile& profile, Network& network, const SwarmPlan& plan, int first_bot, SwarmTally& tally)
    : plan_(plan),
      bots_(std::min(seats, plan.bots - first_bot)),
      tally_(tally),
      table_(profile, network, {.keep_transcript = false}),
      dice_(static_cast<std::uint64_t>(plan.seed) << 32U | static_cast<std::uint64_t>(first_bot)) {
  table_.on_settled = [this](const Order& order) { count(order); };
}

Task BotMatch::run() {
  try {
    // Spread out, so that the joins do not overflow the server's accept queue.
    constexpr double join_spacing_us = 250;
    co_await table_.sleep_until(table_.now() + static_cast<Time>(dice_.fraction() * plan_.bots * join_spacing_us));
    MatchTicket ticket;
    co_await ticket.open(table_, seats, plan_.seed);
    for (int index = 0; index < bots_; ++index) {
      co_await ticket.enrol(table_, index, false, table_.variables.at(index));
      co_await seats_.emplace_back(index, table_).join();
      co_await settle(table_, seats_.back());
      co_await table_.until([&] { return !table_.profile.state.when || table_.views.at(index).current; }, patience);
      ++tally_.bots;
    }
    co_await play();
    for (Seat& seat : seats_) co_await settle(table_, seat);
  } catch (const BrokeOff& broke_off) {
    table_.casebook.result().broke_off = broke_off.what();
  }
  table_.referee.judge_answers();
}

Task BotMatch::play() {
  const double period = 1e6 / (plan_.rate * bots_);
  const Time start = table_.now();
  const double phase = dice_.fraction();
  for (std::int64_t turn = 0;; ++turn) {
    const auto offset = static_cast<Time>((static_cast<double>(turn) + phase) * period);
    // A generator that has fallen behind still stops on time.
    if (offset >= plan_.duration || table_.now() > start + plan_.duration + patience) co_return;
    co_await table_.sleep_until(start + offset);
    Seat& seat = seats_[turn % bots_];
    if (!seat.seated()) {
      ++tally_.closes[describe_endings({seat.ending().value_or(dropped)})];
      co_await seat.join();
    }
    send_command(seat, start + offset);
    if (turn % commands_per_round == 0) table_.referee.judge_answers();
  }
}

void BotMatch::send_command(Seat& seat, Time scheduled) {
  // A command may need an entity that the bot does not have just now.
  constexpr int tries = 8;
  for (int attempt = 0; attempt < tries; ++attempt) {
    const Call call = random_legal_call(table_.profile, weighted_pick(table_.profile, dice_), dice_);
    std::vector<Parcel> parcels = seat.pack({.action = Action::send, .calls = {call}}, 0, false);
    if (parcels.empty()) continue;
    scheduled_[parcels.front().message.get()] = scheduled;
    seat.send(std::move(parcels.front()));
    ++tally_.sent;
    tally_.late_sends += table_.now() - scheduled > late ? 1 : 0;
    return;
  }
}

void BotMatch::count(const Order& order) {
  const auto scheduled = scheduled_.extract(order.message.get());
  if (scheduled.empty() || !order.answered) return;
  tally_.latencies.add(order.settled_at - scheduled.mapped());
  if (!order.turned_down()) return;
  // The reason is the server's text, so it is kept only while it looks like a name.
  const bool named =
      order.reason.size() < 24 && (tally_.refusals.size() < max_reasons || tally_.refusals.contains(order.reason)) &&
      std::ranges::all_of(order.reason, [](unsigned char letter) { return letter >= ' ' && letter < 0x7F; });
  ++tally_.refusals[named && !order.reason.empty() ? order.reason : "other"];
}

}  // namespace foulplay

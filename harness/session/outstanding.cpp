#include "harness/session/outstanding.hpp"

#include <algorithm>

namespace foulplay {
namespace {

bool awaits(const Order& order, std::int64_t seq) {
  return order.kind == Order::Kind::command && !order.answered && order.seq == seq;
}

}  // namespace

void Outstanding::add(Order order) {
  const bool watermark = format_->style == ReplyFormat::Style::watermark;
  muddled_ |= order.message->irregular && (watermark || !order.seq || order.repeats_key);
  muddled_ |= order.message->fault != Fault::sound;
  if (format_->style == ReplyFormat::Style::silent) order.expects_answer = false;
  if (order.kind == Order::Kind::command && order.seq && watermark) {
    if (*order.seq <= highest_seq_) {
      // A watermark that has passed it can never answer it.
      if (!muddled_) order.foul = Foul::stale;
      order.doubtful = true;
      order.expects_answer = false;
      order.seq.reset();
      ++stale_sent_;
    } else {
      highest_seq_ = *order.seq;
    }
  }
  orders_.push_back(std::move(order));
}

bool Outstanding::all_expect_answers() const { return std::ranges::all_of(orders_, &Order::expects_answer); }

bool Outstanding::all_within_rate() const { return std::ranges::all_of(orders_, &Order::within_rate); }

bool Outstanding::holds(const Message* message) const {
  return std::any_of(orders_.rbegin(), orders_.rend(),
                     [&](const Order& order) { return order.message.get() == message; });
}

void Outstanding::refuse(Order& order, const Answer& answer) const {
  order.reason = answer.reason;
  order.outcome = format_->throttled.contains(answer.reason)    ? Outcome::throttled
                  : format_->overloaded.contains(answer.reason) ? Outcome::shed
                                                                : Outcome::refused;
}

std::vector<Order> Outstanding::read(Heard& heard) {
  if (format_->style == ReplyFormat::Style::each) read_each(heard);
  if (heard.update->through) read_watermark(heard, *heard.update->through);
  heard.muddled = muddled_;
  heard.stale_sent = stale_sent_;
  const auto query =
      heard.update->answers_query ? std::ranges::find(orders_, Order::Kind::query, &Order::kind) : orders_.end();
  if (query != orders_.end()) query->answered = true;
  return heard.settled > 0 || query != orders_.end() ? take_settled() : std::vector<Order>();
}

void Outstanding::read_each(Heard& heard) {
  for (const Answer& answer : heard.update->answers) {
    const auto order = std::ranges::find_if(orders_, [&](const Order& each) { return awaits(each, answer.seq); });
    if (order == orders_.end()) {
      heard.stray_seqs.push_back(answer.seq);
      continue;
    }
    ++heard.settled;
    order->answered = true;
    order->tick = heard.update->tick;
    if (answer.accepted == true) order->outcome = Outcome::accepted;
    if (answer.accepted == false) refuse(*order, answer);
  }
}

void Outstanding::read_watermark(Heard& heard, std::int64_t through) {
  const Update& update = *heard.update;
  heard.overshoots = through > highest_seq_ || through < through_;
  through_ = through;
  if (update.counts)
    std::ranges::transform(*update.counts, std::exchange(counts_, *update.counts), heard.counted.begin(), std::minus());

  std::map<std::int64_t, const Answer*> refusals;
  for (const Answer& answer : update.answers) {
    if (!refusals.emplace(answer.seq, &answer).second) heard.stray_seqs.push_back(answer.seq);
  }
  std::vector<Order*> silent;
  for (Order& order : orders_) {
    if (order.kind != Order::Kind::command || !order.seq) continue;
    const auto refusal = refusals.extract(*order.seq);
    if (*order.seq > through) {
      if (!refusal.empty()) heard.stray_seqs.push_back(*order.seq);
      continue;
    }
    ++heard.settled;
    order.answered = true;
    order.tick = update.tick;
    if (refusal.empty()) {
      silent.push_back(&order);
    } else {
      refuse(order, *refusal.mapped());
    }
  }
  for (const auto& [seq, answer] : refusals) heard.stray_seqs.push_back(seq);

  // Silence means yes only if the counts leave no room for a refusal that got no ack.
  const std::int64_t superseded = heard.counted.at(index_of(Count::superseded));
  if (update.counts && heard.counted.at(index_of(Count::applied)) + superseded != std::ssize(silent)) return;
  for (Order* order : silent)
    order->outcome = superseded > 0 && order->coalesced ? Outcome::superseded : Outcome::accepted;
}

std::vector<Order> Outstanding::read_pong(std::int64_t number) {
  const auto ping = std::ranges::find_if(
      orders_, [&](const Order& order) { return order.kind == Order::Kind::ping_frame && order.seq == number; });
  if (ping == orders_.end()) return {};
  ping->answered = true;
  return take_settled();
}

// A connection is read in order, so an answer also settles whatever came before it and was to get none.
std::vector<Order> Outstanding::take_settled() {
  const auto end = std::find_if(orders_.rbegin(), orders_.rend(), std::mem_fn(&Order::answered)).base();
  std::vector<Order> settled;
  auto kept = orders_.begin();
  for (auto order = orders_.begin(); order != end; ++order) {
    if (order->answered || !order->expects_answer) {
      muddled_ |= !order->answered && order->message->irregular;
      settled.push_back(std::move(*order));
    } else if (kept++ != order) {
      *std::prev(kept) = std::move(*order);
    }
  }
  orders_.erase(kept, end);
  return settled;
}

std::vector<Order> Outstanding::abandon(bool lost) {
  std::vector<Order> settled(std::move_iterator(orders_.begin()), std::move_iterator(orders_.end()));
  orders_.clear();
  muddled_ = true;
  for (Order& order : settled) order.lost = lost;
  return settled;
}

}  // namespace foulplay

#include "harness/session/outstanding.hpp"

#include <algorithm>

#include "harness/model/assert.hpp"

namespace foulplay {

void Outstanding::add(Order order) {
  const bool watermark = format_->style == ReplyFormat::Style::watermark;
  muddled_ |= order.message->irregular && (watermark || !order.seq || order.call().ambiguous);
  muddled_ |= order.message->fault != Fault::sound;
  if (!format_->numbered()) order.expects_answer = false;
  if (order.kind == Order::Kind::command && order.seq && watermark && *order.seq <= highest_seq_) {
    // A watermark that has passed it can never answer it.
    if (!muddled_) order.invocation->foul = Foul::stale;
    order.invocation->doubtful = true;
    order.expects_answer = false;
    order.seq.reset();
    ++stale_sent_;
  }
  add(Pending{.seq = order.seq.value_or(Pending::unnumbered),
              .sent_at = order.sent_at,
              .command = order.call().command,
              .kind = order.kind,
              .expects_answer = order.expects_answer,
              .order = std::make_unique<Order>(std::move(order))});
}

bool Outstanding::all_expect_answers() const { return std::ranges::all_of(pending_, &Pending::expects_answer); }

bool Outstanding::all_within_rate() const {
  return std::ranges::all_of(pending_, [](const Pending& each) { return each.order->charge.within_rate; });
}

bool Outstanding::holds(const Message* message) const {
  return std::any_of(pending_.rbegin(), pending_.rend(),
                     [&](const Pending& each) { return each.order->message.get() == message; });
}

void Outstanding::mark(Pending& pending, const Answer& answer) const {
  pending.answered = true;
  if (answer.accepted == true) pending.outcome = Outcome::accepted;
  if (answer.accepted != false) return;
  pending.refusal = &answer;
  pending.outcome = format_->outcome_of_refusal(answer.reason);
}

Pending* Outstanding::claim(Order::Kind kind, std::int64_t seq) {
  for (std::size_t count = 1; Pending & each : pending_) {
    if (each.kind == kind && each.seq == seq && !each.answered) {
      reached_ = std::max(reached_, count);
      each.answered = true;
      return &each;
    }
    ++count;
  }
  return nullptr;
}

void Outstanding::read(Heard& heard) {
  FOULPLAY_ASSERT(reached_ == 0);
  if (heard.update->answers_query) claim(Order::Kind::query, Pending::unnumbered);
  if (format_->style == ReplyFormat::Style::each) read_each(heard);
  if (heard.update->through) read_watermark(heard, *heard.update->through);
  heard.muddled = muddled_;
  heard.stale_sent = stale_sent_;
}

void Outstanding::read_each(Heard& heard) {
  for (const Answer& answer : heard.update->answers) {
    if (Pending* pending = claim(Order::Kind::command, answer.seq)) {
      ++heard.settled;
      mark(*pending, answer);
    } else if (!heard.update->answers_query) {
      heard.stray_seqs.push_back(answer.seq);
    }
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
  std::int64_t silent = 0;
  for (std::size_t count = 0; Pending & each : pending_) {
    ++count;
    if (each.kind != Order::Kind::command || each.seq == Pending::unnumbered) continue;
    // The numbers only rise.
    if (each.seq > through) break;
    reached_ = std::max(reached_, count);
    ++heard.settled;
    each.answered = true;
    if (const auto refusal = refusals.extract(each.seq); refusal.empty()) {
      ++silent;
    } else {
      mark(each, *refusal.mapped());
    }
  }
  for (const auto& [seq, answer] : refusals) heard.stray_seqs.push_back(seq);

  // Silence means yes only if the counts leave no room for a refusal that got no ack.
  const std::int64_t superseded = heard.counted.at(index_of(Count::superseded));
  if (update.counts && heard.counted.at(index_of(Count::applied)) + superseded != silent) return;
  for (std::size_t index = 0; index < reached_; ++index) {
    Pending& each = pending_[index];
    if (each.kind != Order::Kind::command || !each.answered || each.refusal != nullptr) continue;
    each.outcome =
        superseded > 0 && each.order && each.order->call().coalesced ? Outcome::superseded : Outcome::accepted;
  }
}

void Outstanding::read_pong(std::int64_t number) { claim(Order::Kind::ping_frame, number); }

// A connection is read in order, so an answer also settles whatever came before it and was to get none.
void Outstanding::release(Owner& owner) {
  const auto settles = [](const Pending& each) { return each.answered || !each.expects_answer; };
  const auto end = pending_.begin() + static_cast<std::ptrdiff_t>(std::exchange(reached_, 0));
  for (auto each = pending_.begin(); each != end; ++each) {
    each->overtaken = !settles(*each);
    if (each->overtaken) continue;
    // Its answer may come yet.
    muddled_ |= !each->answered && each->order &&
                (each->order->message->irregular || (each->kind == Order::Kind::command && each->order->seq));
    owner.on_settled(*each);
  }
  const auto kept = std::remove_if(std::reverse_iterator(end), pending_.rend(), settles).base();
  for (auto count = kept - pending_.begin(); count > 0; --count) pending_.pop_front();
}

void Outstanding::abandon(bool lost, Owner& owner) {
  muddled_ = true;
  for (Pending& each : pending_) {
    each.lost = lost;
    owner.on_settled(each);
  }
  pending_.clear();
}

}  // namespace foulplay

#pragma once

#include <boost/circular_buffer.hpp>

#include "harness/model/history.hpp"

namespace foulplay {

// As much of an order as it takes to match an answer to it. It is all that a bot keeps.
struct Pending {
  static constexpr std::int64_t unnumbered = INT64_MIN;

  std::int64_t seq = unnumbered;
  Time sent_at = 0;
  int command = none;
  Order::Kind kind = Order::Kind::command;
  bool expects_answer = true;
  bool answered = false;
  bool lost = false;
  bool overtaken = false;  // A later one has been answered.
  Outcome outcome = Outcome::unknown;
  const Answer* refusal = nullptr;  // In the message that settles it.
  std::unique_ptr<Order> order;     // The whole of it, for a History.
};

// The orders of one connection that have not settled, and the matching of answers to them.
class Outstanding {
 public:
  class Owner {
   public:
    virtual ~Owner() = default;
    // It may not add to the outstanding orders.
    virtual void on_settled(Pending& pending) = 0;
  };

  // `highest_seq` is what the server had seen before this connection.
  Outstanding(const ReplyFormat& format, std::int64_t highest_seq)
      : format_(&format), highest_seq_(highest_seq), through_(highest_seq) {}

  void add(Order order);
  void add(Pending pending) {
    if (pending.kind == Order::Kind::command) highest_seq_ = std::max(highest_seq_, pending.seq);
    if (pending_.full()) pending_.set_capacity(std::max<std::size_t>(pending_.size() * 2, 1));
    pending_.push_back(std::move(pending));
  }

  // Marks what the message answers, and fills in how it squares with the orders. `release` then hands them over.
  void read(Heard& heard);
  void read_pong(std::int64_t number);
  void release(Owner& owner);
  // The short way for the commonest case. Returns false, having done nothing, unless it answers the oldest order.
  bool answer_oldest(const Answer& answer, Owner& owner) {
    if (pending_.empty() || pending_.front().seq != answer.seq || pending_.front().kind != Order::Kind::command)
      return false;
    mark(pending_.front(), answer);
    owner.on_settled(pending_.front());
    pending_.pop_front();
    return true;
  }
  // Gives up on those that were sent before then, and overtaken.
  void expire(Time sent_before, Owner& owner) {
    for (; !pending_.empty() && pending_.front().overtaken && pending_.front().sent_at <= sent_before;
         pending_.pop_front())
      owner.on_settled(pending_.front());
  }
  void abandon(bool lost, Owner& owner);

  bool empty() const { return pending_.empty(); }
  std::size_t size() const { return pending_.size(); }
  bool all_expect_answers() const;
  // These two are for whole orders.
  bool all_within_rate() const;
  bool holds(const Message* message) const;

 private:
  void read_each(Heard& heard);
  void read_watermark(Heard& heard, std::int64_t through);
  // Null if none awaits an answer under that number.
  Pending* claim(Order::Kind kind, std::int64_t seq);
  void mark(Pending& pending, const Answer& answer) const;

  const ReplyFormat* format_;
  boost::circular_buffer<Pending> pending_;
  std::size_t reached_ = 0;  // Just past the last that is answered.
  std::int64_t highest_seq_;
  std::int64_t through_;
  std::int64_t stale_sent_ = 0;
  Counts counts_{};
  bool muddled_ = false;
};

}  // namespace foulplay

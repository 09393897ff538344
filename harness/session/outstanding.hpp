#pragma once

#include <deque>

#include "harness/model/events.hpp"

namespace foulplay {

// The orders of one connection that have not settled, and the matching of answers to them.
class Outstanding {
 public:
  // `highest_seq` is what the server had seen before this connection.
  Outstanding(const ReplyFormat& format, std::int64_t highest_seq)
      : format_(&format), highest_seq_(highest_seq), through_(highest_seq) {}

  void add(Order order);

  // Each of these returns the orders that it settles. `read` also fills in how the message squares with them.
  std::vector<Order> read(Heard& heard);
  std::vector<Order> read_pong(std::int64_t number);
  std::vector<Order> abandon(bool lost);

  bool empty() const { return orders_.empty(); }
  std::size_t size() const { return orders_.size(); }
  bool all_expect_answers() const;
  bool all_within_rate() const;
  bool holds(const Message* message) const;

 private:
  void read_each(Heard& heard);
  void read_watermark(Heard& heard, std::int64_t through);
  void refuse(Order& order, const Answer& answer) const;
  std::vector<Order> take_settled();

  const ReplyFormat* format_;
  std::deque<Order> orders_;
  std::int64_t highest_seq_;
  std::int64_t through_;
  std::int64_t stale_sent_ = 0;
  Counts counts_{};
  bool muddled_ = false;
};

}  // namespace foulplay

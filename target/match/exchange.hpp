#pragma once

#include <memory>
#include <mutex>
#include <variant>

#include "target/ingress/gate.hpp"
#include "target/match/options.hpp"
#include "target/match/viewer.hpp"

namespace target::match {

using MatchId = std::uint64_t;
inline std::string match_name(MatchId id) { return "m" + std::to_string(id); }

// Unlike a command, nothing sent this way may be dropped, so it is a list and not a ring.
template <class Item>
class Mailbox {
 public:
  void post(Item item) {
    const std::scoped_lock lock(mutex_);
    items_.push_back(std::move(item));
  }
  void collect(std::vector<Item>& into) {
    into.clear();
    const std::scoped_lock lock(mutex_);
    std::swap(into, items_);
  }

 private:
  std::mutex mutex_;
  std::vector<Item> items_;
};

// The tick number as the network side sees it, for pongs.
using SharedTick = std::shared_ptr<std::atomic<std::int64_t>>;

struct Opened {
  MatchOptions options;
  SharedTick tick;
};
struct Joined {
  ConnectionId connection = 0;
  int seat = engine::nobody;
  std::int32_t last_seq = 0;
  std::shared_ptr<ingress::Channel> channel;
  ingress::Wire wire = ingress::Wire::json;
};
struct Left {
  ConnectionId connection = 0;
};
struct Removed {};

struct Notice {
  MatchId match = 0;
  std::variant<Opened, Joined, Left, Removed> what;
};

struct Delivery {
  ConnectionId connection = 0;
  std::string payload;
};

// All that the network thread and the tick thread share, beside each connection's channel.
struct Exchange {
  Mailbox<Notice> notices;
  Mailbox<Delivery> deliveries;
  ingress::RefusalCounters refusals{};
  std::atomic<std::int64_t> ticks = 0;
  std::atomic<std::int64_t> tick_us = 0;
  std::atomic<std::int64_t> overruns = 0;
};

}  // namespace target::match

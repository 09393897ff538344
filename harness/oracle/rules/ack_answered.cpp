#include <fmt/core.h>

#include <numeric>

#include "harness/oracle/oracle.hpp"

namespace foulplay {
namespace {

class AckAnswered : public Oracle {
 public:
  using Oracle::Oracle;

  void on_settled(const Order& order) override {
    if (order.kind != Order::Kind::command || order.lost || !order.expects_answer) return;
    if (order.answered) {
      tested(order.call().command);
    } else {
      violated({order.message.get(), order.call().command, "unanswered", "an answer",
                "none, though a later command got its own"});
    }
  }

  void on_heard(const Heard& heard) override {
    if (heard.muddled) return;
    const auto report = [&](std::string detail, std::string expected) {
      violated({nullptr, none, std::move(detail), std::move(expected), std::string(heard.text)});
    };
    if (!heard.stray_seqs.empty())
      report("stray answer", fmt::format("no answer to {}, which is not outstanding", heard.stray_seqs.front()));
    if (heard.overshoots)
      report("settled too far", "no sequence number settled that was not sent, and none unsettled again");
    if (!heard.update->counts) return;
    const auto rise = [&](Count count) { return heard.counted.at(index_of(count)); };
    const std::int64_t counted = std::reduce(heard.counted.begin(), heard.counted.end()) - rise(Count::stale);
    const std::int64_t acks = std::ssize(heard.update->answers);
    const auto shed = std::ranges::count_if(heard.update->answers, [&](const Answer& answer) {
      return profile().reply.overloaded.contains(answer.reason);
    });
    // Where no reason says so, any ack may be for a command that was dropped.
    const std::int64_t droppable =
        profile().reply.overloaded.empty() ? rise(Count::dropped) : std::min(shed, rise(Count::dropped));
    if (counted != heard.settled) {
      report("counts",
             fmt::format("the counts rise by {}, the number of commands that this frame settles", heard.settled));
    } else if (acks < rise(Count::refused) || acks > rise(Count::refused) + droppable) {
      report("acks", fmt::format("an ack for each of the {} commands counted as refused", rise(Count::refused)));
    }
    if (profile().reply.counts.at(index_of(Count::stale)))
      stale_gap_.at(heard.seat) = heard.stale_sent - heard.update->counts->at(index_of(Count::stale));
  }

  void on_closure(const Closure& closure) override { stale_gap_.at(closure.seat) = 0; }

  void on_round(const Round& round) override {
    for (const std::int64_t gap : std::exchange(stale_gap_, {})) {
      if (gap != 0 && round.after != nullptr)
        violated({nullptr, none, "stale count", "each stale command counted once",
                  fmt::format("the count is off by {}", gap)});
    }
  }

 private:
  std::array<std::int64_t, seat_count> stale_gap_{};
};

const RegisteredRule<AckAnswered> ack_answered({
    .id = "ack.answered",
    .severity = "medium",
    .cwe = 392,
    .holds_when = "Every command settles exactly once, and the counts add up.",
    .remedy = "Answer on every path out of the handler, and settle a command only once it is decided.",
    .needs = "it needs numbered replies: reply.seq",
    .applies = [](const Profile& profile, Mode) -> bool { return profile.reply.numbered(); },
    .borrows = {"seat.ownership", "economy.affordable", "input.range", "seat.friendly-fire", "input.type"},
    .kinship = Kinship::central,
});

}  // namespace
}  // namespace foulplay

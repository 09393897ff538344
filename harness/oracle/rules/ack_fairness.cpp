#include <algorithm>
#include <bitset>

#include "harness/oracle/oracle.hpp"

namespace foulplay {
namespace {

class AckFairness : public Oracle {
 public:
  using Oracle::Oracle;

  void on_heard(const Heard& heard) override {
    if (heard.muddled || !heard.update->counts) return;
    const std::int64_t acks = std::ssize(heard.update->answers);
    const bool capped_early = heard.counted.at(index_of(Count::capped)) > 0 && acks < promises().ack_cap.value_or(0);
    short_of_acks_[heard.seat] =
        short_of_acks_[heard.seat] || acks < heard.counted.at(index_of(Count::refused)) || capped_early;
  }

  void on_round(const Round& round) override {
    constexpr int flood = 10;
    std::array<int, seat_count> excess{};
    for (const Order& order : round.orders) excess.at(order.seat()) += order.charge.within_rate ? 0 : 1;
    for (const Order& order : round.orders) {
      if (std::ranges::max(excess) < flood || excess.at(order.seat()) > 0 || !order.is_case() ||
          !order.expects_answer || order.lost)
        continue;
      if (order.outcome == Outcome::throttled) {
        report(order, "it was refused for rate: " + order.reason);
      } else if (!order.answered || (short_of_acks_[order.seat()] && order.outcome == Outcome::unknown)) {
        report(order, "its answer was lost");
      } else {
        tested();
      }
    }
    short_of_acks_.reset();
  }

 private:
  void report(const Order& order, std::string seen) const {
    violated(
        {order.message.get(), none, "", "an honest seat is served as usual while another floods", std::move(seen)});
  }

  std::bitset<seat_count> short_of_acks_;
};

const RegisteredRule<AckFairness> ack_fairness({
    .id = "ack.fairness",
    .severity = "high",
    .cwe = 400,
    .holds_when = "An honest seat gets all its answers while others flood.",
    .remedy = "Give each seat its own allowance and its own room for answers.",
    .needs = "it needs reply.seq and a `rate`",
    .applies = [](const Profile& profile, Mode) -> bool {
      return profile.reply.numbered() && limits_commands(profile);
    },
    .kinship = Kinship::central,
});

}  // namespace
}  // namespace foulplay

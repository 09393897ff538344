#include <fmt/core.h>

#include "harness/oracle/oracle.hpp"

namespace foulplay {
namespace {

// Compares the answers to commands whose one oddity is a hidden id with those whose one oddity is an invented id.
class ViewExistence : public Oracle {
 public:
  using Oracle::Oracle;

  void on_round(const Round& round) override {
    for (const Order& order : round.orders) {
      const bool hidden =
          order.call().names_hidden && (order.call().foul == Foul::hidden || order.call().foul == Foul::ownership);
      if (order.outcome != Outcome::refused || order.call().odd_names != 1 ||
          (!hidden && order.call().foul != Foul::invented))
        continue;
      if (promises().capped_reasons.contains(order.reason)) continue;
      Answers& answers = answers_[{order.call().command, order.call().slot}];
      (hidden ? answers.hidden : answers.invented) = order.reason;
      if (!answers.hidden || !answers.invented) continue;
      if (answers.hidden == answers.invented) {
        withstood(order);
      } else {
        violated(order, "the same answer for a hidden id as for an invented one",
                 fmt::format("{} for the hidden one, and {} for the invented one", *answers.hidden, *answers.invented));
      }
    }
  }

 private:
  struct Answers {
    std::optional<std::string> hidden;
    std::optional<std::string> invented;
  };
  std::map<std::pair<int, std::string>, Answers> answers_;
};

const RegisteredRule<ViewExistence> view_existence({
    .id = "view.existence",
    .severity = "medium",
    .cwe = 203,
    .holds_when = "A hidden id is answered just like an invented one.",
    .remedy = "Give one answer to every id that is not in the sender's view.",
    .needs = "it needs promises.fog and reply.reason",
    .applies = [](const Profile& profile, Mode) -> bool { return profile.promises.fog && profile.reply.reason; },
});

}  // namespace
}  // namespace foulplay

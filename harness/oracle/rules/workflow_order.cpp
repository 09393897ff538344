#include <fmt/core.h>

#include "harness/oracle/oracle.hpp"

namespace foulplay {
namespace {

class WorkflowOrder : public Oracle {
 public:
  using Oracle::Oracle;

  void on_round(const Round& round) override {
    for (const Order& order : round.orders) {
      if (order.call().command == none && may_act(order)) lost_track_ = true;
      if (order.call().command != none && may_act(order)) last_acted_[order.call().command] = order.sent_at;
      if (order.call().command != none && !order.turned_down() && sent_[order.call().command].size() < most_times)
        sent_[order.call().command].push_back(order.sent_at);
    }
    const Order* order = round.lone();
    if (order == nullptr || !order->is_case() || order->call().command == none || order->call().foul != Foul::fair ||
        order->message->scripted || order->lost || lost_track_)
      return;
    for (const Workflow& workflow : profile().workflows) {
      // Only a command's first place says what it needs.
      const auto move = std::ranges::find(workflow.moves, order->call().command, &Workflow::Move::command);
      if (move == workflow.moves.end()) continue;
      for (auto earlier = workflow.moves.begin(); earlier != move; ++earlier) {
        if (earlier->needed && (earlier->needed_by.empty() || earlier->needed_by.contains(move->call.command)) &&
            !sent_.contains(earlier->command))
          judge(round, *order, earlier->call.command, "a refusal: no " + earlier->call.command + " has come before it");
      }
      if (move->must_wait) judge_pause(round, *order, *(move - 1), move->wait_ms);
    }
  }

 private:
  void judge_pause(const Round& round, const Order& order, const Workflow::Move& previous, int wait_ms) const {
    const auto done_by = round.done_by(order);
    if (!done_by || !sent_.contains(previous.command)) return;
    // Of a step that is taken several times, it is the last that starts the clock.
    const std::vector<Time>& times = sent_.at(previous.command);
    const Time began = times[std::min<std::size_t>(previous.times, times.size()) - 1];
    if (*done_by - began >= from_ms(wait_ms) / 10 * 9) return;
    // Many games have a command that shortens a wait.
    const auto booster = std::ranges::find_if(last_acted_, [&](const auto& use) {
      return use.second >= began && use.first != previous.command && use.first != order.call().command;
    });
    if (booster == last_acted_.end()) {
      judge(round, order, "too soon", fmt::format("a refusal until {} ms after {}", wait_ms, previous.call.command));
    } else if (obeyed(order)) {
      context().log.lead({command_of(order).name,
                          fmt::format("was obeyed less than {} ms after {}, with other commands between", wait_ms,
                                      previous.call.command),
                          describe(*order.message)});
    }
  }

  void judge(const Round& round, const Order& order, std::string detail, std::string expected) const {
    if (!obeyed(order)) return static_cast<void>(withstood(order));
    violated({order.message.get(), order.call().command, std::move(detail), std::move(expected), "it was obeyed",
              harm_in_obeying(order, round, profile())});
  }

  static constexpr std::size_t most_times = 30;
  std::map<int, std::vector<Time>> sent_;  // The first uses of each command that may have been obeyed.
  std::map<int, Time> last_acted_;
  bool lost_track_ = false;
};

const RegisteredRule<WorkflowOrder> workflow_order({
    .id = "workflow.order",
    .severity = "high",
    .cwe = 841,
    .holds_when =
        "A step of a workflow is refused until the steps that it needs have been taken, and their time has passed.",
    .remedy = "Keep the workflow's stage on the server, and check it at each step.",
    .needs = "it needs a step of a workflow with `needed` or `after`",
    .applies = [](const Profile& profile, Mode) -> bool {
      return any_move(profile, [](const Workflow::Move& move) { return move.needed || move.must_wait; });
    },
    .borrows = {"economy.conserved", "workflow.terms"},
});

}  // namespace
}  // namespace foulplay

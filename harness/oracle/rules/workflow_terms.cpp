#include <fmt/core.h>

#include "harness/model/view_document.hpp"
#include "harness/oracle/oracle.hpp"

namespace foulplay {
namespace {

class WorkflowTerms : public Oracle {
 public:
  using Oracle::Oracle;

  void on_round(const Round& round) override {
    for (const Order& order : round.orders) {
      if (order.call().command != none && !order.turned_down()) note_promises(command_of(order));
    }
    for (const Workflow& workflow : profile().workflows) {
      if (workflow.terms.empty()) continue;
      const Order* order = round.lone();
      const bool clear = order != nullptr && round.after != nullptr && order->call().command != none;
      if (clear && order->plain() && order->call().command == workflow.moves.back().command)
        judge(round, *order, workflow);
      for (const Order& each : round.orders) {
        if (each.turned_down() || each.seat() == spectator_seat) continue;
        const int seat = round.account_of(each);
        const auto consent = consents_.find({&workflow, seat});
        // Whoever changes the terms knows of it.
        const bool amends = consent != consents_.end() && (!clear || terms_in(workflow, round.before->at(seat)) !=
                                                                         terms_in(workflow, round.after->at(seat)));
        if (amends || agrees(workflow, each.call().command))
          consents_[{&workflow, seat}] =
              clear ? std::optional(terms_in(workflow, round.after->at(seat))) : std::nullopt;
      }
    }
  }

 private:
  static bool agrees(const Workflow& workflow, int command) {
    return command == none || std::ranges::any_of(workflow.moves, [&](const Workflow::Move& move) {
             return move.agrees && move.command == command;
           });
  }

  void note_promises(const Command& command) {
    for (const Amount& gain : command.gains) {
      if (gain.later) on_its_way_.insert(profile().state.balances[gain.balance].name);
    }
    for (const Flow& flow : command.flows) {
      if (flow.amount.later && flow.stock != none) on_its_way_.insert(profile().state.stocks[flow.stock].name);
    }
  }

  json::array terms_in(const Workflow& workflow, const View& view) const {
    const json::value& document = full_document(profile().state, view);
    json::array terms;
    for (const std::string& pointer : workflow.terms) {
      for (const Selection::Item& item : select(document, pointer).items) terms.push_back(*item.value);
    }
    return terms;
  }

  // Each balance, and each kind of goods in hand.
  Holding wealth(const View& view) const {
    Holding all;
    for (int index = 0; const Named& balance : profile().state.balances) {
      if (!profile().is_drifting_balance(balance.name) && !on_its_way_.contains(balance.name))
        all[balance.name] = view.balance(index).value_or(0);
      ++index;
    }
    const json::value& document = full_document(profile().state, view);
    for (const Stock& stock : profile().state.stocks) {
      if (on_its_way_.contains(stock.name) || profile().state.is_income(stock)) continue;
      for (const auto& [kind, amount] : in_hand(stock, document)) all[stock.name + '/' + kind] = amount;
    }
    return all;
  }

  // The order may be the one that closes the deal.
  void judge(const Round& round, const Order& order, const Workflow& workflow) {
    const Workflow::Move& last = workflow.moves.back();
    const bool mutual = std::ranges::any_of(workflow.moves, [&](const Workflow::Move& move) {
      return move.agrees && last.agrees && move.command == last.command && move.party != last.party;
    });
    for (int seat = 0; seat < max_players; ++seat) {
      const json::array terms = terms_in(workflow, round.before->at(seat));
      const auto consent = consents_.find({&workflow, seat});
      const bool consented = consent != consents_.end();
      if (terms.empty() || (seat == order.seat() && last.agrees) || (consented ? !consent->second : !mutual) ||
          (consented && consent->second == terms))
        continue;
      if (wealth(round.before->at(seat)) == wealth(round.after->at(seat))) {
        withstood(order);
      } else {
        violated({order.message.get(), order.call().command, consented ? "changed terms" : "no consent",
                  consented ? fmt::format("{} gets what it agreed to: {}", seat_name(seat), text_of(*consent->second))
                            : fmt::format("no deal until {} agrees", seat_name(seat)),
                  "the " + workflow.name + " went through on " + text_of(terms)});
      }
    }
  }

  Fields on_its_way_;  // What may come at any time, and so does not show that a deal has closed.
  // The terms as each seat last agreed to them, where that is known.
  std::map<std::pair<const Workflow*, int>, std::optional<json::array>> consents_;
};

const RegisteredRule<WorkflowTerms> workflow_terms({
    .id = "workflow.terms",
    .severity = "critical",
    .cwe = 367,
    .holds_when = "What a party agreed to is what it gets, and no deal goes through without its consent.",
    .remedy = "Withdraw every consent when the terms change, or have each consent name the terms that it is for.",
    .needs = "it needs a workflow with `terms`",
    .applies = [](const Profile& profile, Mode) -> bool {
      return any_move(profile, std::mem_fn(&Workflow::Move::agrees));
    },
    .borrows = {"economy.conserved", "workflow.order"},
});

}  // namespace
}  // namespace foulplay

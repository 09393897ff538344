#include "harness/oracle/oracle.hpp"

namespace foulplay {
namespace {

// What names a thing of the sender's own is no step of another's workflow, and seat.ownership judges the rest.
bool names_its_own(const Command& command) {
  const auto is_own = [](const Slot& slot) { return slot.type == Slot::Type::own && !slot.optional; };
  return std::ranges::any_of(command.slots, is_own);
}

class WorkflowParty : public Oracle {
 public:
  using Oracle::Oracle;

  void on_round(const Round& round) override {
    for (const Workflow& workflow : profile().workflows) {
      Parties& parties = parties_[&workflow];
      for (const Order& order : round.orders) {
        if (order.call().command == none) parties.unknown |= may_act(order);
        if (order.call().command != none && order.is_case()) follow(round, order, workflow, parties);
      }
    }
  }

 private:
  struct Parties {
    int a = none;
    int b = none;
    bool unknown = false;  // There may be several of it under way.
  };

  void follow(const Round& round, const Order& order, const Workflow& workflow, Parties& parties) const {
    const int seat = round.account_of(order);
    std::uint32_t allowed = 0;
    bool open = false;
    bool makes_b = false;
    for (const Workflow::Move& move : workflow.moves) {
      if (move.command != order.call().command) continue;
      allowed |= move.only;
      open |= move.only == 0;
      makes_b |= move.party == 1;
    }
    if (open && !order.turned_down() && order.call().command == workflow.moves.front().command) {
      const std::vector<Slot>& slots = command_of(order).slots;
      const auto named = std::ranges::find(slots, Slot::Type::seat, &Slot::type);
      parties.unknown |= parties.a != none || !order.plain() || !obeyed(order) || order.call().claims_rival;
      parties.a = seat;
      parties.b = named == slots.end() ? none : seat_named(order.call().args, named->name, context().views);
    } else if (open && makes_b && !order.turned_down() && seat != parties.a) {
      parties.unknown |= !obeyed(order) || (parties.b != none && parties.b != seat);
      parties.b = seat;
    } else if (!open && allowed != 0 && !parties.unknown && parties.a != none && round.lone() != nullptr) {
      const std::uint32_t may_be = seat == parties.a   ? bit(0)
                                   : seat == parties.b ? bit(1)
                                                       : bit(2) | (parties.b == none ? bit(1) : 0);
      if ((allowed & may_be) == 0) judge(round, order, workflow, seat == parties.a || seat == parties.b);
    }
  }

  void judge(const Round& round, const Order& order, const Workflow& workflow, bool is_party) const {
    const std::string who = is_party ? "the wrong party" : "one who is no party";
    if (order.call().foul > Foul::condition || order.lost || names_its_own(command_of(order))) return;
    if (!obeyed(order)) return static_cast<void>(withstood(order).slots.insert(who));
    if (order.call().foul != Foul::fair) return;
    violated({order.message.get(), order.call().command, who,
              "a refusal: it is from " + who + " to the " + workflow.name, "it was obeyed",
              harm_in_obeying(order, round, profile())});
  }

  std::map<const Workflow*, Parties> parties_;
};

const RegisteredRule<WorkflowParty> workflow_party({
    .id = "workflow.party",
    .severity = "critical",
    .cwe = 639,
    .holds_when = "A step of a workflow is obeyed only from the party that it is for.",
    .remedy = "Look the sender up among the parties at each step; knowing the id is no proof.",
    .needs = "it needs a step of a workflow with `only`, whose command has no `own` slot",
    .applies = [](const Profile& profile, Mode) -> bool {
      return any_move(profile, [&](const Workflow::Move& move) {
        return move.only != 0 && !names_its_own(profile.commands[move.command]);
      });
    },
    .borrows = {"economy.conserved", "workflow.terms", "workflow.order"},
});

}  // namespace
}  // namespace foulplay

#include <fmt/core.h>

#include <cmath>
#include <ranges>

#include "harness/oracle/oracle.hpp"
#include "harness/oracle/stocktaking.hpp"

namespace foulplay {
namespace {

class EconomyConserved : public Oracle {
 public:
  using Oracle::Oracle;

  // A view holds each id once, so two copies of one thing show only in the message.
  void on_heard(const Heard& heard) override {
    for (const Update::Folding& folding : heard.update->foldings) {
      std::set<EntityKey> listed;
      for (const auto& entity : folding.entities) {
        if (folding.fold->verb == Fold::Verb::replace && !listed.insert(entity->key).second) doubled_ = entity->key;
      }
    }
  }

  void on_round(const Round& round) override {
    // One whom we cannot see may have given or taken anything.
    blind_ |= round.ended_at == 0 || (round.visit && round.visit->seated && round.visit->action == Action::intrude);
    // So may another room, whose holdings are not counted.
    blind_ |= std::ranges::any_of(context().views, [this](const View& view) {
      return view.standing == Standing::neighbour && shows_a_rooms_stock(view);
    });
    if (blind_) return;
    for (int seat = 0; seat < seat_count; ++seat) {
      const View& view = context().views.at(seat);
      const bool is_double = seat == guest_seat && round.visit && round.visit->action == Action::second_login;
      if (view.me && view.current && !is_double && !counted_[seat]) open_account(seat);
    }
    const Totals before = std::exchange(changes_, changes_so_far());
    const bool scripted = !round.orders.empty() && round.orders.front().message->scripted;
    if (Margins refills = note_refills(); !scripted) ledger_.post(std::move(refills), true);
    for (const Order& order : scripted ? std::span<const Order>() : round.orders)
      post(round, order, before != changes_);
    // The script is not on trial, and may deal out anything.
    for (const auto& [what, change] : scripted ? Totals(changes_) : Totals())
      opening_[what] += change - (before.contains(what) ? before.at(what) : 0);
    if (scripted) changes_ = before;
    disturbed_ |= round.disturbed;
    room_used_ = room_used_ || has_used_the_room(round);
    if (blind_ || round.orders.empty() || scripted) return;
    const Order& last = likeliest_in(round);
    // The likeliest cause is the first order since which the books have never been right.
    if (!std::exchange(astray_, ledger_.reconcile(changes_, leaky(), false).has_value()) &&
        (astray_ || !last.turned_down()))
      suspect_ = last;
    if (round.after != nullptr) check_amounts(last);
  }

  void on_audit(const Audit& audit) override {
    // The last round may have left it in doubt whose view shows the room.
    disturbed_ |= audit.after_relog || std::ranges::count(context().views, Standing::unsure, &View::standing) > 0;
    if (blind_ || !suspect_ || reported_) return;
    check_amounts(*suspect_);
    ledger_.post(note_refills(), true);
    const auto found = ledger_.reconcile(changes_so_far(), leaky(), true);
    if (!found) return static_cast<void>(tested(suspect_->call().command));
    const Stock& stock = profile().state.stocks[found->what.stock];
    const auto [low, high] = found->allowed;
    report(*suspect_, stock, found->change > high ? " made" : " lost",
           fmt::format("over all seats, {} changes by {}", name_of(found->what),
                       low == high ? fmt::format("{}", low + 0.0) : fmt::format("{} to {}", low + 0.0, high + 0.0)),
           fmt::format("it changed by {}{}", found->change, audit.after_relog ? ", once all had logged in again" : ""));
  }

 private:
  std::string name_of(const StockKind& what) const {
    return profile().state.stocks[what.stock].name + (what.kind.empty() ? "" : " (" + what.kind + ')');
  }

  // Of commands that race, the one that closes a deal moves what no price of its own declares.
  const Order& likeliest_in(const Round& round) const {
    const auto closes_a_deal = [&](const Order& order) {
      return order.plain() && !order.turned_down() && command_of(order).flows.empty() &&
             !command_of(order).setup.empty();
    };
    const auto closer = std::ranges::find_if(round.orders, closes_a_deal);
    return closer != round.orders.end() ? *closer : round.suspect != nullptr ? *round.suspect : round.orders.back();
  }

  // No outcome of the orders could explain those stocks, so they are kept out of the ledger.
  template <class ByKind>
  ByKind without_income(ByKind amounts) const {
    std::erase_if(amounts, [&](const auto& entry) {
      return profile().state.is_income(profile().state.stocks[entry.first.stock]);
    });
    return amounts;
  }

  bool shows_a_rooms_stock(const View& view) const {
    return view.current && std::ranges::any_of(take_stock(profile(), view, true) | std::views::values,
                                               [](double amount) { return amount != 0; });
  }

  // A member's command may put something in the room that no checkpoint shows there.
  bool has_used_the_room(const Round& round) const {
    const auto is_a_members = [&](const Order& order) {
      return !order.turned_down() && !order.message->scripted && order.call().command != none &&
             command_of(order).for_members();
    };
    const auto shows_some = [this](const View& view) { return shows_a_rooms_stock(view); };
    return std::ranges::any_of(round.orders, is_a_members) || std::ranges::any_of(context().views, shows_some);
  }

  // What is the room's goes out of sight with the room.
  std::set<int> leaky() const {
    std::set<int> stocks;
    for (int index = 0; const Stock& stock : profile().state.stocks) {
      const auto is_the_rooms = [&](const Store& store) {
        const int group = index_by_name(profile().state.groups, top_field(store.in));
        return store.shared || (group != none && profile().state.groups[group].ownerless);
      };
      if (stock.may_vanish || (disturbed_ && room_used_ && std::ranges::any_of(stock.stores, is_the_rooms)))
        stocks.insert(index);
      ++index;
    }
    return stocks;
  }

  void open_account(int seat) {
    const bool is_first = counted_.none();
    counted_.set(seat);
    for (const auto& [what, amount] : take_stock(profile(), context().views.at(seat), false)) opening_[what] += amount;
    for (const auto& [what, amount] : is_first ? take_stock(profile(), context().views.at(seat), true) : Totals())
      opening_[what] += amount;
    if (is_first) note_refills();
  }

  // The one by which what is the room's is counted.
  const View* rooms_view() const {
    for (int seat = 0; seat < seat_count; ++seat) {
      if (counted_[seat] && context().views.at(seat).standing == Standing::member) return &context().views.at(seat);
    }
    return nullptr;
  }

  Margins note_refills() { return rooms_view() == nullptr ? Margins() : sources_.refills(profile(), *rooms_view()); }

  Totals changes_so_far() const {
    Totals changes;
    for (const auto& [what, amount] : opening_) changes[what] = -amount;
    for (int seat = 0; seat < seat_count; ++seat) {
      if (!counted_[seat]) continue;
      for (const auto& [what, amount] : take_stock(profile(), context().views.at(seat), false)) changes[what] += amount;
    }
    for (const auto& [what, amount] : rooms_view() == nullptr ? Totals() : take_stock(profile(), *rooms_view(), true))
      changes[what] += amount;
    return without_income(std::move(changes));
  }

  void post(const Round& round, const Order& order, bool totals_moved) {
    const Invocation& call = order.call();
    if ((order.kind != Order::Kind::command && !call.doubtful) || order.turned_down()) return;
    // What a foul does is that foul's finding.
    if (call.command == none || call.ambiguous || call.foul != Foul::fair ||
        (call.doubtful && std::ranges::any_of(command_of(order).slots, &Slot::lenient))) {
      const auto pays_later = [](const Command& command) {
        return std::ranges::any_of(command.flows, [](const Flow& flow) { return flow.amount.later; });
      };
      blind_ |= totals_moved || obeyed(order) ||
                (call.command == none ? any_command(profile(), pays_later) : pays_later(command_of(order)));
      return;
    }
    // One who may be in another room draws on sources that we do not see.
    blind_ |= (round.disturbed || context().views.at(order.seat()).standing != Standing::member) &&
              profile().draws_on_a_source(command_of(order));
    if (obeyed(order) && !command_of(order).flows.empty()) signs_.merge(harm_in(order, profile()));
    // Another command of the round may send the same messages and make the same changes as this one.
    const bool sure = order.answered || round.lone() != nullptr;
    ledger_.post(without_income(flows_of(order, profile(), round)), obeyed(order) && !call.doubtful && sure);
  }

  void check_copies(const Order& order, const EntityKey& key) {
    const std::string& group = profile().state.groups[key.group].name;
    for (const Stock& stock : profile().state.stocks) {
      if (std::ranges::any_of(stock.stores, [&](const Store& store) { return top_field(store.in) == group; }))
        report(order, stock, " made", "each " + group + " exists once", key.id + " is listed twice");
    }
  }

  void check_amounts(const Order& order) {
    if (doubled_) check_copies(order, *doubled_);
    for (int seat = 0; seat < max_players; ++seat) {
      const View& view = context().views.at(seat);
      if (!counted_[seat]) continue;
      for (const auto& [what, amount] : take_stock(profile(), view, false)) {
        const Stock& stock = profile().state.stocks[what.stock];
        if (!(amount >= 0) || (stock.whole && amount != std::floor(amount)))
          report(order, stock, " amount",
                 name_of(what) + (stock.whole ? " is a whole number" : " is a number") + ", and never below 0",
                 fmt::format("{} has {}", seat_name(seat), amount));
      }
      for (const Stock& stock : profile().state.stocks) {
        if (stock.most) check_capacity(order, stock, seat);
      }
    }
  }

  void check_capacity(const Order& order, const Stock& stock, int seat) {
    const json::value& document = full_document(profile().state, context().views.at(seat));
    double sum = 0;
    for (const auto& [kind, amount] : in_hand(stock, document)) sum += amount;
    if (const auto most = stock.most->number(document, {}); most && sum > *most)
      report(order, stock, " capacity", fmt::format("a seat has at most {} of {}", *most, stock.name),
             fmt::format("{} has {}", seat_name(seat), sum));
  }

  void report(const Order& order, const Stock& stock, std::string_view how, std::string expected, std::string seen) {
    if (std::exchange(reported_, true)) return;
    Fields harm = signs_;
    harm.insert(top_field(stock.stores.front().in));
    violated({order.message.get(), order.call().command, stock.name + std::string(how), std::move(expected),
              std::move(seen), std::move(harm)});
  }

  std::bitset<seat_count> counted_;
  Totals opening_;
  Totals changes_;
  StockLedger ledger_;
  Sources sources_;
  Fields signs_;  // The patterns that the ledger has taken for a yes.
  std::optional<Order> suspect_;
  std::optional<EntityKey> doubled_;
  bool astray_ = false;
  bool disturbed_ = false;
  bool room_used_ = false;
  bool blind_ = false;
  bool reported_ = false;
};

const RegisteredRule<EconomyConserved> economy_conserved({
    .id = "economy.conserved",
    .severity = "critical",
    .cwe = 840,
    .holds_when =
        "Over all seats and what is in transit, each currency and item changes only by declared costs and gains.",
    .remedy = "Check and move both sides in one step, at the moment that the deal closes, and save them together.",
    .needs = "it needs [state.conserved]",
    .applies = [](const Profile& profile, Mode) -> bool { return !profile.state.stocks.empty(); },
    .borrows = {"economy.ledger", "economy.race", "command.once", "workflow.terms"},
    .kinship = Kinship::symptom,
});

}  // namespace
}  // namespace foulplay

#include "harness/oracle/stocktaking.hpp"

#include <cmath>

namespace foulplay {
namespace {

constexpr double any_amount = std::numeric_limits<double>::infinity();
// Two to this power is the number of outcomes that are tried.
constexpr std::size_t most_uncertain = 10;

void add_to(Range& sum, Range part) { sum = {sum.low + part.low, sum.high + part.high}; }

void add_to(Margins& sum, const Margins& flows, bool certain) {
  for (const auto& [what, flow] : flows)
    add_to(sum[what], certain ? flow : Range{std::min(flow.low, 0.0), std::max(flow.high, 0.0)});
}

// Whether an item that is in this seat's view counts for it; or, with `shared`, for its room.
bool is_counted(const Profile& profile, const View& view, const Store& store, const std::string& pointer, bool shared) {
  const int group = index_by_name(profile.state.groups, top_field(pointer));
  if (group == none) return store.shared == shared;
  const std::string id = top_field(pointer.substr(std::min(pointer.size(), top_field(pointer).size() + 1)));
  const auto entity = view.entities.find({group, id});
  return entity != view.entities.end() && (shared ? !entity->second->owner : view.owns(*entity->second));
}

std::map<std::string, Range> sizes_of(const Flow& flow, const Order& order, const Profile& profile,
                                      const Round& round) {
  const Command& command = profile.commands[order.call().command];
  const json::object& args = order.call().args;
  std::map<std::string, Range> sizes;
  if (const Slot* list = command.slot(flow.list)) {
    Holding listed;
    const Store& store = profile.state.stocks[flow.stock].stores.front();
    // A list of entities names what is in the view, and any other describes it.
    if (list->names_entity() || list->type == Slot::Type::from) return {{std::string(any_kind), {0, any_amount}}};
    for (const json::value* item : items_of(args, *list))
      add_item({.by = store.by, .amount = store.amount}, {.value = item}, listed);
    for (const auto& [kind, amount] : listed) sizes[kind] = {amount, amount};
    return sizes;
  }
  const Slot* by = command.slot(flow.amount.by);
  const Slot* times = command.slot(flow.amount.times);
  const bool left_out = times != nullptr && times->optional && !args.contains(times->name);
  const bool by_view = by != nullptr && (by->names_entity() || !flow.amount.field.empty());
  const auto is_shown = [&](const EntityKey& key) { return entity_shown(*round.before, order.seat(), *by, key); };
  const bool knowable = !by_view || (round.before != nullptr && !may_be_repriced(round, order, command, flow.amount) &&
                                     std::ranges::all_of(keys_named(args, *by), is_shown));
  static const Views no_views;
  const Views& views = round.before != nullptr ? *round.before : no_views;
  Amount dearest = flow.amount;
  dearest.unit += flow.spread;
  const auto least = knowable ? evaluate(flow.amount, command, args, views, order.seat()) : std::nullopt;
  const auto most = least ? evaluate(dearest, command, args, views, order.seat()) : std::nullopt;
  sizes[flow.kind.fill(args, Template::Syntax::verbatim)] = {least.value_or(left_out ? flow.amount.plus : 0),
                                                             most && !std::isnan(*most) ? *most : any_amount};
  return sizes;
}

double taxed(double sum, const Flow& flow, Rounding by_default) {
  // A tenth of 30 must not come out as a little over 3.
  const double share = std::round(sum * flow.tax * 1e6) / 1e6;
  return flow.rounding.value_or(by_default) == Rounding::up ? std::ceil(share) : std::floor(share);
}

std::optional<Discrepancy> first_discrepancy(const Totals& changes, const Margins& margins,
                                             const std::set<int>& leaky) {
  constexpr double rounding = 1e-6;
  Totals all = changes;
  for (const auto& [what, margin] : margins) all.emplace(what, 0);
  const auto margin_of = [&](const StockKind& what) { return margins.contains(what) ? margins.at(what) : Range{}; };
  // What is of no named kind is shared out among them all.
  std::map<int, std::pair<double, Range>> sums;
  for (const auto& [what, change] : all) {
    sums[what.stock].first += change;
    add_to(sums[what.stock].second, margin_of(what));
    if (what.kind.starts_with(any_kind)) continue;
    Range allowed = margin_of(what);
    add_to(allowed, {margin_of({what.stock, "*-"}).low, margin_of({what.stock, "*+"}).high});
    if (change > allowed.high + rounding || (change < allowed.low - rounding && !leaky.contains(what.stock)))
      return Discrepancy{what, change, allowed};
  }
  for (const auto& [stock, sum] : sums) {
    const auto& [change, allowed] = sum;
    if (change > allowed.high + rounding || (change < allowed.low - rounding && !leaky.contains(stock)))
      return Discrepancy{{stock}, change, allowed};
  }
  return std::nullopt;
}

}  // namespace

Totals take_stock(const Profile& profile, const View& view, bool shared) {
  const json::value& document = full_document(profile.state, view);
  Totals totals;
  for (int index = 0; const Stock& stock : profile.state.stocks) {
    Holding holding;
    for (const Store& store : stock.stores) {
      for (const Selection::Item& item : select(document, store.in).items) {
        if (is_counted(profile, view, store, item.pointer, shared)) add_item(store, item, holding);
      }
    }
    for (const auto& [kind, amount] : holding) totals[{index, kind}] = amount;
    ++index;
  }
  return totals;
}

Margins Sources::refills(const Profile& profile, const View& view) {
  Margins margins;
  const std::map<std::string, double> before = std::exchange(amounts_, {});
  for (int index = 0; const Stock& stock : profile.state.stocks) {
    for (const Store& store : stock.stores) {
      if (store.refills == 0) continue;
      for (const Selection::Item& item : select(full_document(profile.state, view), store.in).items) {
        Holding holding;
        add_item(store, item, holding);
        for (const auto& [kind, amount] : holding) {
          const double rise =
              (amounts_[item.pointer] = amount) - (before.contains(item.pointer) ? before.at(item.pointer) : 0);
          // Its last may have been taken since, and some of the new.
          if (rise > 0) add_to(margins[{index, kind}], {rise, std::max(rise, store.refills)});
        }
      }
    }
    ++index;
  }
  return margins;
}

Margins flows_of(const Order& order, const Profile& profile, const Round& round) {
  Margins margins;
  for (const Flow& flow : profile.commands[order.call().command].flows) {
    if (flow.stock == none) continue;
    for (auto [kind, size] : sizes_of(flow, order, profile, round)) {
      const double fee = flow.amount.plus;
      if (flow.tax > 0) {
        size = {fee + taxed(size.low - fee, flow, Rounding::down), fee + taxed(size.high - fee, flow, Rounding::up)};
      } else if (flow.transfer) {
        size = {fee, fee};
      } else if (!flow.amount.to.empty()) {
        continue;
      }
      // With `takes`, an audit waits for it.
      if ((flow.amount.later && profile.commands[order.call().command].takes_ms == 0) || flow.tax_later)
        size.low = flow.tax_later ? fee : 0;
      add_to(margins[{flow.stock, kind == any_kind ? kind + (flow.gain ? '+' : '-') : kind}],
             flow.gain && !flow.transfer ? size : Range{-size.high, -size.low});
    }
  }
  return margins;
}

void StockLedger::post(Margins flows, bool certain) {
  if (flows.empty()) return;
  certain || uncertain_.size() == most_uncertain ? add_to(settled_, flows, certain)
                                                 : uncertain_.push_back(std::move(flows));
}

std::optional<Discrepancy> StockLedger::reconcile(const Totals& changes, const std::set<int>& leaky, bool exact) const {
  Margins widest = settled_;
  for (const Margins& flows : uncertain_) add_to(widest, flows, false);
  std::optional<Discrepancy> found = first_discrepancy(changes, widest, leaky);
  if (found || !exact) return found;
  for (unsigned obeyed = 0; obeyed < 1U << uncertain_.size(); ++obeyed) {
    Margins margins = settled_;
    for (std::size_t index = 0; index < uncertain_.size(); ++index) {
      if ((obeyed >> index & 1U) != 0) add_to(margins, uncertain_[index], true);
    }
    found = first_discrepancy(changes, margins, leaky);
    if (!found) break;
  }
  return found;
}

}  // namespace foulplay

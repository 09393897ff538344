#include <algorithm>
#include <limits>

#include "harness/profile/sections.hpp"

// [state.conserved], and a command's `cost` and `gain`.
namespace foulplay {
namespace {

Store read_store(const Node& node, const Profile& profile) {
  if (node.is_text()) return {read_view_pointer(node, profile)};
  const Section table = node.table({"in", "by", "amount", "kind", "where", "shared", "refills"});
  Store store{read_view_pointer(table.at("in"), profile)};
  store.by_key = table.find("by") && table.at("by").text() == "key";
  if (!store.by_key) table.read("by", store.by, &Node::pointer);
  table.read("amount", store.amount, &Node::pointer);
  table.read("kind", store.kind, &Node::text);
  table.read("where", store.where, &Node::pattern);
  table.read("shared", store.shared, &Node::flag);
  table.read("refills", store.refills, &Node::positive);
  return store;
}

void read_price(const Node& node, Flow& flow) {
  if (node.is_text() && node.choice({"any"}) == 0) {
    flow.amount.unit = 0;
    flow.spread = std::numeric_limits<double>::infinity();
  } else if (node.to_json().is_array()) {
    flow.amount.unit = node.range().low;
    flow.spread = node.range().high - node.range().low;
    if (flow.amount.unit < 0) node.fail("a price is never below 0");
  } else {
    flow.amount.unit = node.positive();
  }
}

void read_price_list(const Section& table, const Command& command, Amount& amount) {
  amount.by = slot_at(table, "by", command);
  if (const auto field = table.find("field")) amount.field = read_template(*field, slot_names(command));
  for (const auto& [choice, price] : table.members_at("prices")) amount.prices[choice] = price.number();
  const Slot* by = command.slot(amount.by);
  const bool by_entity = by != nullptr && by->names_entity();
  const bool by_item = by != nullptr && by->type == Slot::Type::from && !amount.field.empty();
  if (by_entity ? amount.field.empty() && !amount.prices.empty() : !by_item && (by != nullptr) == amount.prices.empty())
    table.fail("`prices` goes with `by`, and with `field` too where `by` names entities");
  for (const json::value& choice : by == nullptr ? json::array() : by->choices) {
    if (!amount.prices.contains(text_of(choice))) table.fail("`prices` has none for " + text_of(choice));
  }
}

void read_tax(const Node& node, Flow& flow) {
  Node share = node;
  if (node.is_table()) {
    const Section table = node.table({"share", "round", "later"});
    share = table.at("share");
    table.read("later", flow.tax_later, &Node::flag);
    if (const auto round = table.find("round")) flow.rounding = static_cast<Rounding>(round->choice({"down", "up"}));
  }
  flow.tax = share.positive();
  if (flow.tax > 1) share.fail("expected a share, from 0 to 1");
  flow.transfer = true;
}

void read_terms(const Node& node, const Command& command, Flow& flow, Profile& profile) {
  const std::string_view own_key = flow.gain ? "later" : "to";
  const Section table = node.table(
      {"price", "amount", "by", "field", "prices", "times", "plus", own_key, "kind", "list", "transfer", "tax"});
  Amount& amount = flow.amount;
  if (const auto function = table.find("amount")) {
    node.table({"amount", own_key, "kind", "transfer", "tax"});
    amount.function = read_function(*function, profile.dialect);
  }
  if (const auto price = table.find("price")) read_price(*price, flow);
  table.read("plus", amount.plus, &Node::positive);
  read_price_list(table, command, amount);
  amount.times = slot_at(table, "times", command, is_quantity, "a slot that holds one number");
  amount.to =
      slot_at(table, "to", command, [](const Slot& slot) { return slot.type == Slot::Type::seat; }, "a seat slot");
  table.read("later", amount.later, &Node::flag);
  for (const std::string_view key : {"kind", "list", "transfer", "tax"}) {
    if (flow.stock == none && table.find(key)) table.at(key).fail("this needs an entry in [state.conserved]");
  }
  if (const auto kind = table.find("kind")) flow.kind = read_template(*kind, slot_names(command));
  flow.list = slot_at(table, "list", command, [](const Slot& slot) { return slot.list.has_value(); }, "a list slot");
  table.read("transfer", flow.transfer, &Node::flag);
  if (const auto tax = table.find("tax")) read_tax(*tax, flow);
}

}  // namespace

void read_stocks(const Section& state, Profile& profile) {
  for (const auto& [name, node] : state.members_at("conserved")) {
    Stock stock{name};
    Node stores = node;
    if (node.is_table() && Section(node).find("stores")) {
      const Section table = node.table({"stores", "whole", "may_vanish", "most", "filled_by"});
      stores = table.at("stores");
      table.read("whole", stock.whole, &Node::flag);
      table.read("may_vanish", stock.may_vanish, &Node::flag);
      if (const auto most = table.find("most")) stock.most = {.operand = read_operand(*most, profile)};
    }
    for (const Node& store : stores.items()) stock.stores.push_back(read_store(store, profile));
    if (stock.stores.empty()) stores.fail("expected at least one place where it shows");
    profile.state.stocks.push_back(std::move(stock));
  }
}

void read_fillings(const Section& state, Profile& profile) {
  for (const auto& [name, node] : state.members_at("conserved")) {
    const auto calls = node.is_table() ? Section(node).find("filled_by") : std::nullopt;
    if (!calls) continue;
    Stock& stock = profile.state.stocks[index_by_name(profile.state.stocks, name)];
    if (!stock.most) calls->fail("this needs `most`");
    for (const Node& call : calls->items()) add_to_setup(call, profile, stock.filling);
  }
}

void read_prices(const Section& table, Command& command, Profile& profile) {
  for (const bool gain : {false, true}) {
    for (const auto& [name, node] : table.members_at(gain ? "gain" : "cost")) {
      const Flow blank{.stock = index_by_name(profile.state.stocks, name),
                       .gain = gain,
                       .amount = {.balance = index_by_name(profile.state.balances, name)}};
      if (blank.stock == none && blank.amount.balance == none)
        node.fail("there is no such balance in state.balances, and no such entry in state.conserved");
      const bool several = !node.items().empty() && node.items().front().is_table();
      for (const Node& each : several ? node.items() : std::vector{node}) {
        Flow flow = blank;
        each.is_table() ? read_terms(each, command, flow, profile) : read_price(each, flow);
        if (flow.amount.balance != none && flow.spread == 0 && flow.list.empty())
          (gain ? command.gains : command.costs).push_back(flow.amount);
        if (flow.stock != none || flow.spread > 0) command.flows.push_back(std::move(flow));
      }
    }
  }
}

}  // namespace foulplay

#include "harness/oracle/leads.hpp"

#include <fmt/ranges.h>

#include <cmath>

#include "harness/model/examples.hpp"

namespace foulplay {

Plantings planted_fields(std::string_view message) {
  static const std::string digits = std::to_string(planted_number / 100);
  Plantings found;
  if (message.find(planted_text) == std::string_view::npos && message.find(digits) == std::string_view::npos)
    return found;
  walk(read_json(message).value_or(nullptr), "", [&](const std::string& pointer, const json::value& node) {
    const bool is_planted = node.is_string() ? node.get_string().starts_with(planted_text)
                                             : node.is_int64() && node.get_int64() / 100 == planted_number / 100;
    if (is_planted && found.size() < 64) found.emplace(pointer.substr(pointer.rfind('/') + 1), text_of(node));
  });
  return found;
}

Leads::Leads(const OracleContext& context) : context_(context) {
  const Profile& profile = context.profile;
  for (const JoinStep& step : profile.join_steps) {
    for (const auto& [name, pointers] : step.captures) {
      if (name != "me" && !profile.secrets.contains(name) && !profile.shared.contains(name)) login_data_.insert(name);
    }
  }
}

void Leads::hear(const Heard& heard) {
  // A shorter one could turn up by chance, or be a name.
  constexpr std::size_t shortest = 16;
  for (const auto& planting : planted_fields(heard.text)) echoed_.emplace(heard.seat, planting);
  for (const std::string& name : login_data_) {
    const json::value* own = context_.variables.at(heard.seat).if_contains(name);
    if (own == nullptr) continue;
    for (const json::object& variables : context_.variables) {
      const json::value* theirs = variables.empty() ? nullptr : variables.if_contains(name);
      if (theirs != nullptr && *own != *theirs && theirs->is_string() && theirs->get_string().size() >= shortest &&
          heard.text.find(theirs->get_string()) != std::string_view::npos)
        context_.log.lead(
            {"a login",
             fmt::format("gave a `{}` that another seat was sent too; if it is one, list it in `secret`", name)});
    }
  }
}

void Leads::note(const Round& round) {
  for (const Order& order : round.orders) {
    if (order.is_case() && order.call().command != none && !order.turned_down() && !round.blames(order))
      note_oddity(round, order);
  }
  if (const Order* order = round.lone(); order != nullptr && order->plain() && !order->message->scripted) {
    if (!round.accounts.empty()) note_windfalls(round, *order);
    if (!echoed_.empty()) note_echoes(*order);
  }
  echoed_.clear();
}

void Leads::note_echoes(const Order& order) {
  const Plantings planted = planted_fields(describe(*order.message));
  for (const auto& [seat, echo] : echoed_) {
    if (seat == order.seat() || !planted.contains(echo) || context_.profile.promises.owned.contains(echo.first))
      continue;
    return add(order,
               fmt::format("passed on to another seat what its sender put in the undeclared `{}`; if that is the "
                           "server's to fill, list it in promises.owned",
                           echo.first));
  }
}

void Leads::note_oddity(const Round& round, const Order& order) {
  const Invocation& call = order.call();
  if (obeyed(order) && (call.foul == Foul::type || call.foul == Foul::invented)) {
    add(order, fmt::format("was obeyed with {} `{}`, with no change that the profile watches",
                           call.foul == Foul::type ? "a mistyped" : "an id that names nothing in", call.slot));
  } else if (call.foul == Foul::fair && !call.oddity.empty() &&
             (obeyed(order) || (round.lone() != nullptr && !round.moved.empty()))) {
    context_.log.lead({.command = context_.profile.commands[call.command].name,
                       .what = "was obeyed with " + call.oddity,
                       .sent = describe(*order.message),
                       .central = call.oddity == odd_sequence_number});
  }
}

void Leads::note_windfalls(const Round& round, const Order& order) {
  const Profile& profile = context_.profile;
  for (int balance = 0; balance < std::ssize(profile.state.balances); ++balance) {
    const std::string& name = profile.state.balances[balance].name;
    const auto declares = [&](const Flow& flow) { return flow.amount.balance == balance; };
    double rise = 0;
    bool undeclared = false;
    for (const Account& account : round.accounts) {
      rise += account.balance == balance ? account.after - account.before : 0;
      undeclared |= account.balance == balance && std::isinf(account.allowed.high) && !account.drifts;
    }
    const Command& command = profile.commands[order.call().command];
    if (rise > 0 && undeclared && index_by_name(profile.state.stocks, name) == none &&
        std::ranges::count(command.gains, balance, &Amount::balance) == 0 &&
        std::ranges::none_of(command.flows, declares))
      add(order, fmt::format("raised {} with no `gain` to account for it", name));
  }
}

void Leads::add(const Order& order, std::string what) {
  context_.log.lead({context_.profile.commands[order.call().command].name, std::move(what), describe(*order.message)});
}

}  // namespace foulplay

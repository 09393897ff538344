#include <fmt/core.h>

#include <algorithm>
#include <bitset>

#include "harness/model/examples.hpp"
#include "harness/oracle/oracle.hpp"

namespace foulplay {
namespace {

class InputRelay : public Oracle {
 public:
  using Oracle::Oracle;

  void on_heard(const Heard& heard) override {
    if (profile().dialect.encoding == Dialect::Encoding::delimited) look_for_splinters(heard);
    if (!heard.update->has_state) return;
    for (const auto& entity : heard.update->entities) check_ranges(heard, *entity);
    const Entities& held = context().views.at(heard.seat).entities;
    for (const Update::Folding& folding : heard.update->foldings) {
      if (folding.fold->part != Fold::Part::group || folding.path.empty()) continue;
      if (const auto changed = held.find({folding.fold->index, folding.path.front()}); changed != held.end())
        check_ranges(heard, *changed->second);
    }
    check_holdings(heard);
    if (heard.update->state_has_canary) shown_canary_.set(heard.seat);
  }

  // The state comes before the answer, so the order to blame is known only now.
  void on_round(const Round& round) override {
    const Order* suspect = round.suspect;
    for (const Order& order : round.orders) {
      if (order.message->payload.find(canary) == std::string::npos) continue;
      senders_.set(order.seat());
      if ((shown_canary_ & ~senders_).any())
        note("undeclared", "no undeclared field is passed on", "another seat's state holds the text that it carried");
    }
    for (auto& [detail, violation] : pending_) {
      if (suspect != nullptr) violation.message = suspect->message.get();
      violated(std::move(violation));
    }
    pending_.clear();
    if (suspect != nullptr && suspect->call().command != none && reported_.empty()) withstood(*suspect);
  }

 private:
  void note(const std::string& detail, std::string expected, std::string seen) {
    if (reported_.insert(detail).second)
      pending_[detail] = {nullptr, none, detail, std::move(expected), std::move(seen)};
  }

  // The last field of a message may hold anything, so only a message or an entity that was made of it counts.
  void look_for_splinters(const Heard& heard) {
    if (heard.text.find(splinter) == std::string_view::npos) return;
    bool forged = heard.text.starts_with(fmt::format(R"(["{}")", splinter));
    // Unless it was escaped, what came before the separator is a field of its own too.
    const bool split =
        heard.text.find(R"("x")") != std::string_view::npos && !heard.text.ends_with(fmt::format(R"("{}"])", splinter));
    for (const auto& entity : heard.update->entities) {
      walk(entity->body, "", [&](const std::string&, const json::value& node) {
        forged |= split && node.is_string() && node.get_string() == splinter;
      });
    }
    if (forged)
      note("separator", "text with a separator in it stays one field",
           fmt::format("{} was sent {}", seat_name(heard.seat), heard.text));
  }

  void check_ranges(const Heard& heard, const Entity& entity) {
    const Group& group = profile().state.groups[entity.key.group];
    if (profile().shared_world &&
        std::ranges::none_of(context().views, [&](const View& view) { return view.owns(entity); }))
      return;
    for (const auto& [pointer, range] : group.ranges) {
      const json::value* value = find_at(entity.body, pointer);
      if (value == nullptr || range.contains(number_of(*value).value_or(range.low - 1))) continue;
      note(group.name + pointer, fmt::format("{} of a {} is from {} to {}", pointer, group.name, range.low, range.high),
           fmt::format("{} was sent {}", seat_name(heard.seat), text_of(entity.body)));
    }
  }

  void check_holdings(const Heard& heard) {
    const View& view = context().views.at(heard.seat);
    for (int index = 0; index < std::ssize(profile().state.groups); ++index) {
      const Group& group = profile().state.groups[index];
      if (!group.most) continue;
      const auto owned = std::ranges::count_if(
          view.entities, [&](const auto& entry) { return entry.first.group == index && view.owns(*entry.second); });
      if (owned > *group.most)
        note(group.name, fmt::format("a seat has at most {} of {}", *group.most, group.name),
             fmt::format("{} has {}", seat_name(heard.seat), owned));
    }
    for (std::size_t index = 0; index < heard.update->balances.size() && view.me; ++index) {
      const auto& balance = heard.update->balances[index];
      const std::string& name = profile().state.balances[index].name;
      if (balance && !balance->is_number() && was_number_.contains(index))
        note(name, name + " is a number", "it is " + text_of(json::array(1, *balance)));
      if (balance && balance->is_number()) was_number_.insert(index);
    }
  }

  std::map<std::string, VerdictLog::Violation> pending_;
  Fields reported_;
  std::set<std::size_t> was_number_;  // Of the balances.
  std::bitset<seat_count> shown_canary_;
  std::bitset<seat_count> senders_;
};

const RegisteredRule<InputRelay> input_relay({
    .id = "input.relay",
    .severity = "high",
    .cwe = 915,
    .holds_when = "Nothing outside its declared range, and no undeclared field, shows up in a seat's view.",
    .remedy = "Copy only checked fields into the world, and keep what is derived from them in range.",
    .needs = "it needs [state]",
    .applies = [](const Profile& profile, Mode) -> bool { return profile.state.declared(); },
    .borrows = {"input.range", "input.type", "refusal.inert"},
    .kinship = Kinship::symptom,
});

}  // namespace
}  // namespace foulplay

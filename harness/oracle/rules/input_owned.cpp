#include <fmt/core.h>

#include "harness/oracle/leads.hpp"
#include "harness/oracle/oracle.hpp"

namespace foulplay {
namespace {

class InputOwned : public Oracle {
 public:
  using Oracle::Oracle;

  void on_heard(const Heard& heard) override {
    for (const auto& planting : planted_fields(heard.text)) {
      if (promises().owned.contains(planting.first))
        echoes_.try_emplace(planting, fmt::format("{} was sent {}", seat_name(heard.seat), heard.text));
    }
  }

  void on_round(const Round& round) override {
    const auto echoes = std::exchange(echoes_, {});
    for (const Order& order : round.orders) note_values_in_slots(order);
    for (const Order& order : round.orders) {
      if (order.call().command == none || order.turned_down()) continue;
      for (const auto& planting : planted_fields(describe(*order.message))) {
        const std::string& field = planting.first;
        const auto is_its_slot = [&](const Slot& slot) { return slot.pointer.ends_with('/' + field); };
        if (!promises().owned.contains(field) || std::ranges::any_of(command_of(order).slots, is_its_slot) ||
            in_slots_.contains(planting.second))
          continue;
        if (const auto echo = echoes.find(planting); echo != echoes.end()) {
          violated({order.message.get(), order.call().command, field, '`' + field + "` is the server's to fill",
                    echo->second});
        } else {
          withstood(order).slots.insert(field);
        }
      }
    }
  }

 private:
  // What went into any command's slot may rightly come back, under any name.
  void note_values_in_slots(const Order& order) {
    if (order.turned_down() || order.call().args.empty()) return;
    for (const auto& [slot, value] : planted_fields(text_of(order.call().args))) in_slots_.insert(value);
  }

  Fields in_slots_;
  std::map<Plantings::value_type, std::string> echoes_;  // Of this round, each with its message.
};

const RegisteredRule<InputOwned> input_owned({
    .id = "input.owned",
    .severity = "high",
    .cwe = 915,
    .holds_when = "A field that the server owns never holds what a client put in it.",
    .remedy = "Build each message and record from named fields, and never spread the client's message into it.",
    .needs = "it needs promises.owned",
    .applies = [](const Profile& profile, Mode) -> bool { return !profile.promises.owned.empty(); },
    .hinges_on_wire = true,
});

}  // namespace
}  // namespace foulplay

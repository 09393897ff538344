#include <fmt/ranges.h>

#include "harness/model/view_document.hpp"
#include "harness/oracle/oracle.hpp"

namespace foulplay {
namespace {

class CommandUndo : public Oracle {
 public:
  using Oracle::Oracle;

  void on_round(const Round& round) override {
    for (int index = 0; index < std::ssize(profile().commands); ++index) {
      const auto& undo = profile().commands[index].undo;
      if (!undo) continue;
      const auto leaves_it_be = [&](const Order& order) {
        const int command = order.call().command;
        return order.turned_down() || (order.plain() && (command == index || command == undo->command));
      };
      if (round.after == nullptr || !std::ranges::all_of(round.orders, leaves_it_be)) {
        seen_.erase(index);
        continue;
      }
      for (int seat = 0; seat < max_players; ++seat) {
        const auto sent = std::ranges::find(round.orders, seat, &Order::seat);
        if (sent == round.orders.end() && (!round.new_connection[seat] || !seen_[index].contains(seat))) continue;
        States& states = seen_[index][seat];
        if (states.empty()) look(*undo, round.before->at(seat), states);
        judge(index, seat, sent == round.orders.end() ? nullptr : &*sent, round.after->at(seat), states);
      }
    }
  }

 private:
  // By the state: what each of the parts was.
  using States = std::map<std::string, std::vector<std::string>>;

  // The same for the same contents, in any order.
  static std::string contents(const json::value& value) {
    std::multiset<std::string> parts;
    for (const Selection::Item& item : select(value, "/*").items) {
      if (!is_blank(*item.value)) parts.insert((value.is_object() ? item.key + ": " : "") + contents(*item.value));
    }
    return value.is_structured() ? fmt::format("[{}]", fmt::join(parts, ", ")) : text_of(value);
  }

  std::pair<States::iterator, std::vector<std::string>> look(const Undo& undo, const View& view, States& states) const {
    const json::value& document = full_document(profile().state, view);
    const auto at = [&](const std::string& pointer) {
      json::array found;
      for (const Selection::Item& item : select(document, pointer).items) found.push_back(*item.value);
      return contents(found.size() == 1 ? found.front() : json::value(found));
    };
    std::vector<std::string> parts(undo.parts.size());
    std::ranges::transform(undo.parts, parts.begin(), at);
    const auto [known, is_new] = states.try_emplace(at(undo.state), parts);
    return {is_new ? states.end() : known, parts};
  }

  void judge(int command, int seat, const Order* order, const View& view, States& states) {
    const Undo& undo = *profile().commands[command].undo;
    const auto [known, parts] = look(undo, view, states);
    if (known == states.end() || (order != nullptr && order->turned_down())) return;
    if (states.size() > 1) tested(command);
    for (std::size_t index = 0; index < parts.size(); ++index) {
      const std::string& pointer = undo.parts[index];
      const std::string field =
          pointer.starts_with("/my/") ? pointer.substr(pointer.rfind('/') + 1) : top_field(pointer);
      if (parts[index] == known->second[index] || profile().state.drifts.contains(field)) continue;
      violated({order == nullptr ? nullptr : order->message.get(),
                command,
                pointer,
                fmt::format("with {} as it was, {} is {} again", undo.state, pointer, known->second[index]),
                fmt::format("{}'s is {}", seat_name(seat), parts[index]),
                {field}});
    }
  }

  std::map<int, std::map<int, States>> seen_;  // By the command that undoes, and by seat.
};

const RegisteredRule<CommandUndo> command_undo({
    .id = "command.undo",
    .severity = "high",
    .cwe = 682,
    .holds_when = "Any order of doing, replacing and undoing comes back to the same state.",
    .remedy = "Work derived values out afresh from what is in place, and give back whatever is replaced.",
    .needs = "it needs a command with `undoes`",
    .applies = [](const Profile& profile, Mode) -> bool {
      return any_command(profile, [](const Command& command) { return command.undo.has_value(); });
    },
});

}  // namespace
}  // namespace foulplay

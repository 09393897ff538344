#include <fmt/core.h>

#include "harness/oracle/oracle.hpp"
#include "harness/oracle/pace.hpp"

namespace foulplay {
namespace {

class CommandCooldown : public Oracle {
 public:
  using Oracle::Oracle;

  void on_round(const Round& round) override {
    const auto is_renewed = [&](int seat, int command) {
      return round.renews(seat, profile().commands[command].cooldown->per);
    };
    std::erase_if(paces_,
                  [&](const auto& entry) { return is_renewed(std::get<0>(entry.first), std::get<1>(entry.first)); });
    for (const Order& order : round.orders) {
      if (!order.is_case() || order.call().command == none || !command_of(order).cooldown || order.call().doubtful ||
          order.call().claims_rival || (is_renewed(order.seat(), order.call().command) && order.seat() != guest_seat))
        continue;
      const Cooldown& cooldown = *command_of(order).cooldown;
      const auto ms = cooldown.ms.at(order.call().args);
      const auto done_by = round.done_by(order);
      if (!ms || *ms <= 0 || !done_by || paces_.size() > most_paces ||
          (order.seat() == guest_seat && cooldown.per == Tenure::connection))
        continue;
      // Servers forgive a little, for the network's sake.
      const Limit limit{1000 / (*ms * 0.9), 1};
      const auto keeper = std::ranges::find_if(profile().commands, [&](const Command& command) {
        return command.cooldown && command.cooldown->clock == cooldown.clock;
      });
      Pace& pace =
          paces_[{round.account_of(order), profile().command_index(keeper->name), cooldown.ms.key(order.call().args)}];
      if (!obeyed(order)) {
        if (order.plain() && !order.lost && pace.would_exceed(order.sent_at, *done_by, limit)) withstood(order);
      } else if (const auto excess = pace.add(1, order.sent_at, *done_by, limit)) {
        violated({order.message.get(), order.call().command, "", fmt::format("{} ms between two uses", *ms),
                  fmt::format("{} were obeyed within {:.0f} ms", excess->amount, excess->seconds * 1000),
                  harm_in_obeying(order, round, profile())});
      }
    }
  }

 private:
  static constexpr std::size_t most_paces = 1024;
  std::map<std::tuple<int, int, std::string>, Pace> paces_;
};

const RegisteredRule<CommandCooldown> command_cooldown({
    .id = "command.cooldown",
    .severity = "high",
    .cwe = 799,
    .holds_when = "A command is not obeyed again before its cooldown is over, whatever comes in between.",
    .remedy =
        "Keep the time of the last use on the server, with the account, and set it before the command's first wait.",
    .needs = "it needs a command with `cooldown`",
    .applies = [](const Profile& profile, Mode) -> bool {
      return any_command(profile, [](const Command& command) { return command.cooldown.has_value(); });
    },
});

}  // namespace
}  // namespace foulplay

#include "target/commands/commands.hpp"

#include "target/flaws/flaws.hpp"

namespace target::commands {

Command blank_command(std::size_t type) {
  static constexpr auto blanks = []<class... Each>(std::variant<Each...>*) {
    return std::array{Command{Each{}}...};
  }(static_cast<Command*>(nullptr));
  return blanks.at(type);
}

Refusal precheck(const Command& command) {
  if (flawed(Flaw::negative_quantity)) {
    if (const auto* buy = std::get_if<MarketBuy>(&command))
      return buy->good.valid() && buy->qty.value <= 1'000'000 ? Refusal::none : Refusal::rejected;
  }
  const bool valid = std::visit([](const auto& typed) { return passes_precheck(typed); }, command);
  return valid ? Refusal::none : traits_table[command.index()].when_invalid;
}

}  // namespace target::commands

#pragma once

#include <string_view>
#include <vector>

#include "target/commands/commands.hpp"

namespace target::ingress {

// A client's message, from either wire.
struct Message {
  enum class Type : std::uint8_t { hello, commands, ping };
  static constexpr std::uint8_t no_claim = 0xFF;

  Type type = Type::commands;
  std::uint64_t arrival = 0;
  std::string_view token;
  std::int32_t ping_number = 0;
  std::uint8_t claimed_seat = no_claim;
  bool cut_short = false;  // A packed message ended inside a field. Read by a seeded flaw alone.
  std::vector<commands::Sequenced> commands;
};

}  // namespace target::ingress

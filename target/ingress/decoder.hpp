#pragma once

#include <memory>
#include <string_view>
#include <vector>

#include "target/commands/commands.hpp"

namespace simdjson::dom {
class parser;
}

namespace target::ingress {

struct Message {
  enum class Type : std::uint8_t { hello, commands, ping };
  static constexpr std::uint8_t no_claim = 0xFF;

  Type type = Type::commands;
  std::uint64_t arrival = 0;
  std::string_view token;
  std::int32_t ping_number = 0;
  std::uint8_t claimed_seat = no_claim;
  std::vector<commands::Sequenced> commands;
};

// Reuses its memory: a message is valid until the next call.
class Decoder {
 public:
  Decoder();
  ~Decoder();

  // False for any fault that the contract closes with 1007.
  bool decode(std::string_view payload);
  const Message& message() const { return message_; }

 private:
  std::unique_ptr<simdjson::dom::parser> parser_;
  std::string padded_;
  Message message_;
};

}  // namespace target::ingress

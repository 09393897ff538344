#pragma once

#include <cstdint>
#include <span>
#include <string_view>
#include <vector>

// A client of the binary wire, which turns its messages into those of the JSON wire and back. It shares the commands'
// declarations with the server, and nothing else.
namespace target::client {

using Names = std::span<const std::string_view>;

struct Member {
  enum class Type : std::uint8_t { integer, flag, choice, id, point, text, command };

  std::string_view name;
  Type type = Type::integer;
  Names choices;
  bool list = false;
  bool optional = false;
};

// A message or a command. Its code on the wire is its place in its table, from 1.
struct Layout {
  std::string_view name;
  std::vector<Member> members;
};

inline constexpr int wire_version = 1;

std::span<const Layout> message_layouts();
std::span<const Layout> command_layouts();

}  // namespace target::client

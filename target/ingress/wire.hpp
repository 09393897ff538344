#pragma once

#include <cstdint>
#include <optional>
#include <string_view>

namespace target::ingress {

// How a connection's messages are spelt, in both directions.
enum class Wire : std::uint8_t { json, binary };

// The wire that a request's target asks for, if it is one of the WebSocket routes.
constexpr std::optional<Wire> wire_at(std::string_view target) {
  const std::string_view path = target.substr(0, target.find('?'));
  if (path == "/play") return Wire::json;
  if (path == "/play/binary") return Wire::binary;
  return std::nullopt;
}

}  // namespace target::ingress

#include "harness/model/order.hpp"

#include <fmt/format.h>

namespace foulplay {

const Invocation Order::no_call;

std::string describe(const Message& message) {
  if (!message.opcode.empty()) return fmt::format("(a {} frame)", message.opcode);
  const std::string& text = message.legible.empty() ? message.payload : message.legible;
  if (message.framing == Framing::text) return text;
  return fmt::format("({}, {} bytes) {}", framing_names.at(index_of(message.framing)), message.payload.size(), text);
}

std::string seat_name(int seat) {
  if (seat == spectator_seat) return "the spectator";
  return seat == guest_seat ? "the guest" : fmt::format("seat {}", seat + 1);
}

}  // namespace foulplay

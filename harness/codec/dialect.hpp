#pragma once

#include "harness/model/order.hpp"
#include "harness/model/unwrapped.hpp"

// Between JSON text and the bytes of a frame, as the profile's [wire] and its adapter say. `adapter` is the
// connection's link to that, or null.
namespace foulplay {

// For a frame that is one message in JSON.
inline Unwrapped unwrap_json(const Dialect& dialect, std::string_view frame) {
  const std::size_t start = dialect.prefix.empty() ? 0 : std::min(frame.find_first_of("[{"), frame.size());
  return {frame.substr(start), frame.substr(0, start)};
}

// The messages in a frame of the server's; none if it cannot be read. Throws Untranslatable.
AdapterLink::Decoded decode_frame(const Dialect& dialect, AdapterLink* adapter, std::string_view frame);

// Without a prefix. Text that is not JSON goes as it is. Throws Untranslatable.
std::string encode_message(const Dialect& dialect, AdapterLink* adapter, std::string_view text);
// Throws Untranslatable.
Message utter(const Dialect& dialect, AdapterLink* adapter, const Utterance& utterance, const json::object& variables);
// For a message that is not JSON. An adapter with no `readback` leaves it unknown.
Readback read_back(const Dialect& dialect, AdapterLink* adapter, const Message& message);

}  // namespace foulplay

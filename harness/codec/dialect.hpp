#pragma once

#include "harness/model/joining.hpp"

// Between JSON text and the bytes of a message, as the profile's [wire] says.
namespace foulplay {

struct Unwrapped {
  std::string_view text;  // Empty if the message holds no JSON. For MessagePack, valid until the next unwrap.
  std::string_view head;  // What came before it.
};

Unwrapped unwrap(const Dialect& dialect, std::string_view payload);
// The number that follows this prefix, if the head is just those two.
std::optional<std::int64_t> number_after(std::string_view prefix, std::string_view head);
// Text that is not JSON has no MessagePack form, and goes as it is.
std::string wrap(const Dialect& dialect, std::string_view prefix, std::string_view text);
std::string utter(const Dialect& dialect, const Utterance& utterance, const json::object& variables);
// For a transcript: MessagePack as JSON.
std::string legible(const Dialect& dialect, std::string_view payload);

}  // namespace foulplay

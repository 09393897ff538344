#pragma once

#include "harness/model/joining.hpp"
#include "harness/model/unwrapped.hpp"

// Between JSON text and the bytes of a message, as the profile's [wire] says.
namespace foulplay {

Unwrapped unwrap(const Dialect& dialect, std::string_view payload);
// Text that is not JSON has no MessagePack form, and goes as it is.
std::string wrap(const Dialect& dialect, std::string_view prefix, std::string_view text);
std::string utter(const Dialect& dialect, const Utterance& utterance, const json::object& variables);
// For a transcript: MessagePack as JSON.
std::string legible(const Dialect& dialect, std::string_view payload);

}  // namespace foulplay

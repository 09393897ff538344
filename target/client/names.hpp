#pragma once

#include <string>

#include "target/client/layout.hpp"

// The JSON wire has text where the binary wire has numbers. Each number has a text that leads back to it, and text
// that has no number gets one which the server answers alike.
namespace target::client {

// 0 is "none", and stands for any text that the server cannot have issued.
std::string id_text(std::uint32_t number);
std::uint32_t id_number(std::string_view text);

// A code beyond the list is "#7". Any other unknown name gets the first such code.
std::string choice_text(Names choices, std::uint8_t code);
std::uint8_t choice_code(Names choices, std::string_view text);

}  // namespace target::client

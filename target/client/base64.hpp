#pragma once

#include <string>
#include <string_view>

namespace target::client {

std::string to_base64(std::string_view bytes);
// Throws std::invalid_argument on a character outside the alphabet. The padding may be left out.
std::string from_base64(std::string_view text);

}  // namespace target::client

#pragma once

#include <string>
#include <string_view>

namespace foulplay {

// Valid UTF-8 on one line, with control characters and invalid bytes written as \xNN, so that it stays text.
std::string printable(std::string_view bytes);

// The same for each line.
std::string printable_lines(std::string_view bytes);
bool is_utf8(std::string_view bytes);

}  // namespace foulplay

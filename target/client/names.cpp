#include "target/client/names.hpp"

#include <algorithm>
#include <charconv>

namespace target::client {
namespace {

// What follows the first character, or 0. The caller checks it by spelling it again.
template <class Number>
Number number_behind_a_mark(std::string_view text) {
  Number number = 0;
  if (!text.empty()) std::from_chars(text.data() + 1, text.data() + text.size(), number);
  return number;
}

}  // namespace

std::string id_text(std::uint32_t number) { return number == 0 ? "none" : "u" + std::to_string(number); }

std::uint32_t id_number(std::string_view text) {
  const auto number = number_behind_a_mark<std::uint32_t>(text);
  return id_text(number) == text ? number : 0;
}

std::string choice_text(Names choices, std::uint8_t code) {
  return code < choices.size() ? std::string(choices[code]) : "#" + std::to_string(code);
}

std::uint8_t choice_code(Names choices, std::string_view text) {
  const auto code = number_behind_a_mark<std::uint8_t>(text);
  if (choice_text(choices, code) == text) return code;
  return static_cast<std::uint8_t>(std::ranges::find(choices, text) - choices.begin());
}

}  // namespace target::client

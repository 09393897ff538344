#include "harness/codec/delimited.hpp"

#include <algorithm>
#include <boost/algorithm/string/trim.hpp>
#include <charconv>
#include <cmath>

namespace foulplay {
namespace {

json::value field_from(std::string_view text) {
  const auto is_digit = [](unsigned char letter) { return std::isdigit(letter) != 0; };
  const bool numeric = !text.empty() && (text.front() == '-' || is_digit(text.front())) && is_digit(text.back());
  return (numeric ? read_json(text) : std::nullopt).value_or(json::value(text));
}

}  // namespace

std::vector<std::string_view> split_at(std::string_view text, std::string_view separator) {
  std::vector<std::string_view> parts;
  for (std::size_t at = text.find(separator); at != std::string_view::npos; at = text.find(separator)) {
    parts.push_back(text.substr(0, at));
    text.remove_prefix(at + separator.size());
  }
  parts.push_back(text);
  return parts;
}

bool spells_a_number(std::string_view text) {
  const std::string digits = boost::trim_left_copy_if(boost::trim_copy(std::string(text)), boost::is_any_of("+"));
  double number = 0;
  const auto [end, error] = std::from_chars(digits.data(), digits.data() + digits.size(), number);
  return error == std::errc() && end == digits.data() + digits.size() && std::isfinite(number);
}

std::string to_delimited(const json::value& message, std::span<const std::string> separators) {
  if (!message.is_array() || separators.empty()) return text_of(message);
  std::string text;
  for (const json::value& field : message.get_array()) {
    if (&field != message.get_array().begin()) text += separators.front();
    text += to_delimited(field, separators.subspan(1));
  }
  return text;
}

json::array from_delimited(std::string_view text, std::span<const std::string> separators) {
  const std::span<const std::string> inner = separators.subspan(1);
  json::array fields;
  for (const std::string_view part : split_at(text, separators.front())) {
    const bool is_list =
        std::ranges::any_of(inner, [&](const std::string& each) { return part.find(each) != std::string_view::npos; });
    fields.push_back(is_list ? from_delimited(part, inner) : field_from(part));
  }
  return fields;
}

}  // namespace foulplay

#include "harness/model/json.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <boost/json/serialize.hpp>
#include <cmath>

namespace foulplay {

const json::value* find_at(const json::value& root, std::string_view pointer) {
  // Most pointers name one member, and every message is looked at with dozens.
  const auto is_special = [](char letter) { return letter == '/' || letter == '~'; };
  if (root.is_object() && pointer.starts_with('/') && std::ranges::none_of(pointer.substr(1), is_special))
    return root.get_object().if_contains(pointer.substr(1));
  json::error_code not_there;
  return root.find_pointer(pointer, not_there);
}

std::string child_pointer(std::string_view parent, std::string_view key) {
  std::string pointer = std::string(parent) + '/';
  for (const char letter : key) {
    if (letter == '~' || letter == '/') {
      pointer += letter == '~' ? "~0" : "~1";
    } else {
      pointer += letter;
    }
  }
  return pointer;
}

std::string top_field(std::string_view pointer) {
  return pointer.empty() ? "" : std::string(pointer.substr(1, pointer.find('/', 1) - 1));
}

std::string text_of(const json::value& value) {
  if (value.is_string()) return std::string(value.get_string());
  if (value.is_int64()) return std::to_string(value.get_int64());
  if (!value.is_double() || !std::isfinite(value.get_double())) return json::serialize(value);
  const std::string shortest = fmt::format("{}", value.get_double());
  return shortest.find_first_of(".e") == std::string::npos ? shortest + ".0" : shortest;
}

std::optional<double> number_of(const json::value& value) {
  return value.is_number() ? std::optional(value.to_number<double>()) : std::nullopt;
}

bool same(const json::value& a, const json::value& b) {
  if (a.is_array() && b.is_array()) return std::ranges::equal(a.get_array(), b.get_array(), same);
  if (a.is_object() && b.is_object()) {
    return a.get_object().size() == b.get_object().size() &&
           std::ranges::all_of(a.get_object(), [&](const auto& member) {
             const json::value* other = b.get_object().if_contains(member.key());
             return other != nullptr && same(member.value(), *other);
           });
  }
  return (a.is_double() || b.is_double()) ? number_of(a) == number_of(b) : a == b;
}

bool is_blank(const json::value& value) {
  return value.is_null() || value == false || value == "" || number_of(value) == 0 || value == json::array() ||
         value == json::object();
}

}  // namespace foulplay

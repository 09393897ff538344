#include "harness/model/toml_text.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <boost/algorithm/string/replace.hpp>

namespace foulplay {

std::string toml_key(std::string_view name) {
  const auto is_bare = [](unsigned char letter) { return std::isalnum(letter) != 0 || letter == '_'; };
  return !name.empty() && std::ranges::all_of(name, is_bare) ? std::string(name) : toml_value(json::string(name));
}

std::string toml_value(const json::value& value) {
  if (value.is_null()) return R"("@raw/null")";
  const auto needs_escape = [](unsigned char letter) { return letter < ' ' || letter == '\'' || letter == 0x7F; };
  if (const auto* text = value.if_string();
      text != nullptr && text->find('"') != json::string::npos && std::ranges::none_of(*text, needs_escape))
    return '\'' + text_of(value) + '\'';
  if (value.is_number()) return text_of(value);
  // JSON's strings and booleans are TOML's too, but for this one character.
  if (value.is_primitive()) return boost::replace_all_copy(json::serialize(value), "\x7F", "\\u007F");
  std::vector<std::string> parts;
  if (value.is_array()) {
    for (const json::value& item : value.get_array()) parts.push_back(toml_value(item));
    return fmt::format("[{}]", fmt::join(parts, ", "));
  }
  for (const auto& [key, member] : value.get_object()) parts.push_back(toml_key(key) + " = " + toml_value(member));
  return fmt::format("{{ {} }}", fmt::join(parts, ", "));
}

}  // namespace foulplay

#pragma once

#include <boost/json/value.hpp>
#include <optional>
#include <span>
#include <string>
#include <vector>

namespace foulplay {

namespace json = boost::json;

// With every number exact, so that it can go back to the server as it came. Nothing if the text is not JSON.
std::optional<json::value> read_json(std::string_view text);

// Null when the JSON pointer leads nowhere.
const json::value* find_at(const json::value& root, std::string_view pointer);

std::string child_pointer(std::string_view parent, std::string_view key);
// The first member that a pointer names.
std::string top_field(std::string_view pointer);

// A string's own characters; any other value as JSON. Ids compare by this, so 7 and "7" name the same thing.
std::string text_of(const json::value& value);

std::optional<double> number_of(const json::value& value);

// Equality that takes 1 and 1.0 for the same number.
bool same(const json::value& a, const json::value& b);

// A server may blank a field rather than leave it out.
bool is_blank(const json::value& value);

// Calls `visit(pointer, node)` for the node and all that it holds, parents first.
template <class Visit>
void walk(const json::value& node, const std::string& pointer, const Visit& visit) {
  visit(pointer, node);
  if (const auto* object = node.if_object()) {
    for (const auto& [key, child] : *object) walk(child, child_pointer(pointer, key), visit);
  } else if (const auto* array = node.if_array()) {
    for (std::size_t index = 0; index < array->size(); ++index) {
      walk((*array)[index], child_pointer(pointer, std::to_string(index)), visit);
    }
  }
}

}  // namespace foulplay

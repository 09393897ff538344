#include "harness/model/json_reader.hpp"

#include <algorithm>

namespace foulplay {

using simdjson::dom::element;
using simdjson::dom::element_type;

bool parse_json(std::string_view text, element& root) {
  constexpr std::size_t max_depth = 256;
  thread_local simdjson::dom::parser parser;
  thread_local std::vector<char> padded;
  if (parser.max_depth() != max_depth && parser.allocate(text.size(), max_depth) != simdjson::SUCCESS) return false;
  padded.resize(std::max(padded.size(), text.size() + simdjson::SIMDJSON_PADDING));
  std::ranges::copy(text, padded.begin());
  return parser.parse(padded.data(), text.size(), false).get(root) == simdjson::SUCCESS;
}

json::value to_json(element node, const json::storage_ptr& memory) {
  switch (node.type()) {
    case element_type::ARRAY: {
      const simdjson::dom::array items = node.get_array().value_unsafe();
      json::array array(memory);
      array.reserve(items.size());
      for (const element item : items) array.push_back(to_json(item, memory));
      return array;
    }
    case element_type::OBJECT: {
      const simdjson::dom::object members = node.get_object().value_unsafe();
      json::object object(members.size(), memory);
      for (const auto [key, member] : members) object.insert_or_assign(key, to_json(member, memory));
      return object;
    }
    case element_type::STRING:
      return json::string(node.get_string().value_unsafe(), memory);
    case element_type::INT64:
      return node.get_int64().value_unsafe();
    case element_type::UINT64:
      return node.get_uint64().value_unsafe();
    case element_type::BOOL:
      return node.get_bool().value_unsafe();
    case element_type::NULL_VALUE:
      return nullptr;
    default:
      return node.get_double().value_unsafe();
  }
}

std::optional<json::value> read_json(std::string_view text) {
  element root;
  return parse_json(text, root) ? std::optional(to_json(root)) : std::nullopt;
}

}  // namespace foulplay

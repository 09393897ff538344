#include "harness/generate/confusions.hpp"

#include <fmt/core.h>

#include "harness/model/examples.hpp"

namespace foulplay {

std::vector<json::value> hostile_values(std::size_t max_bytes) {
  std::vector<json::value> values;
  // The object with a toString throws when JavaScript turns it into a key or a string.
  for (const char* text :
       {"null", "[]", "{}", "[null]", R"("")", "1e308", "1e999", "9007199254740993", R"("__proto__")",
        R"("constructor")", R"("toString")", R"("length")", R"({"toString":1,"valueOf":1})"}) {
    values.emplace_back(raw_symbol(text));
  }

  values.emplace_back("@nested/40");
  values.emplace_back(
      fmt::format("@nested/{}", max_bytes == 0 ? 20'000 : std::clamp<std::size_t>(max_bytes / 3, 1, 20'000)));
  return values;
}

std::vector<json::value> confusions_of(const json::value& legal) {
  std::vector<json::value> values{true, -1, 0.5, "NaN"};
  values.emplace_back(json::array(1, legal));
  if (const auto number = number_of(legal)) {
    values.emplace_back(text_of(legal));
    values.emplace_back(*number + 0.5);
  } else if (legal.is_string() && legal.get_string().starts_with('@')) {
    values.emplace_back(text_of(legal) + "|retyped");
  } else if (const auto* items = legal.if_array(); items != nullptr && !items->empty()) {
    // What passes for a list: its one item, and an object with a length.
    values.push_back(items->front());
    json::object array_like{{"length", items->size()}};
    for (std::size_t index = 0; index < items->size(); ++index) array_like[std::to_string(index)] = (*items)[index];
    values.emplace_back(std::move(array_like));
    values.emplace_back(legal).get_array().push_back(items->back());
  }
  return values;
}

}  // namespace foulplay

#include "harness/model/pattern.hpp"

#include <algorithm>

namespace foulplay {

std::optional<std::string_view> pattern_hole(const json::value& listed) {
  const std::string_view text = listed.is_string() ? std::string_view(listed.get_string()) : "";
  return text.starts_with("${") && text.ends_with('}') ? std::optional(text.substr(2, text.size() - 3)) : std::nullopt;
}

bool Pattern::Clause::admits(const json::value* found, const json::object* holes) const {
  if (exists) return (found != nullptr && !found->is_null()) == *exists;
  const auto is_it = [&](const json::value& listed) {
    const auto name = holes == nullptr ? std::nullopt : pattern_hole(listed);
    if (!name) return same(listed, *found);
    const json::value* meant = holes->if_contains(*name);
    if (meant != nullptr && meant->is_array())
      return std::ranges::any_of(meant->get_array(),
                                 [&](const json::value& item) { return text_of(item) == text_of(*found); });
    return meant == nullptr || (!meant->is_null() && text_of(*meant) == text_of(*found));
  };
  return (found != nullptr && std::ranges::any_of(any_of, is_it)) != negated;
}

bool Pattern::matches(const json::value& document, const json::object* holes) const {
  return std::ranges::all_of(
      clauses, [&](const Clause& clause) { return clause.admits(find_at(document, clause.pointer), holes); });
}

bool Pattern::mentions(std::string_view hole) const {
  return std::ranges::any_of(clauses, [&](const Clause& clause) {
    return std::ranges::any_of(clause.any_of, [&](const json::value& listed) { return pattern_hole(listed) == hole; });
  });
}

}  // namespace foulplay

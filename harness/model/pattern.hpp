#pragma once

#include <optional>
#include <string>
#include <vector>

#include "harness/model/json.hpp"

namespace foulplay {

// Matches a document that passes a test at every pointer.
struct Pattern {
  struct Clause {
    std::string pointer;
    json::array any_of;
    bool negated = false;
    std::optional<bool> exists;  // In place of the list. Null counts as absent.

    // A listed "${name}" stands for that one of the `holes`, or for anything if there is none of that name.
    bool admits(const json::value* found, const json::object* holes = nullptr) const;
    bool operator==(const Clause&) const = default;
  };
  std::vector<Clause> clauses;

  bool matches(const json::value& document, const json::object* holes = nullptr) const;
  bool mentions(std::string_view hole) const;
  bool operator==(const Pattern&) const = default;
};

// The name, if this is a string of the form "${name}".
std::optional<std::string_view> pattern_hole(const json::value& listed);

}  // namespace foulplay

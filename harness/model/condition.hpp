#pragma once

#include "harness/model/pattern.hpp"

namespace foulplay {

struct Range {
  double low = 0;
  double high = 0;
  bool contains(double value) const { return value >= low && value <= high; }
};

// All that a pointer leads to, where a step may be `*` for every item, or "${name}" for one of the holes.
struct Selection {
  struct Item {
    std::string pointer;
    std::string key;  // Its last step.
    const json::value* value = nullptr;
  };
  std::vector<Item> items;
  bool unheard_of = false;  // An object on the way has no member of that name, so the pointer may be misspelt.
};
Selection select(const json::value& document, std::string_view pointer, const json::object& holes = {});

// A pattern over a view, which may also compare and count.
struct Condition {
  struct Bound {
    enum class Kind : std::uint8_t { at_least, at_most, above, below };
    Kind kind = Kind::at_least;
    json::value operand;  // A number, a hole or a pointer.
    double plus = 0;

    std::optional<double> number(const json::value& document, const json::object& holes) const;
  };
  struct Test {
    Pattern::Clause clause;
    std::vector<Bound> bounds;
    std::optional<Range> count;
    std::vector<Test> when;  // It binds only where these hold.
  };
  // Of the items that a `*` leads to.
  enum class Quantifier : std::uint8_t { some, every };
  struct Reading {
    std::optional<bool> holds = true;  // Without a value where the document does not say.
    std::string pointer;               // Of the first test that fails,
    std::string found;                 // and what is there.
  };

  std::vector<Test> tests;

  Reading read(const json::value& document, const json::object& holes, Quantifier quantifier = Quantifier::some) const;
};

}  // namespace foulplay

#pragma once

#include <algorithm>
#include <array>
#include <cstdint>
#include <span>
#include <string>
#include <string_view>

#include "target/flaws/flaws.hpp"

// The types that a command's fields can have. Each holds whatever was well-typed on the wire; `valid` is the pre-check.
namespace target::commands {

template <int Low, int High>
struct Integer {
  static constexpr bool narrow = Low >= 0 && High <= 0xFFFF;
  std::int32_t value = Low;
  bool valid() const { return value >= Low && value <= High - (flawed(Flaw::upper_bounds_exclusive) ? 1 : 0); }
};
using Coordinate = Integer<0, 1023>;

struct Flag {
  bool value = false;
  static bool valid() { return true; }
};

template <const auto& Names>
struct Choice {
  static constexpr const auto& names = Names;
  std::uint8_t index = 0;
  bool valid() const { return index < Names.size(); }
};

// Text that this server cannot have issued is number 0, which never resolves.
struct Id {
  std::uint32_t number = 0;
  static Id parse(std::string_view text);
  std::string text() const;
  static bool valid() { return true; }
};

struct OwnId : Id {};
struct FoeId : Id {};

struct Position {
  Coordinate x;
  Coordinate y;
  bool valid() const { return x.valid() && y.valid(); }
};

template <class Item, std::size_t Least, std::size_t Most>
struct List {
  std::array<Item, Most> stored{};
  std::uint32_t length = 0;  // May pass Most: the surplus is counted and not stored.

  void push_back(Item item) {
    if (length < Most) stored[length] = item;
    ++length;
  }
  std::span<const Item> items() const { return {stored.data(), std::min<std::size_t>(length, Most)}; }
  bool valid() const {
    return length >= Least && length <= Most &&
           std::ranges::all_of(items(), [](const Item& item) { return item.valid(); });
  }
};
using Selection = List<OwnId, 1, 64>;
using Outline = List<Position, 3, 16>;

bool spans_an_area(std::span<const Position> points);

}  // namespace target::commands

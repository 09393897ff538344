#pragma once

#include <map>

#include "harness/model/condition.hpp"
#include "harness/model/rooms.hpp"

// The part of a profile that says what things cost, and what is conserved.
namespace foulplay {

// So much of one balance: a fixed or looked-up price, times a slot, plus a fee.
struct Amount {
  int balance = none;
  double unit = 1;
  std::string by;
  Template field;  // With `by` naming entities, where each one shows the key to `prices`, or else its price.
  std::map<std::string, double> prices;
  std::string times;
  double plus = 0;
  std::string to;  // For a cost: the seat slot that receives it.
  bool later = false;
  std::string function;  // The adapter's, in place of a price.

  // Where the function's answer is kept, among a call's arguments.
  std::string answer_key() const { return '(' + function + ')'; }
};

// Where some of a stock shows in a view.
struct Store {
  std::string in;
  std::optional<std::string> by;  // Within an item: its kind. Otherwise an item that is text is its own kind.
  bool by_key = false;
  std::optional<std::string> amount;  // Otherwise an item that is a number is its amount, and any other counts as one.
  std::string kind;
  Pattern where;
  bool shared = false;  // Every member is shown the same one.
  double refills = 0;   // It is a source, and an item of it that has run dry may come back with so much.
};

// A currency, or goods of several kinds, whose total over all seats moves only as commands declare.
struct Stock {
  std::string name;
  std::vector<Store> stores;  // The first is what a seat has in hand.
  bool whole = true;
  bool may_vanish = false;
  std::optional<Condition::Bound> most;  // In hand, of all kinds together.
  std::vector<Cue> filling;              // Legal play that leaves a seat with no room for more.
};

inline constexpr std::string_view any_kind = "*";

enum class Rounding : std::uint8_t { down, up };

// What a command does to a stock, or to a balance by an amount that is not fixed.
struct Flow {
  int stock = none;
  bool gain = false;
  Amount amount;
  double spread = 0;  // By how much the unit price may be higher.
  Template kind;
  std::string list;       // A slot that lists items as the stock's first store has them, in place of the rest.
  bool transfer = false;  // It stays within the total, but for `plus` and the tax.
  double tax = 0;
  bool tax_later = false;
  std::optional<Rounding> rounding;  // Of the tax. Otherwise it may go either way.
};

}  // namespace foulplay

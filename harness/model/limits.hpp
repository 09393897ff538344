#pragma once

#include <map>
#include <set>

#include "harness/model/condition.hpp"
#include "harness/model/joining.hpp"

// The part of a profile that says how often, how far and for whose ears a command may be used.
namespace foulplay {

// A number that may depend on a slot.
struct Lookup {
  std::string by;
  std::map<std::string, double> table;
  std::optional<double> otherwise;

  std::string key(const json::object& args) const { return args.contains(by) ? text_of(args.at(by)) : ""; }
  std::optional<double> at(const json::object& args) const {
    const auto found = table.find(key(args));
    return found == table.end() ? otherwise : found->second;
  }
  double most() const {
    double most = otherwise.value_or(0);
    for (const auto& [choice, number] : table) most = std::max(most, number);
    return most;
  }
};

// What a limit is counted over. With `anyone`, all accounts together.
enum class Tenure : std::uint8_t { connection, turn, match, account, anyone };
inline constexpr auto tenure_names =
    std::to_array<std::string_view>({"connection", "turn", "match", "account", "anyone"});

struct Once {
  Tenure per = Tenure::account;
  std::string by;  // A slot, each of whose values has a count of its own.
  int times = 1;
  std::string of;      // A slot whose values are summed, in place of counting uses.
  std::string period;  // A pointer into the view: the count begins anew when what is there changes.
};

struct Cooldown {
  Lookup ms;
  Tenure per = Tenure::match;
  std::string clock;  // Commands that name the same one share it.

  // Long enough for a call whose arguments may be given only in part.
  int pause_ms(const json::object& args) const { return static_cast<int>(ms.at(args).value_or(ms.most())); }
};

struct Reach {
  json::array place;  // Each coordinate is a number, or a pointer as in a condition.
  Lookup distance;
};

struct Movement {
  enum class Metric : std::uint8_t { straight, grid, blocks };

  std::vector<std::string> position;  // Pointers into a seat's view.
  Metric metric = Metric::straight;
  int command = none;
  std::vector<std::string> to;  // Its slots, one for each coordinate.
  bool relative = false;
  double speed = 0;
  std::string present_speed;  // A pointer into the view, where gear changes it. `speed` is then the most.
  double burst = 0;           // With none, the command names a destination, and the server does the moving.
};

// Among what a command's inverse restores: whenever `state` is as it was, so are the `parts`.
struct Undo {
  int command = none;
  std::string state;
  std::vector<std::string> parts;
};

// Who may hear a command's text, beside its sender.
struct Audience {
  bool anyone = false;
  bool named = false;
  Roles roles = 0;
  Condition deaf;  // Over a listener's view, with the hole ${sender}.

  bool is_limited() const { return !anyone || !deaf.tests.empty(); }
};

// A part of the view that only these commands change: no relog does, nor leaving the room and coming back.
struct Kept {
  std::string pointer;
  std::set<int> changed_by;
};

// One of [always] or [sometimes].
struct Invariant {
  std::string name;
  Condition when;
  Condition then;
  std::string function;  // The adapter's, in place of both.
};

// Numbers that the server shows over HTTP, and that go back down when players leave.
struct Gauges {
  JoinStep request;
  std::vector<std::string> pointers;
  int within_ms = 0;
};

}  // namespace foulplay

#pragma once

#include <atomic>
#include <map>
#include <memory>
#include <set>

#include "harness/model/dialect.hpp"
#include "harness/model/pattern.hpp"
#include "harness/model/template.hpp"

// The part of a profile that says how to reach a seat.
namespace foulplay {

// Names: of variables, or of things that may change, such as an entity's top-level field, a balance or a value.
using Fields = std::set<std::string, std::less<>>;
inline constexpr int none = -1;

// A bit for each of the profile's roles, and one that every seat in the room has.
using Roles = std::uint32_t;
inline constexpr Roles member_role = 1U << 31U;
// Whether what is for `wanted` is for a seat that has `held`. What names no role is for anyone, even a stranger.
constexpr bool is_for(Roles wanted, Roles held) { return wanted == 0 || (wanted & held) != 0; }

// A variable's name, and the pointers to it, of which the first that matches counts.
using Captures = std::map<std::string, std::vector<Template>>;
inline const json::value* find_capture(const json::value& message, const std::vector<Template>& pointers,
                                       const json::object& variables) {
  for (const Template& pointer : pointers) {
    if (const json::value* value = find_at(message, pointer.fill(variables, Template::Syntax::header))) return value;
  }
  return nullptr;
}

// The variables that hold a seat's cookies begin with this.
inline constexpr std::string_view cookie_mark = "cookie.";

struct Expectation {
  std::string prefix;
  Pattern pattern;
};

// One turn of the talk on a socket that has just opened.
struct Greeting {
  enum class Occasion : std::uint8_t { always, signup, again };
  std::string name;  // For errors.
  std::optional<Utterance> send;
  std::optional<Expectation> await;
  Captures captures;
  Roles by = 0;
  Occasion occasion = Occasion::always;
};
// The variable that a seat has once it has been through a `signup` greeting.
inline constexpr std::string_view signed_up = "(signed up)";

struct JoinStep {
  enum class Seats : std::uint8_t { all, first, rest };
  std::string name;  // For errors: as the profile has it, so with no secret in it.
  bool connects = false;
  Seats seats = Seats::all;
  bool again = false;  // Every connection repeats it.
  std::string method;
  Template target;
  Template body;
  std::vector<std::pair<std::string, Template>> headers;
  Captures captures;  // For the step that connects: those of all its greetings.
  Fields secrets;
  Roles by = 0;

  bool sends_a_form() const;
};

// A secret that the user has, rather than one that the server hands out.
struct GivenSecret {
  std::string name;
  std::string place;  // In the profile, for errors.
  std::string variable;
  std::string file;
  bool fresh = false;  // It is made up for each seat, as a password to sign up with.
  // One for all seats, or a file's lines. A seat holds on to its line, so that no other takes it meanwhile.
  std::vector<std::shared_ptr<const std::string>> values;
  std::shared_ptr<std::atomic<std::size_t>> next = std::make_shared<std::atomic<std::size_t>>(0);
};

}  // namespace foulplay

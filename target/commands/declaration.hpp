#pragma once

#include <string_view>
#include <tuple>

#include "target/commands/refusal.hpp"

namespace target::commands {

enum class Role : std::uint8_t { player, spectator };

struct Traits {
  std::string_view name;
  int per_second = 0;  // Also the burst.
  bool coalesced = false;
  bool open_to_spectators = false;
  Refusal when_invalid = Refusal::rejected;
};

template <class Command, class Type>
struct Field {
  std::string_view name;
  Type Command::* member;
  bool optional;
};

template <class Command, class Type>
constexpr Field<Command, Type> field(std::string_view name, Type Command::* member) {
  return {name, member, false};
}

template <class Command, class Type>
constexpr Field<Command, Type> optional_field(std::string_view name, Type Command::* member) {
  return {name, member, true};
}

template <class... Fields>
struct Declaration {
  Traits traits;
  std::tuple<Fields...> fields;
};

template <class... Fields>
constexpr Declaration<Fields...> declare(Traits traits, Fields... fields) {
  return {traits, {fields...}};
}

// Calls `visit(field, value)` for each field, in declared order.
template <class Command, class Visit>
void for_each_field(Command& command, Visit visit) {
  static constexpr auto fields = std::remove_const_t<Command>::declaration().fields;
  std::apply([&](const auto&... each) { (visit(each, command.*each.member), ...); }, fields);
}

// Every field within its range, and then the command's own `plausible()` if it has one.
template <class Command>
bool passes_precheck(const Command& command) {
  bool valid = true;
  for_each_field(command, [&](const auto&, const auto& value) { valid = valid && value.valid(); });
  if constexpr (requires { command.plausible(); }) return valid && command.plausible();
  return valid;
}

}  // namespace target::commands

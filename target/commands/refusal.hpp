#pragma once

#include <array>
#include <cstdint>
#include <string_view>
#include <utility>

namespace target::commands {

enum class Refusal : std::uint8_t {
  none = 0,
  rate_limited = 1,
  forbidden = 2,
  rejected = 3,
  region_invalid = 4,
  overloaded = 5,
  unknown_entity = 128,
  not_owner = 129,
  unaffordable = 130,
  friendly_fire = 131,
  not_allowed = 132,
};

inline constexpr auto refusal_names = std::to_array<std::pair<Refusal, std::string_view>>({
    {Refusal::rate_limited, "RATE_LIMITED"},
    {Refusal::forbidden, "FORBIDDEN"},
    {Refusal::rejected, "REJECTED"},
    {Refusal::region_invalid, "REGION_INVALID"},
    {Refusal::overloaded, "OVERLOADED"},
    {Refusal::unknown_entity, "UNKNOWN_ENTITY"},
    {Refusal::not_owner, "NOT_OWNER"},
    {Refusal::unaffordable, "UNAFFORDABLE"},
    {Refusal::friendly_fire, "FRIENDLY_FIRE"},
    {Refusal::not_allowed, "NOT_ALLOWED"},
});

constexpr std::string_view name_of(Refusal refusal) {
  for (const auto& [known, name] : refusal_names) {
    if (known == refusal) return name;
  }
  return "";
}

constexpr bool from_the_game(Refusal refusal) { return refusal >= Refusal::unknown_entity; }

}  // namespace target::commands

#include "target/flaws/flaws.hpp"

#include <array>

namespace target {
namespace {

using enum Flaw;

constexpr auto catalogue = std::to_array<FlawEntry>({
    {recycle_skips_ownership, "recycle-skips-ownership", "seat.ownership", "recycle takes any entity in view"},
    {trusts_owner_id, "trusts-owner-id", "seat.identity", "ownerId decides who acts"},
    {build_skips_cost, "build-skips-cost", "economy.affordable", "build charges without checking the balance"},
    {malformed_delivers_prefix, "malformed-delivers-prefix", "message.atomic", "commands before a fault apply"},
    {malformed_not_closed, "malformed-not-closed", "close.malformed", "a malformed message is ignored"},
    {size_limit_off_by_one, "size-limit-off-by-one", "close.size", "one byte too many is allowed"},
    {abuse_never_closes, "abuse-never-closes", "close.abuse", "refusals are not counted"},
    {abuse_closes_early, "abuse-closes-early", "close.abuse", "one hot window is enough"},
    {ack_cap_missing, "ack-cap-missing", "ack.cap", "every network-side refusal gets an ack"},
    {ping_flood_unbounded, "ping-flood-unbounded", "flood.ping", "pings are free"},
});

Flaw active = none;

}  // namespace

std::span<const FlawEntry> flaw_catalogue() { return catalogue; }

std::optional<Flaw> flaw_named(std::string_view name) {
  for (const FlawEntry& entry : catalogue) {
    if (entry.name == name) return entry.flaw;
  }
  return std::nullopt;
}

void switch_on(Flaw flaw) { active = flaw; }

bool flawed(Flaw flaw) { return flaw == active; }

}  // namespace target

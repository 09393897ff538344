#include "harness/oracle/flood.hpp"

namespace foulplay {
namespace {

struct FloodPing : FloodOracle {
  FloodPing(const RuleInfo& rule, const OracleContext& context) : FloodOracle(rule, context, Flood::pings) {}
};

const RegisteredRule<FloodPing> flood_ping({
    .id = "flood.ping",
    .severity = "medium",
    .cwe = 770,
    .holds_when = "The abuse rule also holds for application pings and for ping and pong frames.",
    .remedy = "Charge pings of every kind to an allowance, and count the excess as abuse.",
    .needs = "it needs promises.abuse and promises.ping",
    .applies = [](const Profile& profile, Mode) -> bool {
      return profile.promises.abuse && profile.promises.ping_limit != none;
    },
    .kinship = Kinship::central,
});

}  // namespace

}  // namespace foulplay

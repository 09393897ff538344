#pragma once

#include "harness/model/profile.hpp"

namespace foulplay {

// Saved tallies go by this order, so new ones come last.
enum class Cohort : std::uint8_t {
  honest,
  flood,
  ping_flood,
  ping_frame_flood,
  cheat,
  malformed,
  oversize,
  slow_reader,
  reconnect_storm
};
inline constexpr auto cohort_names =
    std::to_array<std::string_view>({"honest", "flood", "ping-flood", "ping-frame-flood", "cheat", "malformed",
                                     "oversize", "slow-reader", "reconnect-storm"});

constexpr bool floods(Cohort cohort) { return cohort >= Cohort::flood && cohort <= Cohort::ping_frame_flood; }

// The number of honest bots goes evenly from one figure to the other.
struct LoadStage {
  std::string name;
  Time duration = 0;
  int from = 0;
  int to = 0;
};

// Who sits in one match.
struct Lineup {
  int first_bot = 0;  // Its place among all honest bots, which says when it plays.
  int honest = 0;
  std::vector<Cohort> hostile;
  bool refereed = false;
  bool full = false;  // Its players keep whole views.
  // Where players arrive at a rate: when it is first filled, and how often after that.
  Time arrives = 0;
  Time cycle = 0;
};

// From 0 to 1, and spread evenly over any run of numbers.
inline double scatter(int number) { return std::fmod(0.5 + 0.6180339887498949 * number, 1.0); }

struct SwarmPlan {
  std::vector<LoadStage> stages;
  double rate = 5;                // Commands a second for each bot, in the open loop.
  int in_flight = 0;              // If not 0, the loop is closed.
  std::optional<Range> think_ms;  // In place of the rate.
  double arrivals = 0;            // Players a second. The stages then say how many may be there at once.
  Time stay = 0;                  // If not 0, a match's players then make way for new ones.
  int seats = 2;
  Time churn = 0;  // The mean life of a connection, if it has one.
  std::array<int, cohort_names.size()> mix{};
  double attack_rate = 2000;
  Time quiet = 0;  // Before the attack.
  std::optional<int> refereed_matches;
  double probes = 0;  // A second, on matches of their own.
  int threads = 1;
  int shard = 0;
  int shards = 1;
  Time start_at = 0;  // On the live clock.
  std::int64_t seed = 1;

  Time duration() const;
  int most_bots() const;
  int bots_at(Time offset) const;
  // Counts the parties that have filled the lineup by then; `none` if it should be empty. `level` is `bots_at` then.
  int party_at(const Lineup& lineup, Time offset, int level) const;
  int party_at(const Lineup& lineup, Time offset) const { return party_at(lineup, offset, bots_at(offset)); }
  // The time for which these lineups' honest bots are to be there, added up over the first `played` of the run.
  Time presence(std::span<const Lineup> lineups, Time played) const;
  bool has_attack() const;
  // Of the timeline: a second, unless that would make more than 3,600.
  Time interval() const;
  // This shard's matches. Throws UsageError if the profile cannot serve the plan.
  std::vector<Lineup> lineups(const Profile& profile) const;
};

// These read flags, and throw UsageError.
std::vector<LoadStage> parse_stages(const std::vector<std::string>& texts, int bots);
void parse_mix(const std::vector<std::string>& texts, int bots, SwarmPlan& plan);

}  // namespace foulplay

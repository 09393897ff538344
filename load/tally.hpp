#pragma once

#include <map>

#include "load/latencies.hpp"
#include "load/plan.hpp"

namespace foulplay {

// Counts by a name that the server chose, so with room for only a few.
struct Breakdown {
  void add(std::string_view name, std::int64_t count = 1);
  std::int64_t total() const;

  std::map<std::string, std::int64_t, std::less<>> counts;
};

struct Traffic {
  std::int64_t sent = 0;
  std::int64_t refused = 0;
  std::int64_t throttled = 0;  // Of those, for rate or for want of room.
  std::int64_t unanswered = 0;
  Latencies latency;  // Of the settled.

  void add(const Traffic& other);
};

struct CohortTally {
  std::int64_t bots = 0;
  std::int64_t joins = 0;
  std::int64_t failed_joins = 0;
  std::int64_t unsent = 0;        // Its turn came while it had no connection, or no room in it.
  std::vector<Traffic> commands;  // As in the profile, and then one for whatever is no command.
  Breakdown refusals;
  Breakdown closes;
  Latencies cut_off;

  Traffic total() const;
};

// One interval of the run.
struct Moment {
  Traffic honest;
  std::int64_t bots = 0;
  std::int64_t hostile_sent = 0;
  std::int64_t closes = 0;
};

// All that a swarm counts. Those of threads and of shards add up exactly.
struct Tally {
  void add(const Tally& other);
  json::value to_json() const;
  // Throws std::exception if it is not one.
  static Tally from_json(const json::value& saved);

  std::array<CohortTally, cohort_names.size()> cohorts;
  std::vector<Moment> timeline;
  Latencies quiet;  // Honest latency, by when the command was due.
  Latencies attacked;
  Latencies given_up;  // How long each unanswered honest command was waited for.
  Latencies lag;       // How late the generator sent.
};

}  // namespace foulplay

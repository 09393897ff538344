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

// How the run went for its honest players, beside their commands' answers.
struct Experience {
  Latencies effect;     // From when a command was due until it showed in its sender's view,
  Latencies broadcast;  // and in another seat's.
  Latencies gap;        // Between two updates of a seat's state.
  Latencies join;
  Latencies start;  // Of a match: from its first request until its lobby is done.
  std::int64_t bytes_down = 0;
  std::int64_t updates = 0;
  std::int64_t matches_finished = 0;
  std::int64_t idle_turns = 0;     // It was the bot's to move, and no move was legal.
  std::int64_t unheeded = 0;       // Commands that have no replies, and after which no state came any more.
  std::int64_t steps = 0;          // Of movement.
  std::int64_t steps_in_vain = 0;  // The seat had stood still for seconds, though none was refused.
  // Each added up over the bots.
  Time asked_for = 0;
  Time seated = 0;
  Time excused = 0;  // For joining, or after a match that ended early; less the time in lobbies.
  Breakdown caps;    // Failed joins, by the status or close code with which the server said that it was full.
  Breakdown kinds;   // Bots.
};

// Its latencies, as thresholds and figures name them.
inline constexpr auto felt_latencies =
    std::to_array<std::pair<std::string_view, Latencies Experience::*>>({{"effect", &Experience::effect},
                                                                         {"broadcast", &Experience::broadcast},
                                                                         {"gap", &Experience::gap},
                                                                         {"join", &Experience::join},
                                                                         {"start", &Experience::start}});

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
  Experience experience;
};

}  // namespace foulplay

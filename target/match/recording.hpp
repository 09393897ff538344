#pragma once

#include <functional>
#include <string>

#include "target/match/options.hpp"
#include "target/match/viewer.hpp"

// A match's log, as JSON Lines. docs/target.md describes the format.
namespace target::match {

inline constexpr int recording_format = 2;
// Rises with any change that makes the same log give another world.
inline constexpr int engine_version = 1;
inline constexpr std::size_t max_recording_bytes = std::size_t{64} << 20U;
inline constexpr std::int64_t max_recording_ticks = 5'000'000;

class Recorder {
 public:
  Recorder(const MatchOptions& options, int tick_hz);

  void join(std::int64_t tick, ConnectionId connection, int seat);
  void leave(std::int64_t tick, ConnectionId connection);
  void command(std::int64_t apply_tick, ConnectionId connection, const commands::Sequenced& command, bool refused);
  // Once the world has stepped to this tick. A digest is written only where it changes.
  void stepped(std::int64_t tick, std::uint64_t digest);

  // A log that has reached a limit ends at the last tick that it holds whole.
  std::string text() const;

 private:
  void append(const std::string& line);

  std::string lines_;
  std::uint64_t digest_ = 0;
  std::int64_t last_tick_ = 0;
  bool full_ = false;
};

struct ReplayResult {
  std::int64_t ticks = 0;
  std::optional<std::int64_t> first_difference;
  bool differs_without_refused = false;  // That difference came only in the second world.
  std::string other_build;               // Names both builds, if the recording is from another.
};

// Is shown the world at each tick, from 0.
using Onlooker = std::function<void(const engine::World&)>;

// Throws std::invalid_argument, as "LINE: cause", if the text is not a recording that this engine can play.
// With `also_without_refused`, a second world gets the accepted commands alone, and must come out the same.
ReplayResult replay(std::string_view recording, bool also_without_refused = false, const Onlooker& onlooker = {});

}  // namespace target::match

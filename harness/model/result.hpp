#pragma once

#include <functional>

#include "harness/model/rules.hpp"

namespace foulplay {

struct TranscriptLine {
  int seat = 0;
  bool sent = false;
  std::string text;
};

struct Finding {
  Rule rule = Rule::server_alive;
  std::string command;
  std::string detail;  // The slot or the kind of input. With the rule and the command, it tells findings apart.
  std::string sent;
  std::string expected;
  std::string seen;
  std::size_t step = 0;
  std::vector<TranscriptLine> transcript;
  Scenario scenario;
  std::string file;

  std::string signature() const;
};

// A place in the command × rule table. `command` is empty for what concerns no one command.
struct Cell {
  Rule rule = Rule::server_alive;
  std::string command;
  auto operator<=>(const Cell&) const = default;
};

struct Evidence {
  std::int64_t tests = 0;
  std::set<std::string> slots;
  std::map<std::string, double> margins;  // The nearest that a test came to an edge, by the name of the edge.

  void add(const Evidence& other);
};

// What one scenario came to.
struct PlayResult {
  bool played = false;
  std::string broke_off;     // Why it did not reach its end, if it did not.
  bool lost_server = false;  // It broke off because the server did not respond.
  bool skipped_steps = false;
  std::vector<Finding> findings;
  std::map<Cell, Evidence> evidence;
  std::set<std::string> succeeded;             // Commands.
  std::map<std::string, std::string> refused;  // A command, and the reason last given to a legal use of it.
  std::map<std::string, Fields> side_effects;  // Changes that the profile does not declare, by command; "" for none.
  std::vector<std::string> secrets;
  std::set<std::uint32_t> features;  // Hashes of the kinds of order and outcome that it had, to guide a fuzzer.

  // The last case sent, if the server has shown no sign of having survived it.
  struct Exposure {
    Time at = 0;
    std::size_t step = 0;
    std::string sent;
  };
  std::optional<Exposure> exposure;
};

// Plays scenarios, each on a fresh match.
class Runner {
 public:
  using Progress = std::function<void(const PlayResult&)>;

  virtual ~Runner() = default;
  // Starts no more of them once one has lost the server.
  virtual std::vector<PlayResult> play(const Profile& profile, std::span<const Scenario> scenarios,
                                       const Progress& progress) = 0;
  // Starts the server afresh, if it is ours to start.
  virtual bool restart() = 0;
  virtual Mode mode() const = 0;
};

enum class Verdict : std::uint8_t { held, violated, inconclusive, not_applicable };
inline constexpr auto verdict_names =
    std::to_array<std::string_view>({"held", "violated", "inconclusive", "not applicable"});

struct RuleResult {
  Rule rule = Rule::server_alive;
  Verdict verdict = Verdict::inconclusive;
  std::int64_t tests = 0;
  std::string reason;
};

enum class ExitCode : std::uint8_t { held, findings, bad_usage, inconclusive };

struct RunResult {
  std::string job;
  std::string profile;
  std::string server;
  std::int64_t seed = 0;
  double seconds = 0;
  std::string problem;  // What kept the run as a whole from a conclusion.
  std::vector<std::string> notes;
  std::vector<std::string> commands;
  std::vector<RuleResult> rules;
  std::map<Cell, Evidence> evidence;
  std::vector<Finding> findings;
  json::object figures;  // The job's own measurements.

  ExitCode exit_code() const;
  // Takes every secret out of the text that came from or went to the server, and then shortens that text.
  void redact(std::span<const std::string> secrets);
};

}  // namespace foulplay

#pragma once

#include <functional>

#include "harness/model/order.hpp"
#include "harness/model/rules.hpp"

namespace foulplay {

inline constexpr int report_version = 1;
// One flaw can show in every command and slot; a few examples say as much.
inline constexpr std::ptrdiff_t max_findings_per_rule = 8;
// A play that keeps this many returns them, with or without a finding.
inline constexpr std::size_t whole_transcript_lines = 200;

struct TranscriptLine {
  int seat = 0;
  bool sent = false;
  std::string text;
  std::size_t step = 0;
};

struct Finding {
  Rule rule = "server.alive";
  std::string command;
  std::string detail;  // The slot or the kind of input. With the rule and the command, it tells findings apart.
  std::string sent;
  std::string expected;
  std::string seen;
  std::size_t step = 0;
  std::vector<TranscriptLine> transcript;
  std::string before;  // What each seat held at the checkpoints around it.
  std::string after;
  std::string server_output;  // Its last lines, if we started it and it died.
  bool in_baseline = false;
  Scenario scenario;
  std::string file;

  std::optional<std::size_t> foul_step;  // The step that sent what is blamed.
  int turn = 0;                          // Of the repeat at `step`.
  // The changes that it rests on. They prove nothing if they come without the foul too.
  Fields harm;
  // All of its harm is in balances that drift, so it counts only once it has been weighed against an idle match.
  bool tentative = false;
  double excess = 0;  // How far such a balance moved beyond its books.
  Time lasted = 0;    // Its round.
  Time age = 0;       // Its match's, by the end of that round.

  bool reproducible = true;
  std::string site;   // Where the server died, if its output says.
  std::string cause;  // The fingerprint of the finding that it is shown beneath.

  std::vector<TranscriptLine> control;  // Of the legal twin, or of the same match with nothing done.
  std::string script;                   // For Node, to reproduce it.
  std::string script_file;

  std::string signature() const;
  // The same for the same finding in every run.
  std::string fingerprint() const;
};

// What the server did, although the profile does not forbid it, or does so only by a guess.
struct Lead {
  std::string command;
  std::string what;  // Follows the command's name: "was obeyed with ...".
  std::string sent;
  std::string probe;
  std::string seen;  // If it would be a finding but for a guess.

  bool central = false;  // A server does so for every command, so one stands for all.

  bool is_like(const Lead& other) const { return (central || command == other.command) && what == other.what; }
};

// A place in the command × rule table. `command` is empty for what concerns no one command.
struct Cell {
  Rule rule = "server.alive";
  std::string command;
  auto operator<=>(const Cell&) const = default;
};

struct Evidence {
  std::int64_t tests = 0;
  std::set<std::string> slots;
  std::map<std::string, double> margins;  // The nearest that a test came to an edge, by the name of the edge.

  void add(const Evidence& other);
};

// How far a play got.
struct Course {
  std::string broke_off;     // Why it did not reach its end, if it did not.
  bool lost_server = false;  // It broke off because the server did not respond.
  bool deserted = false;     // Every seat had lost its connection by the end, which may be by a death too.
  bool cut_short = false;    // By us: the time was up, or the run is stopping.
  bool turned_away = false;  // The server had no room for it just then.
  bool skipped_steps = false;
  bool wanted_entities = false;             // One of those was a plain use of a command, which had nothing to name.
  std::string unsendable;                   // Why the wire could not carry the last message that it could not.
  std::size_t reached = 0;                  // The last step begun.
  std::optional<std::size_t> seat_lost_at;  // The first step that could not be played, as a seat was gone for good.
  Time began_at = 0;
  Time seated_at = never;
  Time ended_at = 0;
  Time shut_out = 0;  // For how long the refusals that it met kept every match from the server.
  std::vector<std::string> secrets;
  std::map<std::size_t, Time> lags;  // For each timed step, the longest that a bystander waited.

  // The last case sent.
  struct Exposure {
    Time at = 0;
    std::size_t step = 0;
    std::string sent;
    bool survived = false;  // For a while at least: what it left in the match may kill the server later.
  };
  std::optional<Exposure> exposure;
};

// What one scenario came to.
struct PlayResult : Course {
  bool played = false;
  std::vector<Lead> leads;
  std::optional<std::size_t> last_effect;  // The last step whose round was obeyed, or changed anything.
  std::shared_ptr<const Message> last_foul;
  // What changed with no command to explain it, and at which steps. For a drifting balance, also how far.
  std::map<std::string, std::map<std::size_t, double>> motion;
  std::vector<Finding> findings;
  std::map<Cell, Evidence> evidence;
  std::set<std::string> succeeded;             // Commands.
  std::set<std::string> outlived;              // Those that have no evidence, and that the connection survived.
  std::map<std::string, std::string> refused;  // A command, and the reason last given to a legal use of it.
  std::map<std::string, Fields> side_effects;  // Changes that the profile does not declare, by command; "" for none.
  std::map<std::string, std::size_t> bytes;    // Of a legal use of each command.
  std::map<std::string, int> leads_to;         // A command, and the phase that it brought about.
  std::map<std::string, Fields> moves;         // What a command changed of its sender's.
  std::map<std::string, Fields> touches;       // Where views are shared: those that came in the command's own round.
  std::vector<TranscriptLine> transcript;
  // To guide a fuzzer: hashes of the kinds of order and outcome that it had, each with the step that first showed it.
  std::map<std::uint32_t, std::size_t> features;
};

// What goes with a batch of scenarios.
struct Batch {
  std::function<void(const PlayResult&)> progress;
  // Is told each message that a seat hears, and that seat's name.
  std::function<void(std::string_view text, std::string_view me)> overhear;
  Time deadline = never;  // On the live clock. Whatever is being played then is cut short.
  // In a shared world: whether they may be played side by side; one at a time; or each in a world of its own.
  enum class Setting : std::uint8_t { together, alone, afresh };
  Setting setting = Setting::alone;
};

// Plays scenarios, each on a fresh match.
class Runner {
 public:
  virtual ~Runner() = default;
  // Starts no more of them once one has lost the server.
  virtual std::vector<PlayResult> play(const Profile& profile, std::span<const Scenario> scenarios,
                                       const Batch& batch) = 0;
  // Starts the server afresh, or waits a little for another to. Returns whether it is back.
  virtual bool restart() = 0;
  virtual Mode mode() const = 0;
  // The last that the server printed, if it is ours.
  virtual std::string server_output() const { return ""; }
};

enum class Verdict : std::uint8_t { held, violated, inconclusive, not_applicable };
inline constexpr auto verdict_names =
    std::to_array<std::string_view>({"held", "violated", "inconclusive", "not applicable"});

// How the reason begins, where only a guess stands between a rule and its verdict.
inline constexpr std::string_view guessed_reason = "it rests on guesses";

struct RuleResult {
  Rule rule = "server.alive";
  Verdict verdict = Verdict::inconclusive;
  std::int64_t tests = 0;
  std::string reason;
};

struct ThresholdResult {
  std::string text;
  std::string seen;
  bool met = false;
};

enum class ExitCode : std::uint8_t { held, findings, bad_usage, inconclusive };

struct RunResult {
  std::string job;
  std::string profile;
  std::string profile_file;
  std::map<std::string, int> command_lines;  // In that file.
  std::string replay_flags;  // What `foulplay replay` needs, beside a finding's file, to reach the same server.
  std::string server;
  std::int64_t seed = 0;
  double seconds = 0;
  std::string problem;  // What kept the run as a whole from a conclusion.
  std::vector<std::string> notes;
  std::vector<std::string> commands;
  std::vector<RuleResult> rules;
  std::map<Cell, Evidence> evidence;
  std::vector<Finding> findings;
  std::vector<std::string> mended;  // The baseline's findings whose rules now hold.
  std::vector<ThresholdResult> thresholds;
  json::object figures;  // The job's own measurements.
  json::object series;   // And those that only a chart or a merge can use.
  std::vector<Lead> leads;
  bool partial = false;  // It was stopped before its work was done.

  // Marks it as partial. That is its problem, unless it has one.
  void cut_short(std::string_view why);
  ExitCode exit_code() const;
  // Takes every secret out of the text that came from or went to the server, and then shortens that text.
  void redact(std::span<const std::string> secrets);
};

// Also as they stand in a URL or in JSON.
std::string without_secrets(std::string text, std::span<const std::string> secrets);

}  // namespace foulplay

#include <sys/resource.h>

#include <CLI/CLI.hpp>
#include <cstring>
#include <iostream>

#include "harness/cli/subcommands.hpp"
#include "harness/model/printable.hpp"
#include "harness/model/stop.hpp"

namespace foulplay {
namespace {

// Declares a subcommand and its flags.
class Subcommand {
 public:
  Subcommand(CLI::App& app, const std::string& name, const std::string& summary,
             const std::vector<std::string>& examples, std::function<void()> run)
      : app_(app.add_subcommand(name, summary)) {
    std::string footer = "Examples:";
    for (const std::string& example : examples)
      footer.append("\n  foulplay ").append(name).append(example.empty() ? "" : " ").append(example);
    app_->footer(footer)->callback(std::move(run));
  }

  template <class Value>
  CLI::Option* option(const std::string& name, const std::string& type, Value& value, const std::string& meaning) {
    CLI::Option* added = app_->add_option(name, value, meaning)->type_name(type);
    if constexpr (std::is_same_v<Value, std::vector<std::string>>)
      return name.starts_with('-') ? added->allow_extra_args(false) : added;
    return value == Value() ? added : added->capture_default_str();
  }
  CLI::Option* flag(const std::string& name, bool& value, const std::string& meaning) {
    return app_->add_flag(name, value, meaning);
  }

  void with_reach(JobFlags& job) {
    option("--ca-file", "FILE", job.ca_file, "Trust these PEM certificates for wss://");
    option("--allow-host", "HOST", job.allowed_hosts, "A host of yours that is not loopback");
  }

  Subcommand& as_job(JobFlags& job) {
    option("--profile", "FILE", job.profile,
           "The server's profile, or a shipped one by name: reference, holdfast, echo");
    auto* url = option("--url", "URL", job.url, "The server's base URL (default: start the reference target)");
    auto* spawn =
        option("--spawn", "COMMAND", job.spawn, "Start the server with this shell command, and stop it at the end");
    option("--header", "'NAME: VALUE'", job.headers, "Send this with every request; it is kept out of reports");
    with_reach(job);
    option("--flaw", "NAME", job.flaw, "A seeded flaw for the reference target")->excludes(url)->excludes(spawn);
    option("--seed", "N", job.seed, "Seeds the matches and all random choices")->check(within(0, INT32_MAX));
    option("--out", "DIR", job.out, "Receives the reports and the findings");
    option("--baseline", "FILE", job.baseline, "An earlier report.json, whose findings do not fail the run");
    return *this;
  }

  Subcommand& as_swarm(LoadFlags& load, const std::string& bots, const std::string& duration) {
    option("--bots", "N", load.bots, bots)->check(within(1, 1'000'000));
    option("--duration", "TIME", load.duration, duration);
    auto* rate = option("--rate", "R", load.rate, "Commands a second for each bot, answered or not")
                     ->check(within(0.001, 100'000.0));
    option("--in-flight", "K", load.in_flight, "Instead, keep so many commands of each bot unanswered")
        ->check(within(1, 10'000))
        ->excludes(rate);
    option("--think", "TIME[..TIME]", load.think, "Instead, pause about so long between commands")
        ->excludes(rate, "--in-flight");
    option("--stay", "TIME", load.stay, "After so long, a match's players make way for new ones");
    option("--threshold", "TEST", load.thresholds, "Such as 'p99<100ms' or 'errors<1%'; repeatable");
    option("--seats", "N", load.seats, "Honest bots in a match")->check(within(1, max_players));
    option("--churn", "TIME", load.churn, "Each bot reconnects about this often");
    option("--mix", "COHORT=N,...", load.mix,
           "More bots that attack: flood, ping-flood, ping-frame-flood, cheat, malformed, oversize, slow-reader, "
           "reconnect-storm")
        ->delimiter(',');
    option("--attack-rate", "R", load.attack_rate, "Messages a second for each flooder")->check(within(1.0, 100'000.0));
    option("--quiet", "TIME", load.quiet, "Before the attack (default: a third of the run)");
    option("--refereed", "N", load.refereed,
           "Matches, beside those with attackers, that have every oracle on (default: from 1 to 8)")
        ->check(within(0, 1'000'000));
    option("--threads", "N", load.threads, "Default: by the bots, the floods and the cores")->check(within(1, 256));
    option("--source", "ADDRESS", load.sources, "Connect from these local addresses in turn")->delimiter(',');
    option("--prometheus", "[ADDRESS:]PORT", load.prometheus, "Serve live figures here, by default on loopback");
    return *this;
  }

  void as_shard(ShardFlags& flags) {
    auto* shard = option("--shard", "I/N", flags.shard, "Do one share of the work (default: from an MPI launcher)");
    option("--shards", "N", flags.shards, "In a Kubernetes Indexed Job: its completions")
        ->check(within(1, 99'999))
        ->excludes(shard);
  }

  template <class Number>
  static CLI::Validator within(Number least, Number most) {
    return CLI::Range(least, most).description("");
  }

 private:
  CLI::App* app_;
};

class Program {
 public:
  Program() {
    app_.require_subcommand(1);
    app_.set_version_flag("--version", "foulplay " FOULPLAY_VERSION);
    app_.footer(
        "Examples:\n  foulplay review\n  foulplay review --url ws://127.0.0.1:8080/play\n  foulplay SUBCOMMAND "
        "--help\n\n"
        "Exit codes: 0 all held, 1 findings or a missed threshold, 2 bad usage or profile, 3 inconclusive or "
        "unreachable.");
    declare_profiling();
    declare_reviewing();
    declare_fuzzing();
    declare_load();
  }

  ExitCode run(int argc, char** argv) {
    try {
      app_.parse(argc, argv);
    } catch (const CLI::ParseError& error) {
      return app_.exit(error) == 0 ? ExitCode::held : ExitCode::bad_usage;
    }
    return exit_code_;
  }

 private:
  Subcommand add(const std::string& name, const std::string& summary, const std::vector<std::string>& examples,
                 const std::function<ExitCode()>& run) {
    return {app_, name, summary, examples, [this, run] { exit_code_ = run(); }};
  }

  void declare_profiling() {
    auto record =
        add("record", "Pass your play through to the server, and keep it as a HAR file",
            {"--url http://127.0.0.1:8080 --port 9000 play.har"}, [this] { return run_record(job_, record_); });
    record.option("file", "FILE", record_.file, "The new HAR file")->required();
    record.option("--url", "URL", job_.url, "The server")->required();
    record.option("--port", "N", record_.port, "Listen here, on loopback (default: a free port)")
        ->check(Subcommand::within(0, 65535));
    record.with_reach(job_);

    auto init = add("init", "Draft a profile from a recording, or write a starter",
                    {"--from-har play.har game.toml", "game.toml"}, [this] { return run_init(init_); });
    init.option("file", "FILE", init_.file, "The new profile, or - for standard output");
    init.option("--from-har", "FILE", init_.hars, "From `record` or a browser; repeatable, for each player's browser");
    add("check", "Try a profile: join, play each command legally, and say what to add",
        {"--profile game.toml --url http://127.0.0.1:8080"}, [this] { return run_check(job_, verbose_); })
        .as_job(job_)
        .flag("--verbose", verbose_, "Show every transcript, and what each rule that is left out needs");
  }

  void declare_reviewing() {
    auto review = add("review", "The security review: every probe, floods included",
                      {"--url ws://127.0.0.1:8080/play --header 'Authorization: Bearer TOKEN'",
                       "--profile game.toml --url http://127.0.0.1:8080 --spawn 'node server.js'"},
                      [this] { return run_review(job_, review_); })
                      .as_job(job_);
    review.option("--only", "RULE,...", review_.only, "Only these rules, or families such as `seat`")->delimiter(',');
    review.option("--skip", "RULE,...", review_.skip, "Leave these rules out")->delimiter(',');
    review.option("--time", "TIME", review_.time,
                  "The most that the whole run may take; the most valuable probes go first");
    review.flag("--fail-fast", review_.fail_fast, "Stop soon after the first finding is confirmed");

    add("rules", "List and explain the rules", {""}, run_rules);

    auto replay = add("replay", "Play a saved finding or any other scenario",
                      {"finding.toml --profile game.toml --url http://127.0.0.1:8080"},
                      [this] { return run_replay(job_, replay_); })
                      .as_job(job_);
    replay.option("file", "FILE", replay_.file, "The scenario")->required();
    auto* in_process = replay.flag("--in-process", replay_.in_process, "On the fake clock, in a fuzz program")
                           ->excludes("--url", "--spawn");
    replay.option("--target", "NAME", replay_.target, "That program's name or path")->needs(in_process);

    auto compare =
        add("compare", "Show what changed between two reports; exit 1 if the second is worse",
            {"monday/report.json tuesday/report.json"}, [this] { return run_compare(compared_[0], compared_[1]); });
    compare.option("a", "FILE", compared_[0], "The earlier report.json")->required();
    compare.option("b", "FILE", compared_[1], "The later one")->required();
  }

  void declare_fuzzing() {
    auto fuzz = add("fuzz", "A fuzz campaign",
                    {"--time 10m --corpus corpus", "--live --profile game.toml --url http://127.0.0.1:8080"},
                    [this] { return run_fuzz(job_, fuzz_); })
                    .as_job(job_);
    fuzz.option("--time", "TIME", fuzz_.time, "How long to fuzz");
    auto* live = fuzz.flag("--live", fuzz_.live, "Over sockets, against any profiled server");
    fuzz.option("--target", "NAME", fuzz_.target,
                "match, envelope, frames, binary, readers, or your own fuzzer's name or path")
        ->excludes(live);
    fuzz.option("--jobs", "N", fuzz_.jobs, "Fuzz processes")->check(Subcommand::within(1, 256))->excludes(live);
    fuzz.option("--corpus", "DIR", fuzz_.corpus, "Keep the corpus here between runs");
    fuzz.flag("--fresh", fuzz_.fresh, "Start from legal play alone, with no probes");
    auto* coverage = fuzz.flag("--coverage", fuzz_.coverage,
                               "Report what code was reached (the default for a Node server of --spawn)");
    fuzz.flag("--no-coverage", fuzz_.no_coverage, "Start the server as it is")->needs(live)->excludes(coverage);
    fuzz.option("--runs", "N", fuzz_.runs, "Stop after so many scenarios")
        ->check(Subcommand::within(1, 1'000'000'000))
        ->needs(live);
    fuzz.option("--until", "RULE", fuzz_.until, "Stop at the first finding against this rule");
    fuzz.as_shard(fuzz_.sharding);
  }

  ExitCode print_load_as_a_job() {
    for (const CLI::Option* option : app_.get_subcommand("load")->get_options()) {
      for (const std::string& value : option->results()) cluster_.given.emplace_back(option->get_name(), value);
    }
    return print_job(job_, load_, cluster_);
  }

  void declare_load() {
    auto load = add("load", "A swarm of bots, with attackers among them if you like",
                    {"--bots 500 --duration 1m --threshold 'p99<100ms'",
                     "--stage ramp:30s:1000 --stage hold:1m --mix flood=20"},
                    [this] { return cluster_.image.empty() ? run_load(job_, load_) : print_load_as_a_job(); })
                    .as_job(job_)
                    .as_swarm(load_, "Honest bots, over all shards", "How long they play");
    load.option("--stage", "KIND:TIME[:N]", load_.stages,
                "ramp, hold, spike or soak, in place of --duration; repeatable")
        ->delimiter(',')
        ->excludes("--duration");
    load.option("--arrivals", "R", load_.arrivals,
                "In place of --bots: so many players come each second, and each stays for --stay (1m)")
        ->check(Subcommand::within(0.001, 100'000.0))
        ->excludes("--bots", "--stage");
    load.option("--probes", "R", load_.probes,
                "Probes for races and leaks a second, beside the bots (default: 2, from 10 s on)")
        ->check(Subcommand::within(0.0, 1000.0));
    load.as_shard(load_.sharding);
    load.option("--start-at", "WHEN", load_.start_at, "Join now, and begin at this UTC time or Unix second");
    auto* image =
        load.option("--print-job", "IMAGE", cluster_.image, "Run nothing, and print this run as a Kubernetes Job")
            ->needs("--shards", "--url")
            ->excludes("--spawn", "--start-at", "--baseline");
    load.option("--start-in", "TIME", cluster_.start_in, "The time that its pods have to start and join")->needs(image);

    auto capacity = add("capacity", "Find the most players that meet the thresholds",
                        {"--threshold 'p99<100ms' --threshold 'errors<0.1%' --players 50000"},
                        [this] { return run_capacity(job_, capacity_); })
                        .as_job(job_)
                        .as_swarm(capacity_.load, "Begin with so many", "Of each trial");
    app_.get_subcommand("capacity")->get_option("--threshold")->required();
    capacity.option("--max-bots", "N", capacity_.most, "Try no more than this")
        ->check(Subcommand::within(1, 1'000'000));
    capacity.option("--trials", "N", capacity_.trials, "That must agree, at each end of the range")
        ->check(Subcommand::within(1, 100));
    capacity.option("--warm-up", "TIME", capacity_.warm_up, "Before each trial, play its load for so long, uncounted");
    capacity.option("--players", "N", capacity_.players, "Say how many servers so many players need")
        ->check(Subcommand::within(1, INT32_MAX));
    capacity.option("--headroom", "PERCENT", capacity_.headroom, "Of each server's capacity, to leave unused")
        ->check(Subcommand::within(0.0, 99.0));

    auto merge = add("merge", "Merge the shards of a load run or a fuzz campaign",
                     {"reports/out", "a/report.json b/report.json --out merged"}, [this] { return run_merge(merge_); });
    merge
        .option("reports", "PATH", merge_.reports, "Each shard's report.json or folder, or the folder that holds them")
        ->required();
    merge.option("--threshold", "TEST", merge_.thresholds, "In place of the shards' own");
    merge.option("--corpus", "DIR", merge_.corpus, "Receives the fuzzers' corpora (default: corpus, in --out)");
    merge.option("--out", "DIR", merge_.out, "Receives the reports");
  }

  CLI::App app_{"Plays foul against a multiplayer server of yours, and reports what it let through.", "foulplay"};
  ExitCode exit_code_ = ExitCode::held;
  JobFlags job_;
  ReviewFlags review_;
  RecordFlags record_;
  InitFlags init_;
  bool verbose_ = false;
  ReplayFlags replay_;
  FuzzFlags fuzz_;
  LoadFlags load_;
  ClusterFlags cluster_;
  CapacityFlags capacity_;
  MergeFlags merge_;
  std::array<std::string, 2> compared_;
};

void allow_many_sockets() {
  rlimit files{};
  getrlimit(RLIMIT_NOFILE, &files);
  files.rlim_cur = files.rlim_max;
  setrlimit(RLIMIT_NOFILE, &files);
}

ExitCode report_failure(const std::exception& error) {
  if (dynamic_cast<const std::bad_alloc*>(&error) != nullptr) ask_to_stop(Stop::no_memory);
  if (std::string_view(error.what()).find(std::strerror(EMFILE)) != std::string_view::npos)
    ask_to_stop(Stop::no_descriptors);
  const bool is_shortage = stop_asked == Stop::no_descriptors || stop_asked == Stop::no_memory;
  std::cerr << "foulplay: " << printable(is_shortage ? describe(stop_asked) : error.what()) << '\n';
  return is_shortage ? ExitCode::inconclusive : ExitCode::bad_usage;
}

}  // namespace
}  // namespace foulplay

int main(int argc, char** argv) {
  try {
    foulplay::allow_many_sockets();
    return static_cast<int>(foulplay::Program().run(argc, argv));
  } catch (const std::exception& error) {
    return static_cast<int>(foulplay::report_failure(error));
  }
}

#include <sys/resource.h>

#include <CLI/CLI.hpp>

#include "harness/cli/subcommands.hpp"
#include "reports/printable.hpp"

namespace foulplay {
namespace {

CLI::App& add_job(CLI::App& app, const std::string& name, const std::string& summary, JobFlags& flags) {
  CLI::App& job = *app.add_subcommand(name, summary);
  job.add_option("--profile", flags.profile, "The server's profile (default: the reference target's)")
      ->type_name("FILE");
  auto* url = job.add_option("--url", flags.url, "The server's base URL (default: start the reference target)")
                  ->type_name("URL");
  job.add_option("--allow-host", flags.allowed_hosts, "A host of yours that is not loopback")
      ->type_name("HOST")
      ->allow_extra_args(false);
  job.add_option("--flaw", flags.flaw, "A seeded flaw for the reference target")->type_name("NAME")->excludes(url);
  job.add_option("--seed", flags.seed, "Seeds the matches and all random choices")
      ->check(CLI::Range(0, INT32_MAX))
      ->capture_default_str();
  job.add_option("--out", flags.out, "Receives report.json and the findings")->type_name("DIR")->capture_default_str();
  return job;
}

void allow_many_sockets() {
  rlimit files{};
  getrlimit(RLIMIT_NOFILE, &files);
  files.rlim_cur = files.rlim_max;
  setrlimit(RLIMIT_NOFILE, &files);
}

ExitCode run(int argc, char** argv) {
  CLI::App app("Plays foul against a multiplayer server of yours, and reports what it let through.", "foulplay");
  app.require_subcommand(1);
  app.footer("Exit codes: 0 all held, 1 findings, 2 bad usage or profile, 3 inconclusive or unreachable.");
  JobFlags job;

  ReviewFlags review_flags;
  CLI::App& review = add_job(app, "review", "The security review: every probe, floods included", job);

  review.add_option("--only", review_flags.only, "Only these rules, or families such as `seat`")
      ->type_name("RULE,...")
      ->delimiter(',');
  review.add_option("--skip", review_flags.skip, "Leave these rules out")->type_name("RULE,...")->delimiter(',');

  const CLI::App& rules = *app.add_subcommand("rules", "List and explain the rules");

  ReplayFlags replay_flags;
  CLI::App& replay = add_job(app, "replay", "Play a saved finding or any other scenario", job);
  replay.add_option("file", replay_flags.file, "The scenario")->required();

  auto* in_process = replay.add_flag("--in-process", replay_flags.in_process, "On the fake clock, in a fuzz program")
                         ->excludes("--url");
  replay.add_option("--target", replay_flags.target, "That program's name or path")
      ->needs(in_process)
      ->capture_default_str();

  FuzzFlags fuzz_flags;
  CLI::App& fuzz = add_job(app, "fuzz", "A fuzz campaign", job);
  fuzz.add_option("--time", fuzz_flags.time, "How long to fuzz")->capture_default_str();

  auto* live = fuzz.add_flag("--live", fuzz_flags.live, "Over sockets, against any profiled server");
  fuzz.add_option("--target", fuzz_flags.target, "match, envelope, frames, readers, or your own fuzzer's name or path")
      ->excludes(live)
      ->capture_default_str();
  fuzz.add_option("--jobs", fuzz_flags.jobs, "Fuzz processes")
      ->check(CLI::Range(1, 256))
      ->excludes(live)
      ->capture_default_str();
  fuzz.add_option("--corpus", fuzz_flags.corpus, "Keep the corpus here between runs")->type_name("DIR");
  fuzz.add_flag("--fresh", fuzz_flags.fresh, "Start from legal play alone, with no probes");
  fuzz.add_flag("--coverage", fuzz_flags.coverage, "Report the core's line and branch coverage")->excludes(live);
  fuzz.add_option("--until", fuzz_flags.until, "Stop at the first finding against this rule")->type_name("RULE");

  LoadFlags load_flags;
  CLI::App& load = add_job(app, "load", "A swarm of bots that play by the rules", job);
  load.add_option("--bots", load_flags.bots, "Connections")->check(CLI::Range(1, 1'000'000))->capture_default_str();
  load.add_option("--duration", load_flags.duration, "How long they play")->capture_default_str();
  load.add_option("--rate", load_flags.rate, "Commands a second for each bot")
      ->check(CLI::Range(0.01, 100'000.0))
      ->capture_default_str();

  try {
    app.parse(argc, argv);
  } catch (const CLI::ParseError& error) {
    return app.exit(error) == 0 ? ExitCode::held : ExitCode::bad_usage;
  }
  allow_many_sockets();
  if (review) return run_review(job, review_flags);
  if (rules) return run_rules();
  if (replay) return run_replay(job, replay_flags);
  if (fuzz) return run_fuzz(job, fuzz_flags);
  return run_load(job, load_flags);
}

}  // namespace
}  // namespace foulplay

int main(int argc, char** argv) {
  try {
    return static_cast<int>(foulplay::run(argc, argv));
  } catch (const std::exception& error) {
    std::cerr << "foulplay: " << foulplay::printable(error.what()) << '\n';
    return static_cast<int>(foulplay::ExitCode::bad_usage);
  }
}

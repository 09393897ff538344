#include "fuzz/campaign/campaign.hpp"

#include <fmt/core.h>

#include <thread>

#include "fuzz/campaign/coverage.hpp"
#include "fuzz/campaign/inputs.hpp"
#include "fuzz/campaign/program.hpp"
#include "harness/campaign/confirm.hpp"
#include "harness/campaign/verdicts.hpp"
#include "harness/model/files.hpp"
#include "harness/profile/scenario_file.hpp"

namespace foulplay {
namespace {

namespace fs = std::filesystem;
using namespace std::chrono_literals;

constexpr int crash_shrinking_passes = 6;

std::int64_t count_files(const fs::path& folder) {
  return std::distance(fs::directory_iterator(folder), fs::directory_iterator());
}

std::optional<Scenario> match_that_crashed(std::string_view output) {
  const std::size_t start = output.find(crashed_match_mark);
  const std::size_t end = output.rfind(crashed_match_mark);
  if (start == end) return std::nullopt;
  return parse_scenario(output.substr(start, end - start), "crash", nullptr).scenario;
}

class Campaign {
 public:
  Campaign(const Profile& profile, const CampaignPlan& plan)
      : profile_(profile),
        plan_(plan),
        program_(plan.target, plan.flaw),
        corpus_(plan.corpus.empty() ? scratch_ / "corpus" : plan.corpus),
        jobs_(plan.jobs) {
    for (const fs::path& folder : {corpus_, scratch_ / "journals", scratch_ / "seeds"}) fs::create_directories(folder);
  }

  RunResult run() {
    for (bool going = true; going && elapsed_ms() < plan_.time_ms; std::this_thread::sleep_for(100ms)) {
      for (int job = 0; job < plan_.jobs; ++job) {
        if (jobs_[job] && jobs_[job]->wait(0ms)) collect(job);
        if (!jobs_[job]) launch(job);
      }
      const Journal so_far = total();
      note_growth();
      going = plan_.watch(so_far.run.findings, elapsed_ms()) &&
              (!plan_.until || std::ranges::count(so_far.run.findings, *plan_.until, &Finding::rule) == 0);
    }
    const double seconds = static_cast<double>(elapsed_ms()) / 1000;
    for (int job = 0; job < plan_.jobs; ++job) {
      if (!jobs_[job]) continue;
      // libFuzzer's signal to finish the input in hand and exit.
      jobs_[job]->signal(SIGUSR1);
      jobs_[job]->wait(20s);
      collect(job);
    }
    if (plays_scenarios()) shrink_crashes();
    if (!plan_.corpus.empty()) minimise_corpus();
    RunResult result = conclude(total(), seconds);
    result.series["growth"] = growth_;
    if (!plan_.coverage.empty())
      result.figures["coverage"] = measure_coverage(program_, {corpus_, scratch_ / "seeds"}, plan_.coverage);
    return result;
  }

 private:
  std::int64_t elapsed_ms() const { return (std::chrono::steady_clock::now() - started_) / 1ms; }
  // libFuzzer's own count of edges, from the last line of the first job that gives one.
  void note_growth() {
    constexpr std::int64_t most_rows = 200;
    if (elapsed_ms() < std::ssize(growth_) * plan_.time_ms / most_rows) return;
    const std::string output = end_of_file(file_of(0, "output"), 4096);
    if (const std::size_t at = output.rfind(" cov: "); at != std::string::npos)
      edges_ = std::max(edges_, std::strtol(&output[at + 6], nullptr, 10));
    growth_.push_back(json::object{
        {"second", static_cast<double>(elapsed_ms()) / 1000}, {"edges", edges_}, {"corpus", count_files(corpus_)}});
  }

  bool plays_scenarios() const {
    return plan_.target != "frames" && plan_.target != "binary" && plan_.target != "readers";
  }
  fs::path file_of(int job, std::string_view what) const { return scratch_ / fmt::format("{}-{}", what, job); }

  void launch(int job) {
    const fs::path seeds = scratch_ / "seeds" / std::to_string(job);
    fs::create_directories(seeds);
    std::vector<std::string> environment{"FOULPLAY_JOURNALS=" + (scratch_ / "journals").string()};
    // Allocation stacks and a deep quarantine are the largest costs. A crash is replayed with both.
    environment.emplace_back("ASAN_OPTIONS=malloc_context_size=0:quarantine_size_mb=8");
    // Only once, so that a seed which crashes can be taken away.
    if (launches_ < plan_.jobs) environment.push_back("FOULPLAY_SEEDS=" + seeds.string());
    if (plan_.fresh) environment.emplace_back("FOULPLAY_FRESH=1");
    const std::vector<std::string> arguments{fmt::format("-max_total_time={}", plan_.time_ms / 1000 + 30),
                                             fmt::format("-seed={}", (plan_.seed * 1000 + ++launches_) % INT32_MAX),
                                             "-max_len=16384",
                                             "-print_final_stats=1",
                                             "-verbosity=1",
                                             "-print_funcs=0",
                                             "-entropic_scale_per_exec_time=1",
                                             "-exact_artifact_path=" + file_of(job, "crash").string(),
                                             corpus_,
                                             seeds};
    jobs_[job] = std::make_unique<Child>(program_.command(environment, arguments), file_of(job, "output"));
  }

  void collect(int job) {
    jobs_[job].reset();
    constexpr std::string_view executed = "stat::number_of_executed_units:";
    const std::string output = end_of_file(file_of(job, "output"), max_fuzz_file_bytes);
    if (const std::size_t at = output.find(executed); at != std::string::npos)
      executions_ += std::strtoll(&output[at + executed.size()], nullptr, 10);
    auto crash = crash_in(file_of(job, "output"));
    if (!crash || !fs::exists(file_of(job, "crash"))) return;
    const std::string input = read_file(file_of(job, "crash"), max_fuzz_file_bytes);
    set_aside(input, job);
    Scenario scenario{.title = "a fuzzed input"};
    if (!plays_scenarios()) {
      crash->file =
          plan_.crashes / fmt::format("{}-{:016x}.input", plan_.target, std::hash<std::string>()(crash->detail));
      write_file(crash->file, input);
    } else {
      scenario =
          plan_.target == "envelope" ? scenario_of_message(input) : parse_scenario(input, "crash", nullptr).scenario;
    }
    const bool is_known = std::ranges::count(crashes_.findings, crash->signature(), &Finding::signature) > 0;
    if (const auto match = match_that_crashed(output); match && !is_known && !crashes_alone(scenario, *crash))
      scenario = end_that_crashes(*match, *crash);
    // Until it has been played again.
    crash->reproducible = !plays_scenarios();
    crash->step = scenario.steps.size();
    gather(crashes_, {.findings = {*crash}}, scenario);
  }

  bool crashes_alone(const Scenario& scenario, const Finding& crash) const {
    const std::vector<PlayResult> results =
        FuzzProgram(scenario_target(plan_.target), plan_.flaw).play(profile_, {&scenario, 1}, {});
    return std::ranges::count(results.front().findings, crash.signature(), &Finding::signature) > 0;
  }

  // Each try takes a process, so shrinking the whole of a warm match would take minutes.
  Scenario end_that_crashes(const Scenario& match, const Finding& crash) const {
    for (std::ptrdiff_t length = 4; length < std::ssize(match.steps); length += length / 2) {
      Scenario end = match;
      end.steps.erase(end.steps.begin(), end.steps.end() - length);
      if (crashes_alone(end, crash)) return end;
    }
    return match;
  }

  // An input that crashes while the corpus loads would stop every later launch there. It lives on in the finding.
  void set_aside(const std::string& input, int job) const {
    for (const fs::path& folder : {corpus_, scratch_ / "seeds" / std::to_string(job)}) {
      for (const auto& entry : fs::directory_iterator(folder)) {
        std::error_code gone;
        if (entry.file_size(gone) != input.size() || read_file(entry.path(), max_fuzz_file_bytes) != input) continue;
        write_file(plan_.crashes / ("set-aside-" + entry.path().filename().string()), input);
        fs::remove(entry.path(), gone);
      }
    }
  }

  void shrink_crashes() {
    FuzzProgram player(scenario_target(plan_.target), plan_.flaw);
    for (Finding& crash : confirm_and_shrink(crashes_.findings, profile_, player, crash_shrinking_passes))
      crashes_.findings.emplace_back(std::move(crash)).reproducible = false;
  }

  // Removes only files that libFuzzer named, and only once a merge has shown that they add nothing.
  void minimise_corpus() const {
    constexpr std::size_t sha1_digits = 40;
    const fs::path merged = scratch_ / "merged";
    fs::create_directories(scratch_ / "merge-journals");
    fs::create_directory(merged);
    Child merge(program_.command({"FOULPLAY_JOURNALS=" + (scratch_ / "merge-journals").string(), "FOULPLAY_REPLAY=1"},
                                 {"-merge=1", "-max_len=16384",
                                  "-exact_artifact_path=" + (scratch_ / "merge-crash").string(), merged, corpus_}),
                scratch_ / "merge-output");
    if (merge.wait(10min) != 0 || fs::is_empty(merged)) return;
    for (const auto& entry : fs::directory_iterator(corpus_)) {
      const std::string name = entry.path().filename();
      if (name.size() == sha1_digits && name.find_first_not_of("0123456789abcdef") == std::string::npos &&
          !fs::exists(merged / name))
        fs::remove(entry.path());
    }
  }

  Journal total() const {
    Journal sum = read_journals(scratch_ / "journals");
    sum.run.findings.insert(sum.run.findings.end(), crashes_.findings.begin(), crashes_.findings.end());
    return sum;
  }

  RunResult conclude(Journal total, double seconds) const {
    RunResult run = std::move(total.run);
    run.job = "fuzz";
    // libFuzzer's own count has the runs with which it looks for leaks.
    const std::int64_t executions = plays_scenarios() ? total.executions : executions_;
    run.figures = {{"target", plan_.target},
                   {"seconds_of_fuzzing", seconds},
                   {"executions", executions},
                   {"executions_a_second", static_cast<double>(executions) / seconds},
                   {"corpus_entries", count_files(corpus_)}};
    if (plays_scenarios()) {
      run.figures["commands_a_second"] = static_cast<double>(total.commands) / seconds;
      run.figures["share_that_reached_the_world"] =
          static_cast<double>(total.reached_world) / static_cast<double>(std::max<std::int64_t>(total.commands, 1));
    } else if (executions > 0) {
      run.evidence[{"server.alive"}].tests = executions;
    }
    if (plays_scenarios() ? total.reached_world == 0 : executions == 0) run.problem = "no input got as far as the game";
    // One message alone may not be able to set a command up.
    if (run.problem.empty() && run.findings.empty() && plan_.target != "envelope")
      run.problem = unplayed_command(total);
    pass_verdicts(run, profile_, rules_touched(run), Mode::in_process, {}, Verdict::inconclusive);
    return run;
  }

  const Profile& profile_;
  const CampaignPlan& plan_;
  FuzzProgram program_;
  ScratchFolder scratch_;
  fs::path corpus_;
  std::vector<std::unique_ptr<Child>> jobs_;
  int launches_ = 0;
  std::int64_t executions_ = 0;
  RunResult crashes_;
  long edges_ = 0;
  json::array growth_;
  std::chrono::steady_clock::time_point started_ = std::chrono::steady_clock::now();
};

}  // namespace

RunResult run_campaign(const Profile& profile, const CampaignPlan& plan) { return Campaign(profile, plan).run(); }

}  // namespace foulplay

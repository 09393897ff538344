#include "fuzz/campaign/campaign.hpp"

#include <fmt/core.h>

#include "fuzz/campaign/crash.hpp"
#include "fuzz/campaign/inputs.hpp"
#include "harness/drive/child.hpp"
#include "harness/model/files.hpp"
#include "harness/probe/verdicts.hpp"

namespace foulplay {
namespace {

namespace fs = std::filesystem;
using namespace std::chrono_literals;

constexpr std::size_t max_file_bytes = std::size_t{16} << 20U;

class Campaign {
 public:
  explicit Campaign(const CampaignPlan& plan) : plan_(plan), program_(sibling_program("foulplay-fuzz-" + plan.target)) {
    if (!fs::exists(program_)) throw UsageError(program_.string() + " is not built; run ./dev build");
    for (const char* name : {"corpus", "journals"}) fs::create_directory(scratch_ / name);
  }

  Journal run() {
    for (int launch = 0; elapsed_ms() < plan_.time_ms; ++launch) {
      Child child(command(launch), scratch_ / "output");
      while (!child.wait(250ms)) plan_.progress(total(), elapsed_ms());
      read_output();
    }
    return total();
  }

  std::int64_t elapsed_ms() const { return (std::chrono::steady_clock::now() - started_) / 1ms; }

 private:
  std::vector<std::string> command(int launch) const {
    std::vector<std::string> words{"env", "FOULPLAY_JOURNALS=" + (scratch_ / "journals").string(),
                                   "FOULPLAY_SEEDS=" + (scratch_ / "corpus").string()};
    if (!plan_.flaw.empty()) words.push_back("FOULPLAY_FLAW=" + plan_.flaw);
    words.insert(
        words.end(),
        {program_, fmt::format("-max_total_time={}", std::max<std::int64_t>((plan_.time_ms - elapsed_ms()) / 1000, 1)),
         fmt::format("-seed={}", plan_.seed * 1000 % INT32_MAX + launch + 1), "-timeout=60", "-verbosity=0",
         "-exact_artifact_path=" + (scratch_ / "crash").string(), scratch_ / "corpus"});
    return words;
  }

  void read_output() {
    const std::string output = read_file(scratch_ / "output", max_file_bytes);
    if (output.starts_with(usage_error_mark))
      throw UsageError(output.substr(usage_error_mark.size(), output.find('\n') - usage_error_mark.size()));
    const auto signature = crash_signature(output);
    if (!signature) return;
    const std::string input = read_file(scratch_ / "crash", max_file_bytes);
    const Finding crash{.rule = Rule::server_alive,
                        .detail = *signature,
                        .sent = input,
                        .expected = "the server goes on serving",
                        .seen = *signature};
    gather(crashes_.run, {.findings = {crash}}, scenario_of_message(input));
  }

  Journal total() const {
    Journal sum = crashes_;
    for (const auto& entry : fs::directory_iterator(scratch_ / "journals")) {
      if (entry.path().extension() == ".json") add_journal(sum, read_file(entry.path(), max_file_bytes));
    }
    return sum;
  }

  const CampaignPlan& plan_;
  fs::path program_;
  ScratchFolder scratch_;
  Journal crashes_;
  std::chrono::steady_clock::time_point started_ = std::chrono::steady_clock::now();
};

}  // namespace

RunResult run_campaign(const Profile& profile, const CampaignPlan& plan) {
  Campaign campaign(plan);
  Journal total = campaign.run();
  const double seconds = static_cast<double>(campaign.elapsed_ms()) / 1000;
  RunResult run = std::move(total.run);
  run.job = "fuzz";
  run.figures = {{"executions", total.executions},
                 {"executions_a_second", static_cast<double>(total.executions) / seconds},
                 {"commands_a_second", static_cast<double>(total.commands) / seconds},
                 {"share_that_reached_the_world", static_cast<double>(total.reached_world) /
                                                      static_cast<double>(std::max<std::int64_t>(total.commands, 1))}};
  if (total.reached_world == 0) run.problem = "no command reached the world";
  pass_verdicts(run, profile, rules_touched(run), Mode::in_process, {}, Verdict::inconclusive);
  return run;
}

}  // namespace foulplay

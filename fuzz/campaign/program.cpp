#include "fuzz/campaign/program.hpp"

#include "harness/model/files.hpp"
#include "harness/profile/scenario_file.hpp"

namespace foulplay {
namespace {

namespace fs = std::filesystem;

// The kind of a sanitizer's report and the place that it names, which is what tells crashes apart. For example, from
// "SUMMARY: AddressSanitizer: heap-use-after-free /src/step.cpp:57:3 in fight(World&)".
std::optional<std::string> crash_signature(std::string_view output) {
  constexpr std::string_view mark = "SUMMARY: ";
  const std::size_t start = output.find(mark);
  if (start == std::string_view::npos) return std::nullopt;
  std::string_view line = output.substr(start + mark.size());
  line = line.substr(0, line.find('\n'));
  const std::size_t place = line.find(" /");
  if (place == std::string_view::npos) return std::string(line.substr(0, line.find(" (")));
  const std::string_view path = line.substr(place + 1, line.find(' ', place + 1) - place - 1);
  return std::string(line.substr(0, place)) + " at " + fs::path(path).filename().string();
}

}  // namespace

FuzzProgram::FuzzProgram(const std::string& target, std::string flaw)
    : path_(target.find('/') == std::string::npos ? sibling_program("foulplay-fuzz-" + target) : fs::absolute(target)),
      flaw_(std::move(flaw)) {
  if (!fs::exists(path_))
    throw UsageError("--target: there is no " + path_.string() + "; ./dev build makes the fuzz programs");
}

std::vector<std::string> FuzzProgram::command(const std::vector<std::string>& environment,
                                              const std::vector<std::string>& arguments) const {
  std::vector<std::string> words{"env"};
  words.insert(words.end(), environment.begin(), environment.end());
  if (!flaw_.empty()) words.push_back("FOULPLAY_FLAW=" + flaw_);
  words.insert(words.end(), {path_, "-timeout=120", "-verbosity=0"});
  words.insert(words.end(), arguments.begin(), arguments.end());
  return words;
}

std::vector<PlayResult> FuzzProgram::play(const Profile& /*profile*/, std::span<const Scenario> scenarios,
                                          const Batch& /*batch*/) {
  std::vector<PlayResult> results;
  for (const Scenario& scenario : scenarios) {
    const ScratchFolder folder;
    write_file(folder / "scenario", write_scenario({scenario}));
    fs::create_directory(folder / "journals");
    Child(command({"FOULPLAY_REPLAY=1", "FOULPLAY_JOURNALS=" + (folder / "journals").string()}, {folder / "scenario"}),
          folder / "output")
        .wait(std::chrono::minutes(3));
    Journal journal = read_journals(folder / "journals");
    PlayResult& result = results.emplace_back(PlayResult{
        .played = true, .findings = std::move(journal.run.findings), .evidence = std::move(journal.run.evidence)});
    if (auto crash = crash_in(folder / "output")) {
      crash->step = scenario.steps.size();
      result.findings.push_back(std::move(*crash));
    } else if (journal.executions == 0) {
      result.broke_off = path_.filename().string() + " did not play the scenario";
    }
  }
  return results;
}

std::optional<Finding> crash_in(const fs::path& output) {
  const std::string text = end_of_file(output, max_fuzz_file_bytes);
  if (text.starts_with(usage_error_mark))
    throw UsageError(text.substr(usage_error_mark.size(), text.find('\n') - usage_error_mark.size()));
  const auto signature = crash_signature(text);
  if (!signature) return std::nullopt;
  return Finding{.rule = "server.alive", .detail = *signature, .expected = "no crash", .seen = *signature};
}

Journal read_journals(const fs::path& folder) {
  Journal sum;
  for (const auto& entry : fs::directory_iterator(folder)) {
    if (entry.path().extension() == ".json") add_journal(sum, read_file(entry.path(), max_fuzz_file_bytes));
  }
  return sum;
}

}  // namespace foulplay

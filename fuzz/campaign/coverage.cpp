#include "fuzz/campaign/coverage.hpp"

#include <fmt/format.h>

#include <boost/json/parse.hpp>

#include "harness/model/files.hpp"

namespace foulplay {
namespace {

std::string output_of(const std::vector<std::string>& command, const ScratchFolder& folder) {
  const auto exit_code = Child(command, folder / "output").wait(std::chrono::minutes(30));
  std::string output = read_file(folder / "output", 4 * max_fuzz_file_bytes);
  if (exit_code != 0)
    throw UsageError(fmt::format("--coverage: {} failed: {}", command.front(), output.substr(0, 300)));
  return output;
}

}  // namespace

json::object measure_coverage(const FuzzProgram& program, const std::vector<std::string>& input_folders,
                              const std::filesystem::path& details) {
  const ScratchFolder folder;
  std::vector<std::string> arguments{"-runs=0", "-exact_artifact_path=" + (folder / "crash").string()};
  arguments.insert(arguments.end(), input_folders.begin(), input_folders.end());
  output_of(program.command({"LLVM_PROFILE_FILE=" + (folder / "counts").string(), "FOULPLAY_REPLAY=1",
                             "FOULPLAY_JOURNALS=" + (folder / "journals").string()},
                            arguments),
            folder);
  output_of({"llvm-profdata-19", "merge", "-sparse", folder / "counts", "-o", folder / "merged"}, folder);
  // Its warnings share the file with its export.
  std::string text = output_of({"llvm-cov-19", "export", program.path(), "-instr-profile", folder / "merged",
                                "-skip-functions", "-skip-expansions", "-ignore-filename-regex=^/usr/"},
                               folder);
  text.erase(0, text.find("{\""));
  write_file(details, text);

  const json::value totals = json::parse(text).at_pointer("/data/0/totals");
  json::object figures;
  for (const std::string_view unit : {"lines", "branches"}) {
    figures[unit] = {{"covered", totals.at(unit).at("covered")},
                     {"count", totals.at(unit).at("count")},
                     {"percent", totals.at(unit).at("percent").to_number<double>()}};
  }
  return figures;
}

}  // namespace foulplay

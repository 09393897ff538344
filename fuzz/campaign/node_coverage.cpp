#include "fuzz/campaign/node_coverage.hpp"

#include <fmt/format.h>

#include <boost/json/serialize.hpp>
#include <thread>

#include "fuzz/campaign/program.hpp"
#include "harness/model/files.hpp"
#include "harness/model/printable.hpp"

namespace foulplay {
namespace {

namespace fs = std::filesystem;

constexpr std::string_view agent_file = "coverage.cjs";

struct SourceFile {
  struct Function {
    std::string name;
    int line = 0;
    bool called = false;
  };
  std::map<int, bool> lines;          // Those with code, and whether each was reached.
  std::map<int, Function> functions;  // By offset.

  void add(const json::value& summary) {
    for (const auto& [line, reached] : summary.at("lines").as_object()) lines[std::stoi(line)] |= reached.as_bool();
    for (const auto& [offset, each] : summary.at("functions").as_object()) {
      Function& function = functions[std::stoi(offset)];
      function = {printable(text_of(each.at("name"))), each.at("line").to_number<int>(),
                  function.called || each.at("called").as_bool()};
    }
  }

  // Such as "12-15", with no code between them that was reached.
  std::vector<std::string> unreached_runs() const {
    std::vector<std::string> runs;
    for (int first = 0; const auto& [line, reached] : lines) {
      if (!reached && first == 0) runs.push_back(std::to_string(line));
      if (!reached && first != 0) runs.back() = fmt::format("{}-{}", first, line);
      first = reached ? 0 : first == 0 ? line : first;
    }
    return runs;
  }
};

std::string shown_path(const fs::path& file) {
  const std::string relative = fs::proximate(file);
  return printable(relative.starts_with("..") ? file.string() : relative);
}

// The server can write there too, so a file may be anything.
std::map<std::string, SourceFile> read_summaries(const fs::path& folder) {
  std::map<std::string, SourceFile> files;
  for (const auto& entry : fs::directory_iterator(folder)) try {
      if (entry.path().extension() != ".json" || !entry.is_regular_file()) continue;
      const json::value summaries = read_json_file(entry.path(), max_fuzz_file_bytes);
      for (const auto& [file, summary] : summaries.as_object()) files[shown_path(std::string(file))].add(summary);
    } catch (const std::exception&) {
      continue;
    }
  return files;
}

json::object totals(std::size_t count, std::size_t missed) {
  return {{"covered", count - missed},
          {"count", count},
          {"percent", count == 0 ? 100 : 100 * static_cast<double>(count - missed) / static_cast<double>(count)}};
}

std::string first_few(const std::vector<std::string>& items) {
  constexpr std::size_t most = 10;
  return fmt::format("{}{}", fmt::join(std::span(items).first(std::min(most, items.size())), ", "),
                     items.size() > most ? fmt::format(" and {} more", items.size() - most) : "");
}

}  // namespace

NodeCoverage::NodeCoverage() { write_file(folder_ / agent_file, node_agent_text(agent_file)); }

std::string NodeCoverage::environment() const {
  const char* given = std::getenv("NODE_OPTIONS");
  return fmt::format("NODE_OPTIONS=--require {} {}", json::serialize(json::string((folder_ / agent_file).string())),
                     given == nullptr ? "" : given);
}

bool NodeCoverage::report(RunResult& run, const fs::path& details) const {
  constexpr int most_notes = 8;
  if (read_summaries(folder_ / "").empty()) return false;
  // For the agent's next take.
  std::this_thread::sleep_for(std::chrono::milliseconds(600));
  std::size_t lines = 0;
  std::size_t functions = 0;
  std::size_t lines_missed = 0;
  std::size_t functions_missed = 0;
  json::array unreached;
  for (const auto& [name, file] : read_summaries(folder_ / "")) {
    json::array uncalled;
    std::vector<std::string> names;
    for (const auto& [offset, function] : file.functions) {
      if (function.called) continue;
      uncalled.push_back(json::object{{"name", function.name}, {"line", function.line}});
      if (!function.name.empty()) names.push_back(fmt::format("{} ({})", function.name, function.line));
    }
    json::array missed;
    for (const auto& [line, reached] : file.lines) {
      if (!reached) missed.emplace_back(line);
    }
    lines += file.lines.size();
    functions += file.functions.size();
    lines_missed += missed.size();
    functions_missed += uncalled.size();
    if (missed.empty()) continue;
    unreached.push_back(json::object{{"file", name}, {"functions", uncalled}, {"lines", missed}});
    if (unreached.size() <= most_notes)
      run.notes.push_back(fmt::format("never reached in {}: {}lines {}", name,
                                      names.empty() ? "" : first_few(names) + "; ", first_few(file.unreached_runs())));
  }
  if (unreached.size() > most_notes)
    run.notes.push_back(fmt::format("{} has {} more such files", details.string(), unreached.size() - most_notes));
  run.figures["coverage"] = {{"lines", totals(lines, lines_missed)},
                             {"functions", totals(functions, functions_missed)}};
  write_file(details, json::serialize(json::object{{"version", 1}, {"unreached", unreached}}) + '\n');
  return true;
}

}  // namespace foulplay

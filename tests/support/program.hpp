#pragma once

#include <gmock/gmock.h>

#include <boost/json/parse.hpp>

#include "harness/model/files.hpp"
#include "harness/model/json.hpp"
#include "harness/process/child.hpp"
#include "tests/support/server_process.hpp"

using Words = std::vector<std::string>;

inline const std::string sanitized_foulplay = ASAN_BIN_DIR "/foulplay";
inline const std::string optimised_foulplay = BIN_DIR "/foulplay";

inline Words operator+(Words first, const Words& second) {
  first.insert(first.end(), second.begin(), second.end());
  return first;
}

// One finished run of a program.
class Ran {
 public:
  explicit Ran(const Words& command) { run(command); }

  // The sanitized `foulplay`, with its own --out.
  static std::unique_ptr<Ran> foulplay(const Words& arguments, const std::string& folder = ASAN_BIN_DIR) {
    std::unique_ptr<Ran> ran(new Ran());
    ran->run(Words{folder + "/foulplay"} + arguments + Words{"--out", ran->folder_ / "out"});
    return ran;
  }

  boost::json::value report() const {
    return boost::json::parse(foulplay::read_file(folder_ / "out/report.json", 1U << 24U));
  }

  std::filesystem::path out() const { return folder_ / "out"; }
  std::string file(const std::string& name) const { return foulplay::read_file(out() / name, 1U << 24U); }

  // All that it printed and wrote.
  std::string everything() const {
    std::string text = output;
    for (const auto& entry : std::filesystem::recursive_directory_iterator(out()))
      text += entry.is_directory() ? "" : file(entry.path());
    return text;
  }

  // What Chromium makes of report.html.
  boost::json::value page() const {
    return boost::json::parse(Ran({"node", SOURCE_DIR "/tests/browser/inspect.js", out() / "report.html"}).output);
  }
  std::string schema_errors() const {
    return Ran({"/usr/bin/python3", SOURCE_DIR "/tests/reports/validate.py", SOURCE_DIR "/reports/report.schema.json",
                out()})
        .output;
  }

  Words rules_with(std::string_view verdict) const {
    Words ids;
    const boost::json::value whole = report();
    for (const auto& rule : whole.at("rules").as_array()) {
      if (rule.at("verdict").as_string() == verdict) ids.push_back(foulplay::text_of(rule.at("id")));
    }
    return ids;
  }

  // With those that stand beneath another.
  boost::json::array findings() const {
    boost::json::array all;
    const boost::json::value whole = report();
    for (const auto& finding : whole.at("findings").as_array()) {
      all.push_back(finding);
      all.insert(all.end(), finding.at("also").as_array().begin(), finding.at("also").as_array().end());
    }
    return all;
  }

  // The file of the first finding against this rule.
  std::string saved(std::string_view rule) const {
    for (const auto& finding : findings()) {
      if (finding.at("rule").as_string() == rule) return foulplay::text_of(finding.at("scenario"));
    }
    return "";
  }

  int exit_code = -1;
  std::string output;

 private:
  Ran() = default;

  void run(const Words& command) {
    exit_code = foulplay::Child(command, folder_ / "output").wait(std::chrono::minutes(9)).value_or(-1);
    output = foulplay::read_file(folder_ / "output", 1U << 24U);
  }

  foulplay::ScratchFolder folder_;
};

#define EXPECT_EXIT_CODE(ran, code) EXPECT_EQ((ran)->exit_code, code) << (ran)->output

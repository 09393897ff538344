#pragma once

#include <boost/algorithm/string/replace.hpp>

#include "tests/support/program.hpp"

// A game with habits and flaws written into it, such as "holdfast tick disband-anyone".
class Variant {
 public:
  explicit Variant(const std::string& names) : names_(names), game_(names.substr(0, names.find(' '))) {
    profile_ = game_ == "holdfast" ? SOURCE_DIR "/harness/profiles/holdfast.toml"
                                   : SOURCE_DIR "/tests/interop/" + game_ + '/' + game_ + ".toml";
  }

  // Its profile, with the first of one text replaced by another.
  Variant& with(const std::string& text, const std::string& replacement) {
    const std::string was = foulplay::read_file(profile_, 1U << 20U);
    EXPECT_THAT(was, testing::HasSubstr(text));
    foulplay::write_file(profile_ = folder_ / "edited.toml", boost::replace_first_copy(was, text, replacement));
    return *this;
  }

  std::string command() const { return "PORT=0 exec node '" SOURCE_DIR "/tests/interop/variant.js' " + names_; }
  ServerProcess start() const { return ServerProcess({"sh", "-c", command()}); }
  const std::string& profile() const { return profile_; }

  // On a server that is not Foulplay's to restart.
  std::unique_ptr<Ran> run(const Words& job) const {
    return Ran::foulplay(job + Words{"--profile", profile_, "--url", start().url()}, BIN_DIR);
  }
  std::unique_ptr<Ran> run_spawned(const Words& job, const std::string& programs = BIN_DIR) const {
    return Ran::foulplay(job + Words{"--profile", profile_, "--spawn", command()}, programs);
  }

 private:
  std::string names_;
  std::string game_;
  std::string profile_;
  foulplay::ScratchFolder folder_;
};

#pragma once

#include "harness/cli/job.hpp"

// One file each. Only main.cpp includes CLI11, which is slow to compile.
namespace foulplay {

struct ReviewFlags {
  std::vector<std::string> only;
  std::vector<std::string> skip;
};
ExitCode run_review(const JobFlags& job_flags, const ReviewFlags& flags);

ExitCode run_rules();

struct ReplayFlags {
  std::string file;
  bool in_process = false;
  std::string target = "match";
};
ExitCode run_replay(const JobFlags& job_flags, const ReplayFlags& flags);

struct FuzzFlags {
  std::string time = "60s";
  std::string target = "match";
  int jobs = 1;
  std::string corpus;
  std::string until;
  bool fresh = false;
  bool live = false;
  bool coverage = false;
};
ExitCode run_fuzz(const JobFlags& job_flags, const FuzzFlags& flags);

struct LoadFlags {
  int bots = 100;
  std::string duration = "30s";
  double rate = 5;
};
ExitCode run_load(const JobFlags& job_flags, const LoadFlags& flags);

}  // namespace foulplay

#pragma once

#include "harness/model/result.hpp"

// One file each. Only main.cpp includes CLI11, which is slow to compile.
namespace foulplay {

// The flags that every job shares.
struct JobFlags {
  std::string profile;
  std::string url;
  std::string spawn;
  std::vector<std::string> headers;
  std::string ca_file;
  std::vector<std::string> allowed_hosts;
  std::string flaw;
  std::int64_t seed = 1;
  std::string out = "reports/out";
  std::string baseline;

  bool names_a_server() const { return !url.empty() || !spawn.empty(); }
};

struct ReviewFlags {
  std::vector<std::string> only;
  std::vector<std::string> skip;
  std::string time = "15m";
  bool fail_fast = false;
};
ExitCode run_review(const JobFlags& job_flags, const ReviewFlags& flags);
ExitCode run_check(const JobFlags& job_flags, bool verbose);
ExitCode run_rules();

struct RecordFlags {
  std::string file;
  int port = 0;
};
ExitCode run_record(const JobFlags& job_flags, const RecordFlags& flags);

struct InitFlags {
  std::string file = "foulplay.toml";
  std::vector<std::string> hars;
};
ExitCode run_init(const InitFlags& flags);

struct ReplayFlags {
  std::string file;
  bool in_process = false;
  std::string target = "match";
};
ExitCode run_replay(const JobFlags& job_flags, const ReplayFlags& flags);

struct ShardFlags {
  std::string shard;
  int shards = 0;
};

struct FuzzFlags {
  std::string time = "60s";
  std::string target = "match";
  int jobs = 1;
  std::string corpus;
  std::string until;
  int runs = 0;
  bool fresh = false;
  bool live = false;
  bool coverage = false;
  bool no_coverage = false;
  ShardFlags sharding;
};
ExitCode run_fuzz(const JobFlags& job_flags, const FuzzFlags& flags);

struct LoadFlags {
  int bots = 100;
  std::string duration = "30s";
  double rate = 5;
  int in_flight = 0;
  int seats = 2;
  std::vector<std::string> stages;
  std::string churn;
  std::vector<std::string> mix;
  double attack_rate = 2000;
  std::string quiet;
  std::vector<std::string> thresholds;
  std::string think;
  std::string stay;
  double arrivals = 0;
  std::optional<int> refereed;
  std::optional<double> probes;
  std::string prometheus;
  int threads = 0;
  std::vector<std::string> sources;
  ShardFlags sharding;
  std::string start_at;
};
struct ClusterFlags {
  std::string image;
  std::string start_in = "2m";
  std::vector<std::pair<std::string, std::string>> given;  // Each flag on the command line, with its value.
};
ExitCode print_job(const JobFlags& job_flags, const LoadFlags& flags, const ClusterFlags& cluster);
ExitCode run_load(const JobFlags& job_flags, const LoadFlags& flags);

struct CapacityFlags {
  LoadFlags load{.bots = 16, .duration = "10s"};
  int most = 20'000;
  int players = 0;
  double headroom = 30;
  int trials = 3;
  std::string warm_up;
};
ExitCode run_capacity(const JobFlags& job_flags, const CapacityFlags& flags);

struct MergeFlags {
  std::vector<std::string> reports;
  std::vector<std::string> thresholds;
  std::string out = "reports/out";
  std::string corpus;
};
ExitCode run_merge(const MergeFlags& flags);
ExitCode run_compare(const std::string& first, const std::string& second);

}  // namespace foulplay

#include <fmt/core.h>

#include <boost/json/serialize.hpp>
#include <ctime>

#include "harness/cli/swarm_flags.hpp"
#include "harness/model/files.hpp"
#include "harness/profile/load.hpp"
#include "load/kubernetes.hpp"

namespace foulplay {
namespace {

// A ConfigMap takes only these in a key.
std::string name_in_the_pod(const std::filesystem::path& file) {
  std::string name = file.filename();
  std::ranges::replace_if(
      name, [](unsigned char letter) { return std::isalnum(letter) == 0 && letter != '.' && letter != '_'; }, '-');
  return name;
}

}  // namespace

ExitCode print_job(const JobFlags& job_flags, const LoadFlags& flags, const ClusterFlags& cluster) {
  constexpr std::size_t most_in_a_config_map = std::size_t{512} * 1024;
  const SwarmPlan plan = plan_from(flags, flags.bots, job_flags.seed);
  plan.lineups(job_flags.profile.empty() ? reference_profile() : load_profile(job_flags.profile));
  for (const std::string& threshold : flags.thresholds) Threshold{threshold};
  address_from(job_flags, false);

  const std::int64_t wait = (duration_flag_ms("--start-in", cluster.start_in) + 999) / 1000;
  if (wait > std::int64_t{24} * 3600) throw UsageError("--start-in: it must be a day at most");
  ClusterRun run{.image = cluster.image,

                 .shards = flags.sharding.shards,
                 .start_at = std::time(nullptr) + wait,
                 .seconds = wait + plan.duration() / from_ms(1000)};
  for (const std::string& header : job_flags.headers) run.headers.push_back(header_from(header).first);
  for (auto [flag, value] : cluster.given) {
    if (flag == "--print-job" || flag == "--start-in" || flag == "--out" || flag == "--header") continue;
    if (flag == "--ca-file" || (flag == "--profile" && std::filesystem::is_regular_file(value))) {
      run.files[name_in_the_pod(value)] = read_text_file(value, most_in_a_config_map);
      value = std::string(pods_folder) + name_in_the_pod(value);
    }
    run.arguments.push_back(fmt::format("{}={}", flag, value));
  }
  fmt::print("{}\n", json::serialize(kubernetes_manifest(run)));
  return ExitCode::held;
}

}  // namespace foulplay

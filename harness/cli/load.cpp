#include <fmt/core.h>

#include <iomanip>
#include <regex>
#include <sstream>

#include "harness/cli/swarm_flags.hpp"
#include "harness/model/files.hpp"
#include "harness/transport/live_time.hpp"

namespace foulplay {
namespace {

// As "I/N", from an MPI launcher or a Kubernetes Indexed Job. The Job does not say how many there are.
std::string shard_from_launcher(int count) {
  for (const auto& [rank, size] :
       {std::pair("PMI_RANK", "PMI_SIZE"), {"OMPI_COMM_WORLD_RANK", "OMPI_COMM_WORLD_SIZE"}}) {
    if (std::getenv(rank) != nullptr && std::getenv(size) != nullptr)
      return fmt::format("{}/{}", std::getenv(rank), std::getenv(size));
  }
  const char* index = std::getenv("JOB_COMPLETION_INDEX");
  if ((index == nullptr) != (count == 0))
    throw UsageError("--shards N and an Indexed Job's JOB_COMPLETION_INDEX go together; otherwise give --shard I/N");
  return index == nullptr ? "" : fmt::format("{}/{}", index, count);
}

void read_shard(const std::string& text, SwarmPlan& plan) {
  std::smatch parts;
  if (!std::regex_match(text, parts, std::regex(R"((\d{1,5})/([1-9]\d{0,4}))")) ||
      std::stoi(parts[1]) > std::stoi(parts[2]))
    throw UsageError("--shard: expected I/N with I from 0 to N-1, not \"" + text + '"');
  plan.shards = std::stoi(parts[2]);
  // So that counting from 1 works too.
  plan.shard = std::stoi(parts[1]) % plan.shards;
}

Time start_time(const std::string& text) {
  std::tm date{};
  std::istringstream stream(text);
  double seconds = 0;
  if (text.ends_with('Z') && stream >> std::get_time(&date, "%Y-%m-%dT%H:%M:%S")) {
    seconds = static_cast<double>(timegm(&date));
  } else if (!(stream >> seconds) || !stream.eof()) {
    throw UsageError("--start-at: expected a UTC time such as 2030-01-31T12:00:00Z, or seconds since 1970, not \"" +
                     text + '"');
  }
  const double wait =
      seconds - std::chrono::duration<double>(std::chrono::system_clock::now().time_since_epoch()).count();
  if (wait < -60 || wait > 24 * 3600) throw UsageError("--start-at: it must be within the next day, and that is not");
  return live_time() + static_cast<Time>(wait * 1e6);
}

}  // namespace

ExitCode run_load(const JobFlags& job_flags, const LoadFlags& flags) {
  SwarmPlan plan = plan_from(flags, flags.bots, job_flags.seed);
  JobFlags own_flags = job_flags;
  if (const std::string shard = flags.shard.empty() ? shard_from_launcher(flags.shards) : flags.shard; !shard.empty())
    read_shard(shard, plan);
  // A launcher gives every shard the same command line.
  if (flags.shard.empty() && plan.shards > 1) own_flags.out += fmt::format("/shard-{}", plan.shard);
  if (plan.shards > 1 && (job_flags.url.empty() || !job_flags.spawn.empty()))
    throw UsageError("shards load one server, so they need --url and no --spawn");
  if (!flags.start_at.empty()) plan.start_at = start_time(flags.start_at);
  Job job(own_flags);
  job.address();
  return job.finish(stopping() ? RunResult{.job = "load"} : run_watched_swarm(job, flags, plan));
}

}  // namespace foulplay

#include "harness/cli/shard.hpp"

#include <fmt/core.h>

#include <regex>

#include "harness/model/files.hpp"

namespace foulplay {
namespace {

// As "I/N", from an MPI launcher or a Kubernetes Indexed Job. The Job does not say how many there are.
std::string shard_from_launcher(int count, bool may_stand_alone) {
  for (const auto& [rank, size] :
       {std::pair("PMI_RANK", "PMI_SIZE"), {"OMPI_COMM_WORLD_RANK", "OMPI_COMM_WORLD_SIZE"}}) {
    if (std::getenv(rank) != nullptr && std::getenv(size) != nullptr)
      return fmt::format("{}/{}", std::getenv(rank), std::getenv(size));
  }
  const char* index = std::getenv("JOB_COMPLETION_INDEX");
  if (count == 0 && may_stand_alone) return "";
  if ((index == nullptr) != (count == 0))
    throw UsageError("--shards N and an Indexed Job's JOB_COMPLETION_INDEX go together; otherwise give --shard I/N");
  return index == nullptr ? "" : fmt::format("{}/{}", index, count);
}

}  // namespace

Shard take_shard(const ShardFlags& flags, std::string& out, bool may_stand_alone) {
  const std::string text = flags.shard.empty() ? shard_from_launcher(flags.shards, may_stand_alone) : flags.shard;
  if (text.empty()) return {};
  std::smatch parts;
  if (!std::regex_match(text, parts, std::regex(R"((\d{1,5})/([1-9]\d{0,4}))")) ||
      std::stoi(parts[1]) > std::stoi(parts[2]))
    throw UsageError("--shard: expected I/N with I from 0 to N-1, not \"" + text + '"');
  const int count = std::stoi(parts[2]);
  // So that counting from 1 works too.
  const int index = std::stoi(parts[1]) % count;
  if (flags.shard.empty() && count > 1) out += fmt::format("/shard-{}", index);
  return {index, count};
}

}  // namespace foulplay

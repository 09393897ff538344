#include "target/tools/replay_file.hpp"

#include <fmt/core.h>

#include <fstream>
#include <sstream>

#include "target/match/frames.hpp"
#include "target/match/recording.hpp"
#include "target/tools/liveness.hpp"

namespace target::tools {
namespace {

class Tracer {
 public:
  explicit Tracer(const std::vector<std::string>& ids) {
    for (const std::string& id : ids) traced_.push_back({id});
  }

  void look(const engine::World& world) {
    for (auto& [id, last_shown] : traced_) {
      const engine::Entity* entity = resolve_by_liveness_alone(world, id);
      const std::string shown = entity == nullptr ? "" : match::entity_json(*entity);
      if (std::exchange(last_shown, shown) == shown) continue;
      fmt::print("tick {}: {}\n", world.tick, entity == nullptr ? id + " is gone" : shown);
    }
  }

  void name_the_absent() const {
    for (const Traced& each : traced_) {
      if (each.last_shown.empty()) fmt::print("{} is not alive at the end\n", each.id);
    }
  }

 private:
  struct Traced {
    std::string id;
    std::string last_shown;
  };

  std::vector<Traced> traced_;
};

std::string text_of_recording(const std::filesystem::path& file) {
  // A recording stops growing at the end of the tick that takes it past its limit.
  if (std::filesystem::file_size(file) > 2 * match::max_recording_bytes)
    throw std::invalid_argument(file.string() + ": larger than any recording");
  std::ostringstream text;
  text << std::ifstream(file, std::ios::binary).rdbuf();
  return std::move(text).str();
}

}  // namespace

bool replay_file(const std::filesystem::path& file, const std::vector<std::string>& traced_ids) {
  const std::string text = text_of_recording(file);
  Tracer tracer(traced_ids);
  match::ReplayResult result;
  try {
    result = match::replay(text, false, [&](const engine::World& world) { tracer.look(world); });
  } catch (const std::invalid_argument& error) {
    throw std::invalid_argument(fmt::format("{}:{}", file.string(), error.what()));
  }
  tracer.name_the_absent();
  if (!result.other_build.empty()) fmt::print("{}\n", result.other_build);
  if (result.first_difference) {
    fmt::print("the world first differs at tick {}\n", *result.first_difference);
  } else {
    fmt::print("{} ticks replayed; every digest matches\n", result.ticks);
  }
  return !result.first_difference;
}

}  // namespace target::tools

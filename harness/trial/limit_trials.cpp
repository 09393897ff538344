#include <fmt/core.h>

#include "harness/trial/bytes.hpp"
#include "harness/trial/catalogue.hpp"

namespace foulplay {
namespace {

using namespace bytes;

unsigned data_opcode(bool binary) { return static_cast<unsigned>(binary ? Opcode::binary : Opcode::text); }

// In JSON, so that it still says what it did.
std::string padded(std::string_view command, std::size_t size) {
  std::string text(command);
  const std::size_t bracket = text.find_first_of("[{");
  return text.insert(bracket == std::string::npos ? text.size() : bracket + 1, size - std::min(size, text.size()), ' ');
}

void add_sizes(const Profile& profile, std::string_view command, std::vector<Trial>& trials) {
  const Promises& promises = profile.promises;
  if (promises.size_bytes == 0) return;
  const auto add = [&](const std::string& what, unsigned first_byte) {
    trials.push_back(
        {what + " over the size limit", Trial::Demand::fail_connection, "close.size", "",
         frame(first_byte | data_opcode(profile.dialect.binary()), padded(command, promises.size_bytes + 1)), 1009});
  };
  add("a message", last_fragment);
  if (promises.closes_on_declared_size) add("a first fragment", 0);
  trials.push_back(inflating_trial(2 * promises.size_bytes, command, profile.dialect.binary()));
}

void add_flood(const Profile& profile, Rule rule, int bucket, std::string_view each, std::vector<Trial>& trials) {
  constexpr double most_in_a_wave = 5000;
  constexpr Time longest = from_ms(12'000);
  const auto& abuse = profile.promises.abuse;
  if (!abuse || bucket == none) return;
  const Limit limit = profile.limits[bucket];
  const double wave =
      1.2 * (limit.burst + limit.per_second * to_seconds(abuse->window) + static_cast<double>(abuse->refusals));
  if (wave > most_in_a_wave || (abuse->windows + 1) * abuse->window > longest) return;
  trials.push_back({.name = fmt::format("a lasting flood of {}", rule == "flood.ping" ? "ping frames" : "commands"),
                    .demand = Trial::Demand::cut_off_flood,
                    .rule = rule,
                    .frames = repeated(each, static_cast<std::size_t>(wave) + 1),
                    .waves = {3 * (abuse->windows + 1) + 2, abuse->window / 3, abuse->window}});
}

}  // namespace

Trial inflating_trial(std::size_t bytes, std::string_view command, bool binary) {
  return {.name = fmt::format("{} bytes in a compressed message", bytes),
          .demand = Trial::Demand::fail_connection,
          .rule = "close.size",
          .frames = frame(last_fragment | compressed | data_opcode(binary), deflated(padded(command, bytes))),
          .code = 1009,
          .deflates = true};
}

std::vector<Trial> limit_trials(const Profile& profile, std::string_view command) {
  std::vector<Trial> trials;
  add_sizes(profile, command, trials);
  add_flood(profile, "flood.ping", profile.promises.ping_limit, control(Opcode::ping, ""), trials);
  add_flood(profile, "close.abuse", profile.promises.shared_limit,
            frame(last_fragment | data_opcode(profile.dialect.binary()), command), trials);
  return trials;
}

}  // namespace foulplay

#include "load/shortfall.hpp"

#include <fmt/format.h>

namespace foulplay {
namespace {

double percent_of(std::int64_t part, std::int64_t whole) {
  return whole == 0 ? 0 : 100 * static_cast<double>(part) / static_cast<double>(whole);
}

// Without the last row, which is for what bots send when they have no command.
Traffic commands_of(const CohortTally& cohort) {
  Traffic all;
  for (std::size_t row = 0; row + 1 < cohort.commands.size(); ++row) all.add(cohort.commands[row]);
  return all;
}

}  // namespace

std::string shortfall_of_the_server(const Tally& tally) {
  const CohortTally& honest = tally.cohorts.front();
  const Experience& experience = tally.experience;
  const Traffic all = honest.total();
  const std::int64_t commands = commands_of(honest).sent;
  std::vector<std::string> ways;
  const auto check = [&](std::int64_t part, std::int64_t whole, double most_percent, std::string_view what) {
    if (percent_of(part, whole) > most_percent) ways.push_back(fmt::format("{} of {} {}", part, whole, what));
  };
  std::string joins = "joins failed";
  for (const auto& [cap, count] : experience.caps.counts)
    joins += fmt::format(", {} at the server's own cap ({})", count, cap);
  check(honest.failed_joins, honest.joins + honest.failed_joins, 1, joins);
  check(honest.closes.total(), honest.joins, 1, "connections were closed");
  check(all.unanswered, all.sent, 1, "commands were never answered");
  check(all.refused, commands, 50, "commands were refused");
  check(experience.unheeded, commands, 5, "commands were followed by no state at all");
  check(experience.steps_in_vain, experience.steps, 25, "steps never showed in the view");
  check(honest.unsent, all.sent + honest.unsent, 5, "commands could not be sent");
  if (ways.empty() &&
      percent_of(experience.asked_for - experience.seated - experience.excused, experience.asked_for) > 10)
    ways.push_back(
        fmt::format("joining was so slow that the bots played for {:.0f}% of their time",
                    percent_of(experience.seated + std::min<Time>(experience.excused, 0), experience.asked_for)));
  return ways.empty() ? "" : fmt::format("the server fell short: {}", fmt::join(ways, "; "));
}

std::string shortfall_of_the_bots(const Tally& tally) {
  const std::int64_t idle = tally.experience.idle_turns;
  const double share = percent_of(idle, idle + commands_of(tally.cohorts.front()).sent);
  return share <= 50 ? ""
                     : fmt::format(
                           "the generator fell short: its bots had no legal command in {:.0f}% of their turns; "
                           "lower the rate, give them more to play, or start new matches with --stay",
                           share);
}

}  // namespace foulplay

#include "load/plan.hpp"

#include <fmt/format.h>

#include <boost/algorithm/string/split.hpp>
#include <charconv>
#include <numeric>

#include "harness/model/files.hpp"
#include "harness/profile/duration.hpp"

namespace foulplay {
namespace {

constexpr int most_bots_in_a_run = 1'000'000;

std::optional<int> count_in(std::string_view text) {
  int count = 0;
  const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), count);
  return error == std::errc() && end == text.data() + text.size() && count >= 0 && count <= most_bots_in_a_run
             ? std::optional(count)
             : std::nullopt;
}

std::string_view what_it_lacks(Cohort cohort, const Profile& profile) {
  const auto has_own_slot = [](const Command& command) {
    return std::ranges::count(command.slots, Slot::Type::own, &Slot::type) > 0;
  };
  if (cohort == Cohort::ping_flood && !profile.ping) return "message.ping";
  if (cohort == Cohort::oversize && profile.promises.size_bytes == 0) return "promises.size";
  if (cohort == Cohort::slow_reader && !profile.promises.slow_reader) return "promises.slow_reader";
  return cohort == Cohort::cheat && std::ranges::none_of(profile.commands, has_own_slot)
             ? "a command with an `own` slot"
             : "";
}

}  // namespace

Time SwarmPlan::duration() const {
  return std::transform_reduce(stages.begin(), stages.end(), Time{0}, std::plus(), std::mem_fn(&LoadStage::duration));
}

int SwarmPlan::most_bots() const { return std::ranges::max(stages, {}, &LoadStage::to).to; }

int SwarmPlan::bots_at(Time offset) const {
  for (const LoadStage& stage : stages) {
    if (offset < stage.duration)
      return stage.from +
             static_cast<int>(std::lround((stage.to - stage.from) * to_seconds(offset) / to_seconds(stage.duration)));
    offset -= stage.duration;
  }
  return stages.back().to;
}

bool SwarmPlan::has_attack() const { return std::ranges::max(mix) > 0; }
Time SwarmPlan::interval() const { return from_ms(1000) * (1 + (duration() - 1) / from_ms(3'600'000)); }

std::vector<Lineup> SwarmPlan::lineups(const Profile& profile) const {
  if (std::ranges::all_of(profile.commands, [](const Command& command) { return command.weight == 0; }))
    throw UsageError("every command has weight 0");
  const auto needs_a_view = [](const Slot& slot) { return slot.type >= Slot::Type::captured; };
  if (profile.shares_views() || profile.fetch || std::ranges::any_of(profile.commands, [&](const Command& command) {
        return command.weight > 0 && std::ranges::any_of(command.slots, needs_a_view);
      }))
    throw UsageError(
        profile.file +
        ": bots do not play rooms, state from events or from HTTP, or slots with `captured`, `from` or `fields`");
  const int room = profile.promises.seats > 0 ? profile.promises.seats : max_players;
  if (seats > room) throw UsageError(fmt::format("--seats: the profile's matches seat {}", room));
  const int honest_seats = has_attack() ? std::min(seats, room - 1) : seats;
  std::vector<Lineup> all;
  for (int first = 0; first < most_bots(); first += honest_seats)
    all.push_back({first, std::min(honest_seats, most_bots() - first)});

  std::size_t next = 0;
  for (std::size_t cohort = 1; cohort < mix.size(); ++cohort) {
    if (const auto lack = what_it_lacks(static_cast<Cohort>(cohort), profile); mix.at(cohort) > 0 && !lack.empty())
      throw UsageError(fmt::format("--mix {}: the profile needs {}", cohort_names.at(cohort), lack));
    for (int count = 0; count < mix.at(cohort); ++count, ++next) {
      // Once every match is full, the rest get matches of their own.
      const auto has_room = [&](const Lineup& lineup) { return lineup.honest + std::ssize(lineup.hostile) < room; };
      if (all.empty() || !has_room(all[next % all.size()]))
        next = all.empty() || !has_room(all.back()) ? (all.emplace_back(), all.size() - 1) : all.size() - 1;
      all[next % all.size()].hostile.push_back(static_cast<Cohort>(cohort));
    }
  }

  // Without a state or a promise, a referee could judge no more than any bot does.
  const bool worth_a_referee = profile.state.when || !profile.limits.empty();
  // A plain bot keeps no view for a condition or an adapter's functions to look at.
  const bool needs_functions = std::ranges::any_of(profile.commands, [](const Command& command) {
    return command.weight > 0 && (command.is_conditional() || !command.arguments.empty());
  });
  std::vector<Lineup> ours;
  for (std::size_t index = shard; index < all.size(); index += shards) {
    Lineup& lineup = ours.emplace_back(std::move(all[index]));
    lineup.refereed =
        !lineup.hostile.empty() || needs_functions || (worth_a_referee && std::ssize(ours) <= refereed_matches);
  }
  return ours;
}

std::vector<LoadStage> parse_stages(const std::vector<std::string>& texts, int bots) {
  std::vector<LoadStage> stages;
  std::optional<int> level;
  for (const std::string& text : texts) {
    std::vector<std::string> parts;
    boost::split(parts, text, [](char letter) { return letter == ':'; });
    const std::string& name = parts.front();
    const auto ms = parts.size() > 1 ? parse_duration_ms(parts[1]) : std::nullopt;
    const auto count = parts.size() == 3 ? count_in(parts[2])
                       : name == "spike" ? std::nullopt
                                         : std::optional(name == "ramp" ? bots : level.value_or(bots));
    if (!ms || !count || parts.size() > 3 || (name != "ramp" && name != "hold" && name != "spike" && name != "soak"))
      throw UsageError(
          "--stage: expected ramp:TIME[:BOTS], hold:TIME[:BOTS], soak:TIME[:BOTS] or spike:TIME:BOTS, not \"" + text +
          '"');
    stages.push_back({name, from_ms(*ms), name == "ramp" ? level.value_or(0) : *count, *count});
    if (name != "spike") level = count;
  }
  return stages;
}

void parse_mix(const std::vector<std::string>& texts, int bots, SwarmPlan& plan) {
  for (std::string_view text : texts) {
    const std::size_t equals = std::min(text.find('='), text.size());
    const auto* name = std::find(cohort_names.begin() + 1, cohort_names.end(), text.substr(0, equals));
    const bool share = text.ends_with('%');
    const auto count = equals == text.size()
                           ? std::nullopt
                           : count_in(text.substr(equals + 1, text.size() - equals - (share ? 2 : 1)));
    if (name == cohort_names.end() || !count || (share && *count > 100))
      throw UsageError(fmt::format("--mix: expected COHORT=BOTS or COHORT=SHARE%, not \"{}\"; the cohorts are {}", text,
                                   fmt::join(std::span(cohort_names).subspan(1), ", ")));
    plan.mix.at(name - cohort_names.begin()) = share ? (*count * bots + 99) / 100 : *count;
  }
}

}  // namespace foulplay

#include "load/plan.hpp"

#include <fmt/format.h>

#include <boost/algorithm/string/split.hpp>
#include <charconv>
#include <numeric>

#include "harness/model/files.hpp"
#include "harness/profile/duration.hpp"
#include "load/kinds.hpp"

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

// A plain bot keeps nothing but ids, so it cannot tell when any of these is legal.
bool needs_whole_views(const Profile& profile, std::span<const Kind> kinds) {
  const auto needs_a_view = [](const Slot& slot) { return slot.type >= Slot::Type::captured; };
  for (int index = 0; const Command& command : profile.commands) {
    if (is_played(kinds, index++) &&
        (command.is_conditional() || !command.arguments.empty() || command.once || command.cooldown || command.reach ||
         std::ranges::any_of(command.slots, needs_a_view)))
      return true;
  }
  return profile.shares_views() || profile.fetch || profile.movement || !profile.workflows.empty();
}

// In a room, an attacker would take a role and hold the game up, so they have rooms to themselves.
void add_rooms_of_attackers(std::vector<Cohort> attackers, int seats, std::vector<Lineup>& all) {
  while (attackers.size() % seats != 0) attackers.push_back(attackers.back());
  for (auto first = attackers.begin(); first != attackers.end(); first += seats)
    all.push_back({.hostile = {first, first + seats}});
}

void seat_among_the_honest(std::span<const Cohort> attackers, int room, std::vector<Lineup>& all) {
  const auto has_room = [&](const Lineup& lineup) { return lineup.honest + std::ssize(lineup.hostile) < room; };
  for (std::size_t next = 0; const Cohort cohort : attackers) {
    // Once every match is full, the rest get matches of their own.
    if (all.empty() || !has_room(all[next % all.size()]))
      next = all.empty() || !has_room(all.back()) ? (all.emplace_back(), all.size() - 1) : all.size() - 1;
    all[next++ % all.size()].hostile.push_back(cohort);
  }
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

int SwarmPlan::party_at(const Lineup& lineup, Time offset, int level) const {
  if (lineup.honest == 0) return 0;
  if (lineup.cycle > 0) {
    const Time since = offset - lineup.arrives;
    return since >= 0 && since % lineup.cycle < stay ? static_cast<int>(since / lineup.cycle) : none;
  }
  if (lineup.first_bot >= level) return none;
  // Out of step with each other, or all matches would end in the same instant.
  return stay == 0 ? 0 : static_cast<int>(to_seconds(offset) / to_seconds(stay) + scatter(lineup.first_bot));
}

Time SwarmPlan::presence(std::span<const Lineup> lineups, Time played) const {
  constexpr Time samples = 200;
  Time bots = 0;
  for (Time sample = 0; sample < samples; ++sample) {
    const Time offset = played * (2 * sample + 1) / (2 * samples);
    for (const int level = bots_at(offset); const Lineup& lineup : lineups)
      bots += party_at(lineup, offset, level) == none ? 0 : lineup.honest;
  }
  return bots * (played / samples);
}

bool SwarmPlan::has_attack() const { return std::ranges::max(mix) > 0; }
Time SwarmPlan::interval() const { return from_ms(1000) * (1 + (duration() - 1) / from_ms(3'600'000)); }

std::vector<Lineup> SwarmPlan::lineups(const Profile& profile) const {
  const std::vector<Kind> kinds = kinds_of(profile, think_ms);
  if (std::ranges::any_of(kinds, [](const Kind& kind) { return kind.sums.empty() || kind.sums.back() == 0; }))
    throw UsageError(profile.file + ": bots have nothing to play, as every command has weight 0 or is the lobby's");
  const int room = profile.room && profile.room->most > 0 ? std::clamp(profile.room->most, profile.players, max_players)
                   : profile.promises.seats > 0           ? profile.promises.seats
                                                          : max_players;
  if (seats > room) throw UsageError(fmt::format("--seats: the profile's matches seat {}", room));
  const bool rooms = profile.has_rooms();
  const int honest_seats = rooms ? std::max(seats, profile.players) : has_attack() ? std::min(seats, room - 1) : seats;
  std::vector<Lineup> all;
  for (int first = 0; first < most_bots(); first += honest_seats)
    all.push_back({first, rooms || arrivals > 0 ? honest_seats : std::min(honest_seats, most_bots() - first)});
  for (Lineup& lineup : arrivals > 0 ? std::span(all) : std::span<Lineup>()) {
    lineup.arrives = static_cast<Time>(1e6 * lineup.first_bot / arrivals);
    lineup.cycle = static_cast<Time>(1e6 * static_cast<double>(all.size()) * honest_seats / arrivals);
  }

  std::vector<Cohort> attackers;
  for (std::size_t cohort = 1; cohort < mix.size(); ++cohort) {
    if (const auto lack = what_it_lacks(static_cast<Cohort>(cohort), profile); mix.at(cohort) > 0 && !lack.empty())
      throw UsageError(fmt::format("--mix {}: the profile needs {}", cohort_names.at(cohort), lack));
    attackers.insert(attackers.end(), mix.at(cohort), static_cast<Cohort>(cohort));
  }
  rooms ? add_rooms_of_attackers(attackers, profile.players, all) : seat_among_the_honest(attackers, room, all);

  // Without a state or a promise, a referee could judge no more than any bot does.
  const bool worth_a_referee = profile.state.declared() || !profile.limits.empty();
  const bool full = needs_whole_views(profile, kinds);
  // A whole view costs as much as tens of plain bots.
  const int refereed =
      refereed_matches.value_or(full ? 8 : std::clamp(static_cast<int>(all.size()) / shards / 50, 1, 8));
  std::vector<Lineup> ours;
  for (std::size_t index = shard; index < all.size(); index += shards) {
    Lineup& lineup = ours.emplace_back(std::move(all[index]));
    lineup.refereed = !lineup.hostile.empty() || ((worth_a_referee || full) && std::ssize(ours) <= refereed);
    lineup.full = lineup.refereed || full;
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

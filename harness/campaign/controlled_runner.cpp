#include "harness/campaign/controlled_runner.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "harness/campaign/weighing.hpp"
#include "harness/generate/controls.hpp"
#include "harness/oracle/round.hpp"

namespace foulplay {
namespace {

constexpr Time short_watch = from_ms(600);
// Long enough for income that is paid every ten seconds.
constexpr Time long_watch = from_ms(11'000);
constexpr Time longest_watch = from_ms(35'000);

// A balance that moves in legal play may be income, which the twins would take for their command's doing.
Fields balances_set_going(const Profile& profile, const PlayResult& result) {
  Fields moved;
  for (const auto* by_command : {&result.side_effects, &result.touches}) {
    for (const auto& [command, fields] : *by_command) {
      std::ranges::copy_if(fields, std::inserter(moved, moved.end()), [&](const std::string& field) {
        return index_by_name(profile.state.balances, field) != none;
      });
    }
  }
  return moved;
}

bool shows(const Profile& profile, const PlayResult& result, const std::string& field) {
  return balances_set_going(profile, result).contains(field) ||
         std::ranges::any_of(result.findings, [&](const Finding& finding) { return finding.harm.contains(field); });
}

}  // namespace

Profile ControlledRunner::knowing_drifts(Profile profile) const {
  profile.state.drifts.insert(drifts_.begin(), drifts_.end());
  return profile;
}

std::vector<PlayResult> ControlledRunner::play(const Profile& profile, std::span<const Scenario> scenarios,
                                               const Batch& batch) {
  std::vector<PlayResult> results = inner_.play(knowing_drifts(profile), scenarios, batch);
  while (true) {
    const Profile known = knowing_drifts(profile);
    const Fields learnt = watch_idle(known, in_doubt(known, new_harms(known, scenarios, results)));
    if (learnt.empty()) break;
    drifts_.insert(learnt.begin(), learnt.end());
    std::vector<std::size_t> disturbed;
    std::vector<Scenario> again;
    for (std::size_t index = 0; index < results.size(); ++index) {
      const auto felt = [&](const std::string& field) {
        return results[index].motion.contains(field) || shows(profile, results[index], field);
      };
      if (std::ranges::none_of(learnt, felt)) continue;
      disturbed.push_back(index);
      again.push_back(scenarios[index]);
    }
    for (std::size_t nth = 0; PlayResult & result : inner_.play(knowing_drifts(profile), again, batch))
      results[disturbed[nth++]] = std::move(result);
  }
  weigh_tentative(knowing_drifts(profile), scenarios, results);
  return results;
}

// One example of each field, for each rule and each stage of the game.
std::vector<ControlledRunner::Harm> ControlledRunner::new_harms(const Profile& profile,
                                                                std::span<const Scenario> scenarios,
                                                                std::span<const PlayResult> results) {
  std::vector<Harm> harms;
  for (std::size_t index = 0; index < results.size(); ++index) {
    const Scenario& scenario = scenarios[index];
    const auto add = [&](Rule rule, const Fields& fields, std::size_t step, Time age) {
      for (const std::string& field : fields) {
        if (field != disconnected && !profile.state.drifts.contains(field) &&
            examined_.insert(fmt::format("{} {} {} {}", rule, field, scenario.phase, scenario.before)).second)
          harms.push_back({field, &scenario, step, age});
      }
    };
    for (const Finding& finding : results[index].findings) add(finding.rule, finding.harm, finding.step, finding.age);
    add("", balances_set_going(profile, results[index]), scenario.steps.size(),
        results[index].ended_at - results[index].began_at);
  }
  return harms;
}

// Those that do not come again with their scenario, or that come in an idle match beside it too.
std::vector<ControlledRunner::Harm> ControlledRunner::in_doubt(const Profile& profile, const std::vector<Harm>& harms) {
  std::vector<Scenario> pairs;
  for (const Harm& harm : harms) {
    pairs.push_back(idle_like(*harm.scenario, std::min(harm.age + short_watch, longest_watch)));
    pairs.push_back(up_to(*harm.scenario, harm.step));
  }
  const std::vector<PlayResult> results = inner_.play(profile, pairs, {});
  std::vector<Harm> doubtful;
  for (std::size_t index = 0; index < harms.size(); ++index) {
    const std::string& field = harms[index].field;
    if (results[2 * index].motion.contains(field) || !shows(profile, results[2 * index + 1], field))
      doubtful.push_back(harms[index]);
  }
  return doubtful;
}

// With nothing else being played, as a change that another match causes is a flaw and no drift.
Fields ControlledRunner::watch_idle(const Profile& profile, std::vector<Harm> harms) {
  Fields moved;
  for (const Time least : {2 * short_watch, long_watch}) {
    std::vector<Scenario> idle;
    for (const Harm& harm : harms) {
      const Time time = least == long_watch ? std::clamp(harm.age + short_watch, least, longest_watch) : least;
      if (const Scenario match = idle_like(*harm.scenario, time); std::ranges::count(idle, match) == 0)
        idle.push_back(match);
    }
    for (const PlayResult& result : inner_.play(profile, idle, {})) {
      for (const Harm& harm : harms) {
        if (result.motion.contains(harm.field)) moved.insert(harm.field);
      }
    }
    std::erase_if(harms, [&](const Harm& harm) { return moved.contains(harm.field); });
    // The rest may be what the drift brought about.
    if (!moved.empty()) break;
  }
  for (const Harm& harm : moved.empty() ? std::vector<Harm>() : harms)
    std::erase_if(examined_,
                  [&](const std::string& kind) { return kind.find(' ' + harm.field + ' ') != std::string::npos; });
  return moved;
}

void ControlledRunner::weigh_tentative(const Profile& profile, std::span<const Scenario> scenarios,
                                       std::span<PlayResult> results) {
  constexpr std::ptrdiff_t most_examples = 6;
  std::vector<Finding> examples;
  std::vector<Finding*> originals;
  for (std::size_t index = 0; index < results.size(); ++index) {
    for (Finding& finding : results[index].findings) {
      finding.tentative &= !weighed_.contains(finding.signature());
      if (!finding.tentative || std::ranges::count(examples, finding.signature(), &Finding::signature) >= most_examples)
        continue;
      examples.emplace_back(finding).scenario = scenarios[index];
      originals.push_back(&finding);
    }
  }
  const Weighed weighed = weigh_against_drift(examples, profile, inner_);
  for (const std::size_t index : weighed.undecided) {
    const Finding& finding = examples[index];
    doubts_.try_emplace(finding.rule,
                        fmt::format("undecided, as `{}` moves by itself nearly as often: {} ({}); "
                                    "switch its income off to settle this",
                                    fmt::join(finding.harm, "`, `"), finding.seen, finding.scenario.title));
  }
  for (const std::size_t index : weighed.standing) {
    originals[index]->tentative = false;
    weighed_.insert(originals[index]->signature());
  }
  for (PlayResult& result : results) std::erase_if(result.findings, std::mem_fn(&Finding::tentative));
}

}  // namespace foulplay

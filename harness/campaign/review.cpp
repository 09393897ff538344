#include "harness/campaign/review.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "harness/campaign/assessment.hpp"
#include "harness/generate/script.hpp"
#include "harness/model/stop.hpp"
#include "harness/transport/live_time.hpp"

namespace foulplay {
namespace {

constexpr int attempts = 3;
constexpr int most_dead_ends = 2;  // For each command, in each stage.

bool served_its_purpose(const Probe& probe, const PlayResult& result) {
  if (!result.played || !result.broke_off.empty()) return false;
  return probe.optional || std::ranges::count(result.findings, probe.rule, &Finding::rule) > 0 ||
         std::ranges::any_of(result.evidence, [&](const auto& entry) { return entry.first.rule == probe.rule; });
}

template <class Test>
std::vector<Probe> take_out(std::vector<Probe>& probes, Test test) {
  std::vector<Probe> out;
  std::ranges::copy_if(probes, std::back_inserter(out), test);
  std::erase_if(probes, std::ref(test));
  return out;
}

// The cases that a lost seat left unplayed, for a match of their own.
std::optional<Probe> remainder_of(Probe probe, const PlayResult& result) {
  Steps& steps = probe.scenario.steps;
  if (!probe.preamble || result.seat_lost_at <= probe.preamble || *result.seat_lost_at + 2 >= steps.size())
    return std::nullopt;
  steps.erase(steps.begin() + static_cast<std::ptrdiff_t>(*probe.preamble),
              steps.begin() + static_cast<std::ptrdiff_t>(*result.seat_lost_at));
  probe.optional = true;
  return probe;
}

std::string why_untested(const Probe& probe, const PlayResult& result) {
  if (!result.played) return "the server died before it was tested";
  std::string cause = "it put nothing to the test";
  if (const auto refusal = result.refused.find(probe.command); !result.broke_off.empty()) {
    cause = result.broke_off;
  } else if (refusal != result.refused.end() && !result.succeeded.contains(probe.command)) {
    cause = "its legal twin was refused: " + refusal->second;
  } else if (result.skipped_steps) {
    cause = "a fresh match does not have the entities that it needs";
  }
  return fmt::format("{} ({})", probe.scenario.title, cause);
}

class Review {
 public:
  Review(const Profile& profile, Runner& runner, const ReviewOptions& options)
      : assessment_("review", profile, runner, options),
        options_(options),
        mode_(runner.mode()),
        // The rest is for confirming what has been found by then.
        probing_ends_(options.deadline - std::min((options.deadline - live_time()) / 5, from_ms(60'000))) {}

  RunResult run() {
    const bool fouls_prove = assessment_.begin();
    std::vector<Probe> probes = derive_probes(assessment_.profile(), options_.rules, mode_);
    std::erase_if(probes, [&](const Probe& probe) { return assessment_.is_unplayable(probe.command); });
    std::vector<Probe> deadly = take_out(probes, &Probe::deadly);
    if (fouls_prove) {
      std::vector<Probe> ill_formed = take_out(probes, [](const Probe& each) {
        return std::ranges::any_of(each.scenario.steps, [](const Step& step) { return !step.edits.empty(); });
      });
      // Each stage's findings are confirmed before the next, which is likelier to kill the server, is played.
      std::vector<Stage> stages{{"probing", std::move(probes)},
                                {"probing with ill-formed messages", std::move(ill_formed)},
                                {"probing with what may kill it", std::move(deadly)}};
      // One at a time, the many ill-formed messages would use up the time.
      if (assessment_.profile().shared_world) std::swap(stages[1], stages[2]);
      play_stages(std::move(stages));
      if (mode_ == Mode::live && options_.rules.contains("server.stall") && !has_failed() && !assessment_.run.partial)
        assessment_.seek_stalls(probing_ends_);
    } else if (assessment_.joined() && options_.rules.contains("server.alive")) {
      // A refusal proves nothing where nothing succeeds, but a death still does.
      play_all("probing with what may kill it", deadly, probing_ends_, Batch::Setting::together);
      assessment_.run.findings.clear();
    }
    return assessment_.conclude(options_.rules);
  }

 private:
  struct Stage {
    std::string_view name;
    std::vector<Probe> probes;
  };

  // No stage takes all the time while another waits. What it has left is played after the others.
  void play_stages(std::vector<Stage> stages) {
    const auto is_done = [](const Stage& stage) { return stage.probes.empty(); };
    for (std::erase_if(stages, is_done); !stages.empty() && !stopping() && !has_failed() && live_time() < probing_ends_;
         std::erase_if(stages, is_done)) {
      for (Stage& stage : stages) {
        if (has_failed()) break;
        const Time left = probing_ends_ - live_time();
        play_stage(stage, &stage == &stages.back() ? probing_ends_ : probing_ends_ - left / 5 * 2);
      }
    }
    const std::string_view why = has_failed() ? "it stopped at its first finding" : why_cut_short();
    std::size_t unplayed = 0;
    for (const Stage& stage : stages) {
      unplayed += stage.probes.size();
      for (const Probe& probe : stage.probes) {
        if (!probe.optional)
          assessment_.doubts.try_emplace(probe.rule, fmt::format("{} ({})", probe.scenario.title, why));
      }
    }
    if (unplayed > 0) assessment_.run.cut_short(fmt::format("{}; {} probes were not played", why, unplayed));
  }

  bool has_failed() const { return options_.fail_fast && confirmed_any_; }

  // A little of everything comes first, and findings are confirmed after each helping.
  void take_a_helping(std::vector<Probe>& probes) {
    constexpr std::size_t helping = 800;
    std::vector<Probe> taken;
    for (const std::size_t index : breadth_first(probes))
      (taken.size() < helping ? taken : put_off_).push_back(std::move(probes[index]));
    probes = std::move(taken);
  }

  void play_stage(Stage& stage, Time deadline) {
    if (options_.fail_fast) take_a_helping(stage.probes);
    for (std::vector<Probe> probes = std::move(stage.probes); !probes.empty();
         probes = std::exchange(remainders_, {})) {
      for (int attempt = 0; attempt < attempts && !probes.empty(); ++attempt)
        play(attempt == 0 ? stage.name : "trying again", probes, attempt, deadline);
    }
    stage.probes = std::exchange(put_off_, {});
    assessment_.confirm();
    assessment_.follow_up(std::exchange(dead_ends_, {}), probing_ends_);
    confirmed_any_ = assessment_.has_findings();
  }

  std::vector<PlayResult> play_all(std::string_view stage, std::vector<Probe>& probes, Time deadline,
                                   Batch::Setting setting) {
    constexpr Time ample = from_ms(60'000);
    std::vector<Scenario> scenarios;
    for (Probe& probe : probes) {
      probe.scenario.seed = options_.seed;
      scenarios.push_back(probe.scenario);
    }
    return assessment_.play(
        stage, scenarios, deadline, setting,
        assessment_.profile().shared_world ? breadth_first(probes) : by_value(probes, deadline - live_time() > ample));
  }

  // Leaves in `probes` those that are worth another try.
  void play(std::string_view stage, std::vector<Probe>& probes, int attempt, Time deadline) {
    const std::vector<PlayResult> results =
        play_all(stage, probes, deadline, attempt == 0 ? Batch::Setting::together : Batch::Setting::afresh);
    std::vector<Probe> again;
    for (std::size_t index = 0; index < probes.size(); ++index) {
      Probe& probe = probes[index];
      const PlayResult& result = results[index];
      if (is_a_dead_end(probe, result) &&
          std::ranges::count(dead_ends_, probe.command, &Probe::command) < most_dead_ends)
        dead_ends_.push_back(probe);
      if (result.cut_short) {
        put_off_.push_back(std::move(probe));
      } else if (auto rest = remainder_of(probe, result)) {
        remainders_.push_back(std::move(*rest));
      } else if (served_its_purpose(probe, result) ||
                 std::ranges::count(assessment_.run.findings, probe.rule, &Finding::rule) > 0) {
        continue;
      } else if (attempt + 1 == attempts || !result.played) {
        assessment_.doubts.try_emplace(probe.rule, why_untested(probe, result));
      } else {
        again.push_back(std::move(probe));
      }
    }
    probes = std::move(again);
  }

  Assessment assessment_;
  const ReviewOptions& options_;
  Mode mode_;
  Time probing_ends_;
  bool confirmed_any_ = false;
  std::vector<Probe> remainders_;
  std::vector<Probe> put_off_;
  std::vector<Probe> dead_ends_;
};

}  // namespace

RunResult review(const Profile& profile, Runner& runner, const ReviewOptions& options) {
  return Review(profile, runner, options).run();
}

}  // namespace foulplay

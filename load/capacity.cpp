#include "load/capacity.hpp"

#include <fmt/format.h>

#include <cmath>

namespace foulplay {
namespace {

class Search {
 public:
  Search(const CapacityPlan& plan, const std::function<RunResult(int)>& try_with) : plan_(plan), try_with_(try_with) {}

  RunResult run() {
    constexpr int most_confirmations = 4;
    for (int bots = std::min(plan_.first, plan_.most); going() && failed_ == 0 && passed_ < plan_.most;
         bots = std::min(bots * 2, plan_.most)) {
      // One hiccup on the way up would end the search at half the truth.
      (meets(bots) || (going() && meets(bots)) ? passed_ : failed_) = bots;
    }
    while (going() && failed_ - passed_ > std::max(1, passed_ / 20)) {
      const int bots = (passed_ + failed_) / 2;
      (meets(bots) ? passed_ : failed_) = bots;
    }
    for (int tries = 0; going() && passed_ > 0 && !confirmed_ && tries < most_confirmations; ++tries) {
      if (confirmed_ = meets(passed_); !confirmed_ && going())
        failed_ = std::exchange(passed_, passed_ - std::max(1, passed_ / 10));
    }
    return conclude();
  }

 private:
  bool going() const { return problem_.empty(); }

  bool meets(int bots) {
    RunResult trial = try_with_(bots);
    std::vector<std::string> misses;
    for (const ThresholdResult& threshold : trial.thresholds) {
      if (!threshold.met) misses.push_back(threshold.text + " (" + threshold.seen + ')');
    }
    // Good latency for those who got in says nothing of those who did not.
    const json::value& honest = trial.figures.at("cohorts").at("honest");
    if (honest.at("failed_joins") != 0) misses.push_back(text_of(honest.at("failed_joins")) + " joins failed");
    if (!honest.at("closes").as_object().empty()) misses.emplace_back("honest bots were closed");
    if (std::ranges::count(trial.findings, Rule("server.alive"), &Finding::rule) > 0)
      misses.emplace_back("the server stopped serving");
    if (!trial.problem.empty()) problem_ = fmt::format("at {} players, {}", bots, trial.problem);
    if (std::ranges::count(trial.notes, "the run was interrupted") > 0) problem_ = "the search was interrupted";
    if (!going()) return false;

    const json::value& latency = trial.figures.at("latency_ms");
    curve_.push_back(json::object{{"players", bots},
                                  {"met", misses.empty()},
                                  {"p50_ms", latency.at("p50")},
                                  {"p99_ms", latency.at("p99")},
                                  {"commands_a_second", trial.figures.at("commands_a_second")},
                                  {"errors", trial.figures.at("errors")}});
    if (!misses.empty()) broke_[bots] = fmt::format("{}", fmt::join(misses, "; "));
    if (misses.empty() || passed_ == 0) shown_ = std::move(trial);
    return misses.empty();
  }

  RunResult conclude() {
    RunResult run = std::move(shown_);
    run.job = "capacity";
    run.problem = problem_;
    if (going() && passed_ > 0 && !confirmed_)
      run.problem = "no number of players met the thresholds twice; the server or this machine is too unsteady";
    json::object figures{{"players", passed_}, {"confirmed", confirmed_}};
    if (broke_.contains(failed_))
      figures["what_broke_first"] = fmt::format("at {} players: {}", failed_, broke_.at(failed_));
    if (!broke_.contains(failed_) && passed_ > 0)
      run.notes.push_back(fmt::format("nothing broke, so the capacity is at least {}", passed_));
    if (going() && passed_ == 0 && std::ranges::all_of(run.thresholds, &ThresholdResult::met))
      run.thresholds.push_back({"one player is served", broke_[failed_]});
    if (plan_.players > 0 && passed_ > 0) {
      const double each = std::max(std::floor(passed_ * (1 - plan_.headroom_percent / 100)), 1.0);
      figures["fleet"] = {{"players", plan_.players},
                          {"headroom_percent", plan_.headroom_percent},
                          {"players_on_each", std::llround(each)},
                          {"servers_needed", std::llround(std::ceil(plan_.players / each))}};
    }
    for (const std::string_view name : {"latency_ms", "server"}) {
      if (run.figures.contains(name)) figures[name] = run.figures.at(name);
    }
    json::object& trials = figures["trials"].emplace_object();
    for (const json::value& trial : curve_) trials[std::to_string(trials.size() + 1)] = trial;
    run.figures = std::move(figures);
    run.series.erase("tally");
    run.series["capacity"] = std::move(curve_);
    return run;
  }

  const CapacityPlan& plan_;
  const std::function<RunResult(int)>& try_with_;
  int passed_ = 0;
  int failed_ = 0;
  bool confirmed_ = false;
  std::string problem_;
  std::map<int, std::string> broke_;
  json::array curve_;
  RunResult shown_;  // The last trial that met the thresholds.
};

}  // namespace

RunResult find_capacity(const CapacityPlan& plan, const std::function<RunResult(int bots)>& try_with) {
  return Search(plan, try_with).run();
}

}  // namespace foulplay

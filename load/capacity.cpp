#include "load/capacity.hpp"

#include <fmt/format.h>

#include <cmath>

#include "load/shortfall.hpp"

namespace foulplay {
namespace {

class Search {
 public:
  Search(const CapacityPlan& plan, const std::function<RunResult(int)>& try_with) : plan_(plan), try_with_(try_with) {}

  RunResult run() {
    for (int bots = std::min(plan_.first, plan_.most); going() && failed_ == 0 && passed_ < plan_.most;
         bots = std::min(bots * 2, plan_.most)) {
      // One hiccup on the way up would end the search at half the truth.
      const bool met = meets(bots) || (going() && meets(bots));
      if (going()) (met ? passed_ : failed_) = bots;
    }
    while (going() && failed_ - passed_ > std::max(1, passed_ / 20)) {
      const int bots = (passed_ + failed_) / 2;
      const bool met = meets(bots);
      if (going()) (met ? passed_ : failed_) = bots;
    }
    find_the_range();
    return conclude();
  }

 private:
  struct Record {
    int met = 0;
    int missed = 0;
    std::string what_broke;
    bool capped = false;
  };

  bool going() const { return problem_.empty(); }

  // Whether every trial at this level ends so.
  bool always(int bots, bool met) {
    const Record& record = records_[bots];
    const auto agrees = [&] { return (met ? record.missed : record.met) == 0; };
    while (going() && agrees() && record.met + record.missed < plan_.trials) meets(bots);
    return going() && agrees();
  }

  void find_the_range() {
    constexpr int most_steps = 4;
    const auto step = [](int bots) { return std::max(1, bots / 10); };
    for (int steps = 0; going() && passed_ > 0 && steps < most_steps && !(confirmed_ = always(passed_, true)); ++steps)
      passed_ -= going() ? step(passed_) : 0;
    for (int steps = 0, bots = failed_;
         going() && failed_ > 0 && bots <= plan_.most && steps < most_steps && beyond_ == 0;
         ++steps, bots += step(bots))
      beyond_ = always(bots, false) ? bots : 0;
  }

  // A problem of the server's is one more way to fail. One of ours may be a hiccup.
  RunResult try_fairly(int bots) {
    const auto is_ours = [](const RunResult& trial) { return trial.problem.starts_with("the generator"); };
    RunResult trial = try_with_(bots);
    if (is_ours(trial)) trial = try_with_(bots);
    const bool is_the_servers = !is_ours(trial) && passed_ > 0 &&
                                std::ranges::count(trial.thresholds, load_applied, &ThresholdResult::text) > 0;
    if (!trial.problem.empty() && !is_the_servers) problem_ = fmt::format("at {} players, {}", bots, trial.problem);
    if (std::ranges::count(trial.notes, "the run was interrupted") > 0) problem_ = "the search was interrupted";
    return trial;
  }

  static std::vector<std::string> misses_of(const RunResult& trial) {
    std::vector<std::string> misses;
    if (const json::value* caps = trial.figures.if_contains("turned_away_by")) {
      for (const auto& [cap, count] : caps->as_object())
        misses.push_back(
            fmt::format("a cap of the server's own turned {} joins away ({})", text_of(count), std::string_view(cap)));
      return misses;
    }
    for (const ThresholdResult& threshold : trial.thresholds) {
      if (!threshold.met)
        misses.push_back(threshold.text == load_applied ? threshold.seen
                                                        : threshold.text + " (" + threshold.seen + ')');
    }
    // Good latency for those who got in says nothing of those who did not.
    const json::value& honest = trial.figures.at("cohorts").at("honest");
    if (misses.empty() && honest.at("failed_joins") != 0)
      misses.push_back(text_of(honest.at("failed_joins")) + " joins failed");
    if (misses.empty() && !honest.at("closes").as_object().empty()) misses.emplace_back("honest bots were closed");
    if (std::ranges::count(trial.findings, Rule("server.alive"), &Finding::rule) > 0)
      misses.emplace_back("the server stopped serving");
    const json::value figures = trial.figures;
    if (const json::value* cores = find_at(figures, "/server/cpu_cores/highest"); cores != nullptr && !misses.empty())
      misses.push_back(fmt::format("the server used up to {:.2f} cores", cores->to_number<double>()));
    return misses;
  }

  bool meets(int bots) {
    RunResult trial = try_fairly(bots);
    if (!going()) return false;
    const std::vector<std::string> misses = misses_of(trial);
    const json::value& latency = trial.figures.at("latency_ms");
    curve_.push_back(json::object{{"players", bots},
                                  {"met", misses.empty()},
                                  {"p50_ms", latency.at("p50")},
                                  {"p99_ms", latency.at("p99")},
                                  {"commands_a_second", trial.figures.at("commands_a_second")},
                                  {"errors", trial.figures.at("errors")}});
    Record& record = records_[bots];
    ++(misses.empty() ? record.met : record.missed);
    if (!misses.empty()) record.what_broke = fmt::format("{}", fmt::join(misses, "; "));
    record.capped |= trial.figures.contains("turned_away_by");
    if ((misses.empty() && !confirmed_) || passed_ == 0) shown_ = std::move(trial);
    return misses.empty();
  }

  json::object range() const {
    json::object ends{{"met_in_every_trial", passed_}};
    for (const auto& [bots, record] : records_) {
      if (record.met > 0) ends["met_in_some_trial"] = bots;
    }
    if (beyond_ > 0) ends["missed_in_every_trial"] = beyond_;
    return ends;
  }

  RunResult conclude() {
    RunResult run = std::move(shown_);
    run.job = "capacity";
    run.problem = problem_;
    if (going() && passed_ > 0 && !confirmed_)
      run.problem =
          "no number of players met the thresholds in every trial; the server or this machine is too unsteady";
    json::object figures{{"players", passed_}, {"confirmed", confirmed_}};
    const auto broke = std::find_if(records_.upper_bound(passed_), records_.end(),
                                    [](const auto& level) { return level.second.missed > 0; });
    if (broke != records_.end()) {
      figures["what_broke_first"] = fmt::format("at {} players: {}", broke->first, broke->second.what_broke);
      if (broke->second.capped)
        run.notes.emplace_back(
            "that is a limit which the server sets itself, and not what it could bear; raise it to find that");
      if (going() && passed_ == 0 && std::ranges::all_of(run.thresholds, &ThresholdResult::met))
        run.thresholds.push_back({"one player is served", broke->second.what_broke});
    } else if (passed_ > 0) {
      run.notes.push_back(fmt::format("nothing broke, so the capacity is at least {}", passed_));
    }
    if (confirmed_) figures["range"] = range();
    if (plan_.players > 0 && passed_ > 0) {
      const double each = std::max(std::floor(passed_ * (1 - plan_.headroom_percent / 100)), 1.0);
      figures["fleet"] = {{"players", plan_.players},
                          {"headroom_percent", plan_.headroom_percent},
                          {"players_on_each", std::llround(each)},
                          {"servers_needed", std::llround(std::ceil(plan_.players / each))}};
    }
    for (const std::string_view name : {"latency_ms", "felt_ms", "bytes_down_a_second_for_each_bot", "server"}) {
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
  int beyond_ = 0;  // A level that missed in every trial.
  bool confirmed_ = false;
  std::string problem_;
  std::map<int, Record> records_;
  json::array curve_;
  RunResult shown_;  // The last trial that met the thresholds.
};

}  // namespace

RunResult find_capacity(const CapacityPlan& plan, const std::function<RunResult(int bots)>& try_with) {
  return Search(plan, try_with).run();
}

}  // namespace foulplay

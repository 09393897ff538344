#include "harness/campaign/bare/bare_review.hpp"

#include <fmt/format.h>

#include <deque>
#include <thread>

#include "harness/campaign/bare/attempt.hpp"
#include "harness/campaign/bare/breach.hpp"
#include "harness/campaign/crash_site.hpp"
#include "harness/campaign/death_inquiry.hpp"
#include "harness/campaign/verdicts.hpp"
#include "harness/model/files.hpp"
#include "harness/model/stop.hpp"
#include "harness/transport/live.hpp"

namespace foulplay {
namespace {

using enum Trial::Demand;

constexpr std::array<Rule, 6> bare_rules{"close.framing", "close.malformed", "server.alive",
                                         "ws.handshake",  "ws.close",        "ws.ping"};
constexpr int max_deaths = 5;

class BareReview {
 public:
  BareReview(BareTarget target, const ReviewOptions& options) : target_(std::move(target)), options_(options) {}

  RunResult run(const std::string& only) {
    replaying_ = !only.empty();
    if (!stopping() && begin()) {
      std::vector<Trial> trials = frame_trials();
      std::ranges::move(handshake_trials(), std::back_inserter(trials));
      if (!only.empty()) trials = {only == plain_.name ? plain_ : trial_named(only, trials)};
      for (std::size_t done = 0; done < trials.size() && going(); ++done) {
        if (options_.progress) options_.progress("trying", done, trials.size());
        if (wanted(trials[done].rule) || wanted("server.alive")) judge(trials[done]);
      }
      if (only.empty() && going() && wanted("server.alive")) search_for_a_size_limit();
      // A death may take a moment.
      if (going()) wait_for_late_effects();
      if (going()) check_life();
    }
    return conclude(only.empty());
  }

 private:
  struct Played {
    Trial trial;
    Attempt seen;
    Time at = 0;
  };

  bool wanted(Rule rule) const { return options_.rules.contains(rule); }
  bool going() const { return !dead_ && run_.problem.empty() && !stopping(); }
  static void wait_for_late_effects() { std::this_thread::sleep_for(std::chrono::microseconds(usual_lateness)); }
  Attempt play(const Trial& trial) const { return attempt(target_.address, target_.headers, trial, limit_); }

  static Trial trial_named(const std::string& name, const std::vector<Trial>& trials) {
    if (const auto found = std::ranges::find(trials, name, &Trial::name); found != trials.end()) return *found;
    const std::size_t bytes = std::strtoull(name.c_str(), nullptr, 10);
    if (bytes < 2 || bytes > 2 * largest_tried) throw UsageError("there is no trial called \"" + name + '"');
    return size_trial(bytes, name.ends_with("message"));
  }

  bool begin() {
    const Attempt first = play(plain_);
    if (first.failure == wrong_accept)
      return report(plain_, "ws.handshake", {"the right Sec-WebSocket-Accept", "a wrong one"}, first), false;
    if (!first.opened()) {
      run_.problem =
          first.status
              ? fmt::format("the handshake got status {}; give the WebSocket's whole URL, a --header, or a --profile",
                            *first.status)
              : "the handshake failed: " + (first.failure.empty() ? "no response" : first.failure);
    } else if (first.ending) {
      run_.problem = first.failure.empty()
                         ? "the server ended a connection that had sent nothing, with " +
                               describe_endings({*first.ending}) + "; give it a --header or a --profile"
                         : first.failure;
    }
    for (const char* name : {"Sec-WebSocket-Protocol", "Sec-WebSocket-Extensions"}) {
      const std::string* agreed = find_header(first.headers, name);
      if (first.opened() && agreed != nullptr && !agreed->empty() && find_header(target_.headers, name) == nullptr)
        report(plain_, "ws.handshake", {fmt::format("no {}, as none was offered (RFC 6455 4.2.2)", name), *agreed},
               first);
    }
    // With no pongs to go by, every trial waits its limit out.
    answers_pings_ = first.passed_barrier;
    if (!answers_pings_) limit_ = from_ms(500);
    return run_.problem.empty();
  }

  Attempt judge(const Trial& trial) {
    Attempt seen = play(trial);
    while (!recent_.empty() && recent_.front().at + usual_lateness < live_time()) recent_.pop_front();
    recent_.push_back({trial, seen, live_time()});
    if (live_time() > options_.deadline) run_.cut_short(why_cut_short());
    if (!check_life()) return seen;
    // Only what shows twice counts.
    if (const auto breach = breach_of(trial, seen)) {
      if (breach_of(trial, play(trial))) report(trial, trial.rule, *breach, seen);
    } else if (was_a_test(trial, seen)) {
      ++run_.evidence[{trial.rule}].tests;
    }
    if (!seen.opened() || !seen.failure.empty()) return seen;
    if (trial.demand == fail_connection && seen.ending && seen.ending != trial.code)
      other_endings_[fmt::format("{} where {} is usual", describe_endings({*seen.ending}), trial.code)].push_back(
          trial.name);
    if (trial.demand == reject_nonsense && !seen.ending) run_.notes.emplace_back("bad JSON leaves the connection open");
    if (trial.demand == cut_off_flood)
      run_.notes.push_back(fmt::format(
          "{} {}", trial.name, seen.ending ? "ended in " + describe_endings({*seen.ending}) : "met no flood limit"));
    return seen;
  }

  // Any response is a sign of life: a server may well turn us away after all this.
  bool lives() const {
    const auto responds = [&] {
      const Attempt seen = play({.hangs_up = true});
      return seen.status && !is_gateway_error(*seen.status);
    };
    if (responds()) return true;
    std::this_thread::sleep_for(std::chrono::milliseconds(500));
    return responds();
  }

  bool check_life() {
    if (lives()) return ++run_.evidence[{"server.alive"}].tests, true;
    if (stopping()) return false;
    const std::vector<Played> suspects(recent_.rbegin(), recent_.rend());
    dead_ = target_.own == nullptr || ++deaths_ == max_deaths;
    if (target_.own != nullptr) restart();
    const Played* culprit = target_.own == nullptr ? nullptr : single_out(suspects);
    const Played blamed = culprit != nullptr ? *culprit : suspects.empty() ? Played{plain_} : suspects.front();
    report(blamed.trial, "server.alive", {"the server goes on serving", "it stopped serving after this"}, blamed.seen);
    Finding& death = run_.findings.back();
    death.server_output = last_output_;
    death.site = crash_site(last_output_);
    death.reproducible = culprit != nullptr || replaying_;
    return false;
  }

  void restart() {
    last_output_ = target_.own->last_output();
    target_.own->restart();
    target_.address = target_.own->address();
    recent_.clear();
  }

  bool kills(std::span<const Played> trials) {
    for (const Played& each : trials) play(each.trial);
    if (lives()) wait_for_late_effects();
    return !lives() && (restart(), true);
  }

  // The latest, and failing that the others by halves. Null unless one kills a fresh server by itself.
  const Played* single_out(std::span<const Played> suspects) {
    for (std::size_t count = 1; !suspects.empty() && !stopping(); count = (suspects.size() + 1) / 2) {
      const bool among_them = kills(suspects.first(count));
      if (among_them && count == 1) return suspects.data();
      suspects = among_them ? suspects.first(count) : suspects.subspan(count);
    }
    return nullptr;
  }

  // Doubles, and then bisects.
  void search_for_a_size_limit() {
    const auto passes = [&](std::size_t bytes, bool whole) {
      const Attempt seen = judge(size_trial(bytes, whole));
      return seen.opened() && !seen.ending;
    };
    std::size_t passed = 16;
    // A game that closes on any message it does not know can still be asked through a fragment.
    const bool whole = passes(passed, true);
    if (!answers_pings_ || !going() || (!whole && !passes(passed, false))) return;
    const int deaths = deaths_;
    std::size_t refused = 0;
    while (going() && deaths == deaths_ && (refused == 0 ? passed < largest_tried : refused - passed > 1)) {
      const std::size_t bytes = refused == 0 ? passed * 2 : (passed + refused) / 2;
      (passes(bytes, whole) ? passed : refused) = bytes;
    }
    if (!going() || deaths != deaths_) return;
    run_.notes.push_back(refused == 0 ? fmt::format("no size limit showed: {} bytes passed", passed)
                                      : fmt::format("the size limit is {} bytes", passed));
    if (refused != 0) run_.figures["size_limit_bytes"] = passed;
  }

  void report(const Trial& trial, Rule rule, Breach breach, const Attempt& seen) {
    if (!wanted(rule) && rule != "server.alive") return;
    run_.findings.push_back(
        {.rule = rule,
         .detail = trial.name,
         .sent = trial.shown.empty() ? trial.name : trial.shown,
         .expected = std::move(breach.expected),
         .seen = std::move(breach.seen),
         .transcript = seen.transcript,
         .scenario = {.title = trial.name, .steps = {{.action = Action::trial, .name = trial.name}}}});
  }

  RunResult conclude(bool whole) {
    for (const auto& [ending, names] : other_endings_)
      run_.notes.push_back(fmt::format("{}, for {}{}", ending, names.front(),
                                       names.size() > 1 ? fmt::format(" and {} more", names.size() - 1) : ""));
    RuleSet rules;
    std::map<Rule, std::string> doubts;
    for (const Rule rule : bare_rules) {
      if (wanted(rule)) rules.insert(rule);
      if (dead_ && whole) doubts[rule] = "the server died before every trial was made";
    }
    if (rules.empty()) run_.problem = "none of these rules can be judged without a --profile";
    if (!whole) {
      rules.insert("server.alive");
      std::erase_if(rules, [touched = rules_touched(run_)](Rule rule) { return !touched.contains(rule); });
    }
    pass_verdicts(run_, Profile(), rules, Mode::live, doubts, Verdict::inconclusive);
    return std::move(run_);
  }

  // Half of what we would take back from an echo server.
  static constexpr std::size_t largest_tried = std::size_t{2} << 20U;

  BareTarget target_;
  const ReviewOptions& options_;
  RunResult run_{.job = "review"};
  const Trial plain_{.name = "a valid handshake"};
  std::deque<Played> recent_;
  std::string last_output_;
  bool replaying_ = false;
  Time limit_ = from_ms(3000);
  bool answers_pings_ = false;
  bool dead_ = false;
  int deaths_ = 0;
  std::map<std::string, std::vector<std::string>> other_endings_;
};

}  // namespace

RunResult bare_review(const BareTarget& target, const ReviewOptions& options, const std::string& only) {
  return BareReview(target, options).run(only);
}

}  // namespace foulplay

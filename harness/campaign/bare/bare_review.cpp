#include "harness/campaign/bare/bare_review.hpp"

#include <fmt/format.h>

#include <deque>
#include <thread>

#include "harness/campaign/bare/attempt.hpp"
#include "harness/campaign/bare/stalls.hpp"
#include "harness/campaign/crash_site.hpp"
#include "harness/campaign/death_inquiry.hpp"
#include "harness/campaign/verdicts.hpp"
#include "harness/model/files.hpp"
#include "harness/model/stop.hpp"
#include "harness/model/strain.hpp"
#include "harness/oracle/breach.hpp"
#include "harness/transport/live.hpp"
#include "harness/trial/catalogue.hpp"

namespace foulplay {
namespace {

using enum Trial::Demand;

constexpr std::array<Rule, 7> bare_rules{"server.stall", "close.framing", "close.malformed", "server.alive",
                                         "ws.handshake", "ws.close",      "ws.ping"};
constexpr int max_deaths = 20;

class BareReview {
 public:
  BareReview(BareTarget target, const ReviewOptions& options) : target_(std::move(target)), options_(options) {}

  RunResult run(const Step* only) {
    replaying_ = only != nullptr;
    if (!stopping() && begin()) {
      only != nullptr ? replay(*only) : try_everything();
      // A death may take a moment.
      if (going()) wait_for_late_effects();
      if (going()) check_life();
    }
    return conclude(only == nullptr);
  }

 private:
  struct Played {
    Trial trial;
    BareAttempt seen;
    Time at = 0;
  };

  bool wanted(Rule rule) const { return options_.rules.contains(rule); }
  bool going() const { return !dead_ && run_.problem.empty() && !stopping(); }
  static void wait_for_late_effects() { std::this_thread::sleep_for(std::chrono::microseconds(usual_lateness)); }
  BareAttempt play(const Trial& trial, std::optional<Time> timed_for = {}) const {
    return attempt(target_.address, target_.headers, trial, limit_, timed_for);
  }

  Trial trial_of(const Step& step) const {
    if (step.name == plain_.name) return plain_;
    auto trial = trial_named(step.name, Profile());
    if (!trial) throw UsageError("there is no trial called \"" + step.name + '"');
    return std::move(*trial);
  }

  void replay(const Step& step) {
    step.size > 0 ? static_cast<void>(prove_stall(step)) : static_cast<void>(judge(trial_of(step)));
  }

  void try_everything() {
    const std::vector<Trial>& trials = fixed_trials();
    for (std::size_t done = 0; done < trials.size() && going(); ++done) {
      if (options_.progress) options_.progress("trying", done, trials.size());
      // Two deaths are enough of one family.
      if ((wanted(trials[done].rule) || wanted("server.alive")) && deadly_families_.count(trials[done].family) < 2)
        judge(trials[done]);
    }
    if (going() && (wanted("server.alive") || wanted("close.size"))) search_for_a_size_limit();
    if (wanted("server.stall"))
      sift_strain_trials([this](const Step& step) { return time(step); },
                         [this](const Step& step) { return prove_stall(step); });
  }

  std::optional<Time> time(const Step& step, Time at_least = 0) {
    const int deaths = deaths_;
    if (!going()) return std::nullopt;
    const Time lag = judge(trial_of(step), at_least).lag;
    ++run_.evidence[{"server.stall"}].tests;
    return going() && deaths == deaths_ ? std::optional(lag) : std::nullopt;
  }

  bool prove_stall(const Step& step) {
    // An input that goes unanswered is watched for long, and its controls must have as much time to meet a pause.
    const auto time_alike = [&, whole = at_size(step, step.size), window = Time{0}](const Step& sized) mutable {
      const Time began = live_time();
      const auto waited = time(sized, sized == whole ? 0 : window);
      if (waited && sized == whole) window = live_time() - began - *waited;
      return waited;
    };
    const auto shows = [&] {
      const auto lag = lag_of(step, time_alike);
      return lag ? breach_of(*lag) : std::nullopt;
    };
    const auto breach = replaying_ || shows() ? shows() : std::nullopt;
    if (!breach) return false;
    report(trial_of(at_size(step, step.size)), "server.stall", *breach, {});
    run_.findings.back().detail = place_of_strain(step);
    run_.findings.back().scenario.steps = {step};
    return true;
  }

  bool begin() {
    const BareAttempt first = play(plain_);
    if (first.wrong_accept)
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
    if (const auto breach = first.opened() ? breach_of(plain_, first) : std::nullopt)
      report(plain_, plain_.rule, *breach, first);
    // With no pongs to go by, every trial waits its limit out.
    answers_pings_ = first.barriers_passed > 0;
    if (!answers_pings_) limit_ = from_ms(500);
    return run_.problem.empty();
  }

  BareAttempt judge(const Trial& trial, std::optional<Time> timed_for = {}) {
    BareAttempt seen = play(trial, timed_for);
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
    if (!seen.played || !seen.failure.empty()) return seen;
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
      const Attempt seen = play({.parting = Trial::Parting::drop});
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
    deadly_families_.insert(blamed.trial.family);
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
    if (refused == 0) return;
    run_.figures["size_limit_bytes"] = passed;
    // Just over the limit, a server that takes no such message would close for that.
    if (whole) judge(inflating_trial(4 * refused));
  }

  void report(const Trial& trial, Rule rule, Breach breach, const BareAttempt& seen) {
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
    // With no profile, the only size limit to be kept is the one that showed.
    Profile shown;
    if (wanted("close.size") && rules_touched(run_).contains("close.size")) {
      rules.insert("close.size");
      shown.promises.size_bytes = 1;
    }
    if (rules.empty()) run_.problem = "none of these rules can be judged without a --profile";
    if (!whole) {
      rules.insert("server.alive");
      std::erase_if(rules, [touched = rules_touched(run_)](Rule rule) { return !touched.contains(rule); });
    }
    pass_verdicts(run_, shown, rules, Mode::live, doubts, Verdict::inconclusive);
    return std::move(run_);
  }

  // Half of what we would take back from an echo server.
  static constexpr std::size_t largest_tried = std::size_t{2} << 20U;

  BareTarget target_;
  const ReviewOptions& options_;
  RunResult run_{.job = "review"};
  const Trial plain_{"a valid handshake", accept_handshake, "ws.handshake"};
  std::multiset<std::string> deadly_families_;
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

RunResult bare_review(const BareTarget& target, const ReviewOptions& options, const Step* only) {
  return BareReview(target, options).run(only);
}

}  // namespace foulplay

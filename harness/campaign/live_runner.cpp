#include "harness/campaign/live_runner.hpp"

#include <deque>
#include <numeric>
#include <thread>

#include "harness/generate/script.hpp"
#include "harness/model/files.hpp"
#include "harness/model/stop.hpp"
#include "harness/transport/live.hpp"

namespace foulplay {
namespace {

void mark_cut_short(PlayResult& result) {
  result.cut_short = true;
  result.lost_server = result.deserted = false;
  result.broke_off = why_cut_short();
}

// A play that ends wherever it is once the time is up or the run is stopping.
class LivePlay final : public Actor {
 public:
  LivePlay(std::unique_ptr<JudgedPlay> judged, Time cut_at, std::function<void()> on_seated)
      : judged_(std::move(judged)), cut_at_(cut_at), on_seated_(std::move(on_seated)) {}

  void poll() override {
    cut_ = stopping() || live_time() >= cut_at_;
    if (!cut_) judged_->poll();
    if (on_seated_ && judged_->play.seated()) std::exchange(on_seated_, nullptr)();
  }
  Time deadline() const override { return std::min({judged_->deadline(), cut_at_, live_time() + from_ms(100)}); }
  bool done() const override { return cut_ || judged_->done(); }

  PlayResult finish() {
    PlayResult result = judged_->finish();
    if (cut_ || stopping()) mark_cut_short(result);
    return result;
  }

 private:
  std::unique_ptr<JudgedPlay> judged_;
  Time cut_at_;
  std::function<void()> on_seated_;
  bool cut_ = false;
};

}  // namespace

// One batch.
class LiveRunner::Flight {
 public:
  Flight(LiveRunner& runner, Lanes& lanes, const Profile& profile, std::span<const Scenario> scenarios,
         const Batch& batch)
      : runner_(runner),
        lanes_(lanes),
        profile_(profile),
        scenarios_(scenarios),
        batch_(batch),
        cut_at_(std::min(batch.deadline, runner.options_.deadline)),
        results_(scenarios.size()),
        waiting_(scenarios.size()) {
    std::iota(waiting_.begin(), waiting_.end(), 0);
    std::ranges::sort(waiting_, {}, [this](std::size_t index) { return std::pair(goes_alone(index), index); });
  }

  std::vector<PlayResult> run() {
    fill_lanes();
    driver_.run();
    for (const std::size_t index : waiting_) {
      if (is_over()) mark_cut_short(results_[index]);
      if (!admission_.given_up.empty()) results_[index] = {{.broke_off = admission_.given_up}, true};
    }
    // Some servers say that they are full by dropping the connection.
    if (!lost_server_ && runner_.dropped_among_ > 0) lanes_.crowded(std::exchange(runner_.dropped_among_, 0));
    return std::move(results_);
  }

 private:
  bool is_over() const { return stopping() || live_time() >= cut_at_; }
  bool side_by_side() const { return !profile_.matches_meet() || batch_.setting == Batch::Setting::together; }
  bool goes_alone(std::size_t index) const {
    return std::ranges::any_of(scenarios_[index].steps, wants_the_server_alone);
  }
  int running() const { return static_cast<int>(running_.size()); }

  void heed_refusals() {
    if (std::exchange(request_closings_, admission_.requests.closings()) != request_closings_) lanes_.throttled();
    if (std::exchange(connection_closings_, admission_.connections.closings()) != connection_closings_)
      lanes_.crowded(running());
  }

  void fill_lanes() {
    heed_refusals();
    for (; !waiting_.empty() && !lost_server_ && !is_over() && admission_.given_up.empty() &&
           lanes_.has_room(running(), joining_) &&
           ((side_by_side() && !one_is_alone_ && !goes_alone(waiting_.front())) || running() == 0);
         waiting_.pop_front())
      launch(waiting_.front());
  }

  void launch(std::size_t index) {
    const int serial = ++launches_;
    running_.insert(serial);
    one_is_alone_ = goes_alone(index);
    ++joining_;
    // The oldest never gives way, so that one match at least gets on.
    Company company{&admission_, runner_.own_ == nullptr || runner_.has_died_ ? &turnstile_ : nullptr,
                    [this, serial] { return heed_refusals(), serial != *running_.begin(); }};
    if (const OwnServer* server = runner_.own_; server != nullptr && !profile_.promises.error_output.empty()) {
      std::uintmax_t read = 0;
      server->output_since(read);
      company.new_output = [server, read]() mutable { return server->output_since(read); };
    }
    const auto on_seated = [this, began = live_time()] {
      --joining_;
      lanes_.seated(live_time() - began);
      fill_lanes();
    };
    driver_.add(
        [&](Network& network) {
          auto judged = std::make_unique<JudgedPlay>(profile_, scenarios_[index], network, runner_.options_, company);
          judged->referee.overhear = batch_.overhear;
          return std::make_unique<LivePlay>(std::move(judged), cut_at_, on_seated);
        },
        [this, index, serial](Actor& actor) { land(index, serial, static_cast<LivePlay&>(actor).finish()); });
  }

  void land(std::size_t index, int serial, PlayResult result) {
    heed_refusals();
    if (result.seated_at == never) --joining_;
    if (result.seated_at == never && result.lost_server && !lost_server_) runner_.dropped_among_ = running();
    running_.erase(serial);
    lost_server_ |= result.lost_server;
    result.shut_out += results_[index].shut_out;
    result.secrets.insert(result.secrets.end(), results_[index].secrets.begin(), results_[index].secrets.end());
    if (result.turned_away) {
      results_[index] = {{.shut_out = result.shut_out, .secrets = std::move(result.secrets)}};
      waiting_.push_front(index);
    } else {
      results_[index] = std::move(result);
      if (batch_.progress) batch_.progress(results_[index]);
    }
    fill_lanes();
  }

  LiveRunner& runner_;
  Lanes& lanes_;
  Admission& admission_ = runner_.admission_;
  const Profile& profile_;
  std::span<const Scenario> scenarios_;
  const Batch& batch_;
  Time cut_at_;
  std::vector<PlayResult> results_;
  std::deque<std::size_t> waiting_;
  std::set<int> running_;  // Serial numbers.
  int launches_ = 0;
  int joining_ = 0;
  int request_closings_ = admission_.requests.closings();
  int connection_closings_ = admission_.connections.closings();
  bool lost_server_ = false;
  bool one_is_alone_ = false;
  Turnstile turnstile_;
  LiveDriver driver_{runner_.address_};
};

// A server may listen before it is ready. If one that has just started falls silent but still listens, it gets a second
// try, and more for as long as it is hard at work.
std::vector<PlayResult> LiveRunner::fly(const Profile& profile, std::span<const Scenario> scenarios,
                                        const Batch& batch) {
  constexpr double hard_at_work = 0.05;  // Of a core, which it may have to share.
  const auto fell_silent = [](const std::vector<PlayResult>& results) {
    return std::ranges::any_of(results, &PlayResult::lost_server);
  };
  const Time loaded_by = std::min({live_time() + from_ms(60'000), batch.deadline, options_.deadline});
  std::vector<PlayResult> first = Flight(*this, *lanes_, profile, scenarios, batch).run();
  if (scenarios.empty() || !std::exchange(just_started_, false) || !fell_silent(first)) return first;
  for (bool is_owed = true; accepts(address_) && live_time() < loaded_by;) {
    const double cpu_seconds = own_->resource_use().cpu_seconds;
    std::this_thread::sleep_for(std::chrono::seconds(1));
    const bool is_busy = own_->resource_use().cpu_seconds - cpu_seconds > hard_at_work;
    if (stopping() || !accepts(address_) || (!is_busy && !is_owed)) break;
    is_owed = is_busy;
    dropped_among_ = 0;
    if (auto again = Flight(*this, *lanes_, profile, scenarios, batch).run(); !fell_silent(again)) return again;
  }
  return first;
}

std::vector<PlayResult> LiveRunner::play(const Profile& profile, std::span<const Scenario> scenarios,
                                         const Batch& batch) {
  if (!lanes_) lanes_.emplace(profile);
  if (!profile.shared_world || own_ == nullptr) return fly(profile, scenarios, batch);
  return play_in_own_world(profile, scenarios, batch);
}

std::vector<PlayResult> LiveRunner::play_in_own_world(const Profile& profile, std::span<const Scenario> scenarios,
                                                      const Batch& batch) {
  const bool afresh = batch.setting == Batch::Setting::afresh;
  std::vector<PlayResult> results = afresh ? std::vector<PlayResult>(scenarios.size()) : fly(profile, scenarios, batch);
  // A server that has died is left so, for the inquiry.
  const auto may_have_died = [](const PlayResult& result) { return result.lost_server || result.deserted; };
  if (std::ranges::any_of(results, may_have_died) && !accepts(address_)) return results;
  const auto play_one = [&](std::size_t index, bool restart) {
    const bool late = stopping() || live_time() >= std::min(batch.deadline, options_.deadline);
    if (restart && !late && accepts(address_)) respawn();
    std::vector<std::string> secrets = std::move(results[index].secrets);
    results[index] = fly(profile, scenarios.subspan(index, 1), batch).front();
    std::ranges::move(secrets, std::back_inserter(results[index].secrets));
  };
  for (std::size_t index = 0; index < scenarios.size(); ++index) {
    // Earlier ones may have used up what this one needs, unless a fresh world lacks it too.
    const auto went_without = [&] {
      return results[index].wanted_entities && results[index].findings.empty() && !may_have_died(results[index]) &&
             !wanting_anyway_.contains(scenarios[index].title);
    };
    if (!afresh && !went_without()) continue;
    play_one(index, afresh);
    if (!afresh && went_without()) play_one(index, true);
    if (results[index].wanted_entities) wanting_anyway_.insert(scenarios[index].title);
    if (may_have_died(results[index])) break;
  }
  return results;
}

bool LiveRunner::restart() {
  has_died_ = true;
  dropped_among_ = 0;
  if (own_ == nullptr) {
    // A supervisor may bring it back.
    for (const Time until = live_time() + from_ms(3000); live_time() < until && !stopping();
         std::this_thread::sleep_for(std::chrono::milliseconds(100))) {
      if (accepts(address_)) return true;
    }
    return false;
  }
  return respawn();
}

bool LiveRunner::respawn() {
  try {
    own_->restart();
  } catch (const UsageError&) {
    // What has been found so far is worth more than this error.
    return false;
  }
  address_ = own_->address();
  just_started_ = true;
  return true;
}

}  // namespace foulplay

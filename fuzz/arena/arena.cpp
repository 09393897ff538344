#include "fuzz/arena/arena.hpp"

#include <fmt/core.h>
#include <unistd.h>

#include "harness/campaign/confirm.hpp"
#include "harness/campaign/verdicts.hpp"
#include "harness/model/files.hpp"
#include "harness/profile/scenario_file.hpp"

namespace foulplay {
namespace {

constexpr int shrinking_passes = 24;
constexpr std::ptrdiff_t most_shrunk_per_rule = 3;

std::optional<std::filesystem::path> path_from(const char* variable) {
  const char* value = std::getenv(variable);
  return value == nullptr ? std::nullopt : std::optional<std::filesystem::path>(value);
}

}  // namespace

Arena& Arena::instance() {
  static Arena* const arena = [] {
    try {
      return new Arena();
    } catch (const UsageError& error) {
      fmt::print(stderr, "{}{}\n", usage_error_mark, error.what());
      std::_Exit(static_cast<int>(ExitCode::bad_usage));
    }
  }();
  return *arena;
}

Arena::Arena() : subject_(fuzz_subject()), folder_(path_from("FOULPLAY_JOURNALS")) {
  if (folder_) std::atexit([] { instance().save_journal(); });
}

std::optional<std::filesystem::path> Arena::seed_folder() { return path_from("FOULPLAY_SEEDS"); }

std::string Arena::first_message(const Scenario& scenario) const {
  std::string payload;
  runner_.play_one(profile(), scenario, [&](const Order& order) {
    if (payload.empty() && !order.message->chore) payload = order.message->payload;
  });
  return payload;
}

void Arena::count(const Order& order) {
  if (order.message->chore || order.kind == Order::Kind::ping || order.kind == Order::Kind::ping_frame) return;
  ++journal_.commands;
  const bool judged_by_game =
      obeyed(order) || (order.outcome == Outcome::refused && !profile().promises.capped_reasons.contains(order.reason));
  journal_.reached_world += judged_by_game ? 1 : 0;
}

void Arena::count_an_input() {
  ++journal_.executions;
  if (folder_ && std::chrono::steady_clock::now() - saved_at_ > std::chrono::milliseconds(500)) save_journal();
}

void Arena::play(const Scenario& scenario) {
  const PlayResult result = runner_.play_one(profile(), scenario, [this](const Order& order) { count(order); });
  count_features(result.features);
  sightings_.add();
  take(scenario, result);
}

void Arena::take(const Scenario& scenario, const PlayResult& result) {
  for (const auto& [cell, evidence] : result.evidence) journal_.run.evidence[cell].add(evidence);
  journal_.obeyed.insert(result.succeeded.begin(), result.succeeded.end());
  for (const auto& [command, reason] : result.refused) ++journal_.refused_in[command];
  for (const Finding& finding : result.findings) {
    if (wants(finding)) record(scenario, finding, result);
  }
}

// Weighing a tentative one takes control runs, which only a live run has.
bool Arena::wants(const Finding& finding) const {
  return !finding.tentative && !signatures_.contains(finding.signature()) &&
         std::ranges::count(journal_.run.findings, finding.rule, &Finding::rule) < most_shrunk_per_rule;
}

void Arena::record(const Scenario& scenario, Finding finding, const PlayResult& result) {
  signatures_.insert(finding.signature());
  finding.scenario = scenario;
  RunResult shrunk{.findings = {finding}};
  InProcessRunner transcribing(make_core_, {});
  if (!confirm_and_shrink(shrunk.findings, profile(), transcribing, replaying() ? 0 : shrinking_passes).empty())
    shrunk.findings = {finding};
  shrunk.redact(result.secrets);
  const Finding& kept = journal_.run.findings.emplace_back(std::move(shrunk.findings.front()));
  if (folder_) return save_journal();
  fmt::print(stderr, "{} is violated. Expected: {}. Seen: {}\n{}", kept.rule, kept.expected, kept.seen,
             write_scenario({kept.scenario}));
  std::abort();
}

void Arena::save_journal() {
  write_file(*folder_ / fmt::format("{}.json", getpid()), write_journal(journal_));
  saved_at_ = std::chrono::steady_clock::now();
}

}  // namespace foulplay

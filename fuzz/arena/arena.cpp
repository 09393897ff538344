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

Arena::Arena()
    : subject_(fuzz_subject()),
      runner_(without_the_pool(subject_.make_core),
              {.transcript_lines = replaying() ? MatchOptions().transcript_lines : 0}),
      folder_(path_from("FOULPLAY_JOURNALS")) {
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

std::set<std::uint32_t> Arena::play(const Scenario& scenario) {
  const PooledMemory pooled;
  PlayResult result = runner_.play_one(profile(), scenario, [&](const Order& order) {
    if (order.message->chore || order.kind == Order::Kind::ping || order.kind == Order::Kind::ping_frame) return;
    ++journal_.commands;
    const bool judged_by_game = obeyed(order) || (order.outcome == Outcome::refused &&
                                                  !profile().promises.capped_reasons.contains(order.reason));
    journal_.reached_world += judged_by_game ? 1 : 0;
  });
  ++journal_.executions;
  for (const auto& [cell, evidence] : result.evidence) journal_.run.evidence[cell].tests += evidence.tests;
  for (const Finding& finding : result.findings) record(scenario, finding, result);
  if (folder_ && std::chrono::steady_clock::now() - saved_at_ > std::chrono::milliseconds(500)) save_journal();
  return std::move(result.features);
}

void Arena::record(const Scenario& scenario, Finding finding, const PlayResult& result) {
  // Weighing it takes control runs, which only a live run has.
  if (finding.tentative) return;
  if (std::ranges::count(journal_.run.findings, finding.rule, &Finding::rule) >= most_shrunk_per_rule) return;
  if (!signatures_.insert(finding.signature()).second) return;
  finding.scenario = scenario;
  RunResult shrunk{.findings = {finding}};
  InProcessRunner transcribing(without_the_pool(subject_.make_core), {});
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

#include "harness/cli/job.hpp"

#include <fmt/core.h>

#include <boost/algorithm/string/split.hpp>
#include <boost/algorithm/string/trim.hpp>

#include "harness/adapter/adapter.hpp"
#include "harness/campaign/causes.hpp"
#include "harness/campaign/guesses.hpp"
#include "harness/exhibit/exhibits.hpp"
#include "harness/model/examples.hpp"
#include "harness/model/files.hpp"
#include "harness/model/printable.hpp"
#include "harness/profile/duration.hpp"
#include "harness/profile/load.hpp"
#include "harness/protobuf/schema.hpp"
#include "harness/transport/host_guard.hpp"
#include "harness/transport/live.hpp"
#include "harness/transport/tls.hpp"
#include "reports/report.hpp"
#include "reports/wording.hpp"

namespace foulplay {
namespace {

// Whatever in a header's value or a query is long enough to be a token.
void add_secrets_in(const std::string& text, std::vector<std::string>& secrets) {
  constexpr std::size_t shortest = 7;
  std::vector<std::string> words;
  boost::split(words, text,
               [](char letter) { return std::string_view(" ;,&=").find(letter) != std::string_view::npos; });
  for (const std::string& word : words) {
    if (word.size() >= shortest && word != "transport" && word != "websocket")
      secrets.insert(secrets.end(), {word, percent_decoded(word)});
  }
}

// What was seen through an adapter that then failed may have been its doing.
void discredit(RunResult& run, const std::string& why) {
  run.problem = why;
  run.partial = true;
  if (!run.findings.empty())
    run.notes.push_back(fmt::format("{} findings were set aside, as the adapter failed", run.findings.size()));
  run.findings.clear();
  run.leads.clear();
  for (RuleResult& rule : run.rules) {
    if (rule.verdict != Verdict::not_applicable)
      std::tie(rule.verdict, rule.reason) = std::pair(Verdict::inconclusive, "the adapter failed");
  }
}

}  // namespace

Address address_from(const JobFlags& flags, bool bare) {
  Address address;
  try {
    if (!flags.url.empty()) address = parse_address(flags.url);
  } catch (const UsageError& error) {
    throw UsageError(std::string("--url: ") + error.what());
  }
  if (!bare && address.target.find('?') != std::string::npos)
    throw UsageError("--url: with a profile, give the server's base; a query belongs in the profile");
  address.ca_file = flags.ca_file;
  address.seed = flags.seed;
  address.allowed_hosts = flags.allowed_hosts;
  if (!flags.url.empty()) guard_host(address);
  if (!flags.ca_file.empty()) make_tls_context(flags.ca_file);
  return address;
}

std::pair<std::string, std::string> header_from(const std::string& flag) {
  const std::size_t colon = flag.find(':');
  if (colon == 0 || colon == std::string::npos || flag.find(' ') < colon ||
      flag.find_first_of("\r\n") != std::string::npos)
    throw UsageError("--header: expected 'Name: value' on one line");
  return {flag.substr(0, colon), boost::trim_copy(flag.substr(colon + 1))};
}

Job::Job(const JobFlags& flags, bool bare)
    : flags_(flags),
      profile_(bare                    ? Profile{.name = std::string(bare_profile_name)}
               : flags.profile.empty() ? reference_profile()
                                       : load_profile(flags.profile)),
      address_(address_from(flags, bare)),
      baseline_(flags.baseline.empty() ? std::nullopt : std::optional(read_report(flags.baseline))),
      output_(flags.out) {
  stop_gracefully();
  read_headers();
  if (const std::size_t query = address_.target.find('?'); query != std::string::npos)
    add_secrets_in(address_.target.substr(query + 1), secrets_);
  for (const GivenSecret& secret : profile_.given_secrets) {
    if (!secret.variable.empty()) secrets_.push_back(*secret.values.front());
  }
  load_proto_files(profile_);
  start_adapter(profile_);
}

// They go with every request of the profile's that does not set them itself.
void Job::read_headers() {
  for (const std::string& header : flags_.headers) {
    const auto& [name, value] = headers_.emplace_back(header_from(header));
    if (find_header({{"Origin", ""}, {"Host", ""}, {"User-Agent", ""}}, name) == nullptr)
      add_secrets_in(value, secrets_);
    const auto add_to = [&](JoinStep& step) {
      if (std::ranges::count(step.headers, name, &decltype(step.headers)::value_type::first) == 0)
        step.headers.emplace_back(name, Template(value));
    };
    std::ranges::for_each(profile_.match_steps, add_to);
    std::ranges::for_each(profile_.join_steps, add_to);
    if (profile_.fetch) add_to(*profile_.fetch);
  }
  profile_.constant_secrets = secrets_;
}

Address Job::address() {
  if (!server_ && !flags_.spawn.empty()) {
    std::vector<std::string> command{"env", "sh", "-c", flags_.spawn};
    command.insert(command.begin() + 1, spawn_environment.begin(), spawn_environment.end());
    server_ = std::make_unique<OwnServer>(std::move(command), address_, accepts);
  }
  if (!server_ && flags_.url.empty()) {
    if (profile_.name != "reference" && profile_.name != "reference-binary")
      throw UsageError("--profile needs --url or --spawn, for the server that it describes");
    std::vector<std::string> command{sibling_program("foulplay-target"), "--port", "0"};
    if (!flags_.flaw.empty()) command.push_back("--flaw=" + flags_.flaw);
    server_ = std::make_unique<OwnServer>(std::move(command), address_, accepts);
  }
  return server_ ? server_->address() : address_;
}

void Job::show_progress(std::string_view stage, std::size_t done, std::size_t total) {
  show_status(fmt::format("{}: {} of {}", stage, done, total),
              fmt::format("{} {}", stage, done * 4 / std::max<std::size_t>(total, 1)));
}

std::string Job::replay_flags() const {
  std::string text;
  const auto add = [&](std::string_view flag, const std::string& value) {
    if (!value.empty()) text += fmt::format(" {} {}", flag, shell_word(without_secrets(value, secrets_)));
  };
  add("--profile", flags_.profile);
  add("--url", flags_.url);
  add("--spawn", flags_.spawn);
  add("--flaw", flags_.flaw);
  add("--ca-file", flags_.ca_file);
  for (const std::string& host : flags_.allowed_hosts) add("--allow-host", host);
  for (const auto& [name, value] : headers_)
    add("--header", fmt::format("{}: {}", name, name == "Origin" ? value : "[secret]"));
  return text;
}

void Job::label(RunResult& run) const {
  run.profile = profile_.name;
  run.profile_file = profile_.file;
  for (const Command& command : profile_.commands) run.command_lines[command.name] = command.line;
  run.seed = flags_.seed;
}

void Job::save_interim(RunResult run, bool with_report) {
  label(run);
  run.cut_short("it was killed, or has yet to end");
  set_guesses_aside(profile_, run);
  run.redact(secrets_);
  if (baseline_) apply_baseline(*baseline_, run);
  output_.save_findings(run, profile_.name);
  if (with_report) output_.save_interim(run);
}

ExitCode Job::finish(RunResult run, std::string_view more_replay_flags) {
  run.server = !flags_.url.empty() ? address_.url() : flags_.spawn.empty() ? "foulplay-target" : address().url();
  set_guesses_aside(profile_, run);
  run.redact(secrets_);
  group_by_cause(run);
  if (exhibits_until) add_exhibits(run, profile_, address(), own_server(), *exhibits_until);
  server_.reset();
  label(run);
  run.replay_flags = replay_flags() + std::string(more_replay_flags);
  run.seconds = std::chrono::duration<double>(std::chrono::steady_clock::now() - started_).count();
  // Whatever else went wrong may follow from this.
  if (stopping() && !run.partial) {
    if (!run.problem.empty() && run.problem.find(describe(stop_asked)) == std::string::npos)
      run.notes.push_back(run.problem);
    run.problem = describe(stop_asked);
    run.partial = true;
  }
  if (const auto failure = profile_.dialect.adapter ? profile_.dialect.adapter->failure() : std::nullopt) {
    std::fputs(printable_lines(without_secrets(failure->output, secrets_)).c_str(), stderr);
    discredit(run, failure->cause + ", which is no fault of the server's");
  }
  run.redact(secrets_);
  if (baseline_) apply_baseline(*baseline_, run);
  try {
    output_.save_findings(run, profile_.name);
  } catch (const UsageError&) {
    // The findings are not lost with the disk.
    std::fputs(terminal_report(run).c_str(), stdout);
    throw;
  }
  return output_.publish(run);
}

std::int64_t duration_flag_ms(std::string_view flag, const std::string& text) {
  const auto ms = parse_duration_ms(text);
  if (!ms) throw UsageError(fmt::format("{}: expected a duration such as 30s or 10m, not \"{}\"", flag, text));
  return *ms;
}

}  // namespace foulplay

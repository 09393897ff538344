#include "harness/adapter/program.hpp"

#include <fmt/core.h>

#include <boost/json/parse.hpp>
#include <boost/json/serialize.hpp>

#include "harness/adapter/adapter.hpp"
#include "harness/adapter/link.hpp"
#include "harness/model/files.hpp"
#include "harness/model/hex.hpp"
#include "harness/model/printable.hpp"
#include "harness/model/result.hpp"
#include "harness/model/stop.hpp"

namespace foulplay {
namespace {

// A server can make a sound adapter write JSON that our parser declines: too deep, or with half a surrogate pair.
bool is_json_beyond_us(std::string_view line) {
  json::error_code error;
  json::parse(line, error, {}, {.max_depth = 256});
  return line.starts_with('{') && line.ends_with('}') &&
         (!error || error == json::error::too_deep || error == json::error::exponent_overflow ||
          line.find("\\ud") != std::string_view::npos || line.find("\\uD") != std::string_view::npos);
}

bool lists(simdjson::dom::element hello, std::string_view key, std::string_view name) {
  const json::value answer = to_json(hello);
  const json::value* list = find_at(answer, child_pointer("", key));
  return list != nullptr && list->is_array() && std::ranges::count(list->get_array(), json::value(name)) > 0;
}

}  // namespace

AdapterProgram::AdapterProgram(const Profile& profile)
    : command_(profile.dialect.adapter_command.value_or(AdapterCommand())),
      folder_(std::filesystem::absolute(profile.file).parent_path()),
      secret_names_(profile.secrets) {
  std::string& program = command_.words.front();
  if (program.find('/') == std::string::npos && std::filesystem::exists(sibling_program(program)))
    program = sibling_program(program);
  for (const char* file : {"package.json", "index.js", "colyseus.js"})
    write_file(modules_ / "foulplay-adapter" / file, node_package_text(file));
}

AdapterProgram::Process AdapterProgram::process(simdjson::dom::element* hello) {
  // Each ends with its thread, as the kernel would end it then anyway.
  thread_local std::pair<std::weak_ptr<AdapterProgram>, Process> own;
  if (own.first.lock().get() == this) return own.second;
  if (failed_) throw Untranslatable(std::string(describe(Stop::adapter_failed)));
  const char* inherited = std::getenv("NODE_PATH");
  const std::string path = (modules_ / "").string() + (inherited == nullptr ? "" : ':' + std::string(inherited));
  Process started;
  try {
    started = std::make_shared<Coprocess>(command_.words, folder_, std::vector{"NODE_PATH=" + path});
  } catch (const Coprocess::Broke& broke) {
    give_up(nullptr, broke.what());
  }
  const json::object greeting{{"op", "hello"}, {"version", protocol_version}, {"options", command_.options}};
  simdjson::dom::element answer;
  try {
    answer = request(*started, json::serialize(greeting), from_ms(30'000));
  } catch (const Untranslatable& error) {
    give_up(started.get(), "refused `hello`", error.what());
  }
  if (std::int64_t version = 0; answer["version"].get(version) != simdjson::SUCCESS || version != protocol_version)
    give_up(started.get(), fmt::format("does not speak version {} of the protocol", protocol_version),
            simdjson::minify(answer));
  if (hello != nullptr) *hello = answer;
  own = {weak_from_this(), started};
  return started;
}

simdjson::dom::element AdapterProgram::request(Coprocess& process, std::string line, Time extra_time) {
  if (failed_ || stopping()) throw Untranslatable(std::string(why_cut_short()));
  // What a server sends must not be able to push a sound adapter's answer over the limit.
  if (line.size() > Coprocess::longest_line / 2) throw Untranslatable("a message comes to over 8 MiB as JSON");
  std::string_view text;
  try {
    text = process.exchange(std::move(line), std::chrono::microseconds(command_.timeout + extra_time));
  } catch (const Coprocess::Broke& broke) {
    give_up(&process, broke.what());
  }
  if (text.size() > Coprocess::longest_line / 2) throw Untranslatable("the adapter's answer is over 8 MiB");
  simdjson::dom::element answer;
  const bool parsed = parse_json(text, answer);
  if (!parsed && is_json_beyond_us(text))
    throw Untranslatable("the adapter's answer nests too deep, or has a number or a string that cannot be read");
  if (!parsed || !answer.is_object()) give_up(&process, "wrote a line that is no JSON object", text);
  if (simdjson::dom::element error; answer["error"].get(error) == simdjson::SUCCESS && !error.is_null())
    throw Untranslatable("the adapter says: " + text_of(to_json(error)));
  return answer;
}

void AdapterProgram::give_up(Coprocess* process, const std::string& what, std::string_view answer) {
  constexpr std::size_t shown_bytes = 4096;
  const std::scoped_lock lock(mutex_);
  if (!stopping() && !failed_.exchange(true)) {
    const std::vector<std::string> secrets(secrets_.begin(), secrets_.end());
    failure_ = {"the adapter " + what, process == nullptr ? "" : without_secrets(process->errors(), secrets)};
    if (!answer.empty())
      failure_->output +=
          "(on its output) " + without_secrets(std::string(answer), secrets).substr(0, shown_bytes) + '\n';
    ask_to_stop(Stop::adapter_failed);
  }
  throw Untranslatable(std::string(why_cut_short()));
}

std::optional<Adapter::Failure> AdapterProgram::failure() const {
  const std::scoped_lock lock(mutex_);
  return failure_;
}

void AdapterProgram::note_secrets(const json::object& variables) {
  // Under churn there is no end to them, and an adapter's last words are about the latest.
  constexpr std::size_t most = 50'000;
  const std::scoped_lock lock(mutex_);
  for (const auto& [name, value] : variables) {
    if (secret_text(value).empty() || (!secret_names_.contains(name) && !name.starts_with(cookie_mark))) continue;
    if (secrets_.size() == most) secrets_.pop_front();
    secrets_.push_back(secret_text(value));
  }
}

std::unique_ptr<AdapterLink> AdapterProgram::open(const json::object& variables) {
  note_secrets(variables);
  return open_link(shared_from_this(), ++connections_, variables);
}

void start_adapter(Profile& profile) {
  if (!profile.dialect.adapter_command) return;
  const AdapterCommand& command = *profile.dialect.adapter_command;
  const auto program = std::make_shared<AdapterProgram>(profile);
  simdjson::dom::element hello;
  try {
    program->process(&hello);
  } catch (const Untranslatable& error) {
    const Adapter::Failure failure = program->failure().value_or(Adapter::Failure{error.what()});
    std::fputs(printable_lines(failure.output).c_str(), stderr);
    throw UsageError(command.place + ": " + failure.cause);
  }
  const auto has = [&](std::string_view hook) { return lists(hello, "hooks", hook); };
  Hooks& hooks = profile.dialect.hooks = {has("decode"), has("encode"), has("readback"), has("reduce")};
  hooks.binary = hello["binary"].is_bool() && hello["binary"].get_bool().value_unsafe();
  if (command.must_reduce && !hooks.reduce)
    throw UsageError(command.place + ": the adapter has no `reduce`, so [state] needs `when` or `on`");
  if (hooks.encode && profile.dialect.numbered)
    throw UsageError(command.place + ": the adapter has `encode`, so wire.prefix can hold no ${seq}");
  for (const Cited& function : command.named) {
    if (!lists(hello, "named", function.text))
      throw UsageError(fmt::format("{}: the adapter has no function called \"{}\"", function.place, function.text));
  }
  profile.dialect.adapter = program;
}

}  // namespace foulplay

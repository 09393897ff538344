#include <fmt/core.h>

#include <boost/json/parse.hpp>
#include <boost/json/serialize.hpp>

#include "target/identity/build.hpp"
#include "target/ingress/decoder.hpp"
#include "target/match/demand.hpp"
#include "target/match/simulation.hpp"

namespace target::match {
namespace {

namespace json = boost::json;

std::int64_t integer_at(const json::object& line, std::string_view key) {
  const json::value* value = line.if_contains(key);
  if (value == nullptr || !value->is_int64() || value->get_int64() < 0)
    throw std::invalid_argument(fmt::format("`{}` must be a whole number", key));
  return value->get_int64();
}

std::int64_t format_in(const json::object& header) {
  const std::int64_t format = integer_at(header, "format");
  demand(format >= 1 && format <= recording_format, "this release reads formats 1 and 2");
  return format;
}

// Empty for this very build, and for format 1, which names none.
std::string other_build_in(const json::object& header) {
  if (format_in(header) == 1) return "";
  const json::value* build = header.if_contains("build");
  demand(build != nullptr && build->is_string(), "`build` must be a string");
  const std::string_view name = build->get_string();
  // It goes to a terminal.
  demand(!name.empty() && name.size() <= 64 &&
             std::ranges::all_of(name, [](char each) { return each > ' ' && each <= '~'; }),
         "`build` must be 1 to 64 visible ASCII characters");
  return name == engine_build() ? "" : fmt::format("recorded by another build, {}; this is {}", name, engine_build());
}

MatchOptions options_in(const json::object& header) {
  demand(integer_at(header, "engine") == engine_version, "it was recorded with another version of the engine");
  demand(header.contains("options"), "`options` is missing");
  return parse_options(json::serialize(header.at("options")));
}

class Replayer {
 public:
  Replayer(const json::object& header, bool accepted_alone, const Onlooker& onlooker)
      : format_(format_in(header)),
        simulation_(options_in(header)),
        accepted_alone_(accepted_alone),
        onlooker_(onlooker) {
    show();
  }

  // Returns whether the replay is over.
  bool play(const json::object& line) {
    const std::int64_t tick = integer_at(line, format_ > 1 && line.contains("command") ? "applyTick" : "tick");
    demand(tick >= result.ticks && tick <= max_recording_ticks, "its tick is out of order, or past the limit");
    while (result.ticks < tick) {
      if (differs()) return true;
      simulation_.step();
      ++result.ticks;
      show();
    }
    if (const json::value* digest = line.if_contains("digest")) {
      demand(digest->is_string(), "`digest` must be a string");
      expected_ = std::strtoull(digest->get_string().c_str(), nullptr, 16);
      return differs();
    }
    if (differs() || line.contains("end")) return true;
    apply(line);
    return false;
  }

  ReplayResult result;

 private:
  void show() const {
    if (onlooker_) onlooker_(simulation_.world());
  }

  // Once a tick, before its commands.
  bool differs() {
    if (std::exchange(compared_, result.ticks) != result.ticks && digest_of(simulation_.world()) != expected_)
      result.first_difference = result.ticks;
    return result.first_difference.has_value();
  }

  void apply(const json::object& line) {
    if (line.contains("join")) {
      const std::int64_t seat = integer_at(line, "seat") - 1;
      demand(seat < simulation_.options().seats, "the match has no such seat");
      demand(seats_.emplace(integer_at(line, "join"), seat).second, "the connection has joined already");
      return simulation_.join(integer_at(line, "join"), static_cast<int>(seat));
    }
    const auto from = seats_.find(integer_at(line, line.contains("leave") ? "leave" : "from"));
    demand(from != seats_.end(), "the connection has not joined");
    if (line.contains("leave")) return simulation_.leave(seats_.extract(from).key());

    demand(line.contains("command") &&
               decoder_.decode(R"({"v":1,"type":"commands","cmds":[)" + json::serialize(line.at("command")) + "]}"),
           "`command` is malformed");
    const commands::Sequenced& command = decoder_.message().commands.front();
    const bool permitted =
        from->second != engine::nobody || commands::traits_table[command.command.index()].open_to_spectators;
    demand(permitted && commands::precheck(command.command) == commands::Refusal::none,
           "the command could not have passed ingress");
    const json::value* refused = line.if_contains("refused");
    if (!accepted_alone_ || refused == nullptr || *refused != true)
      simulation_.apply(from->first, from->second, command);
  }

  std::int64_t format_;
  Simulation simulation_;
  bool accepted_alone_;
  const Onlooker& onlooker_;
  ingress::Decoder decoder_;
  std::map<ConnectionId, int> seats_;
  std::uint64_t expected_ = 0;
  std::int64_t compared_ = 0;
};

}  // namespace

ReplayResult replay(std::string_view recording, bool accepted_commands_alone, const Onlooker& onlooker) {
  std::optional<Replayer> replayer;
  std::string other_build;
  int number = 0;
  try {
    while (!recording.empty()) {
      ++number;
      const std::string_view text = recording.substr(0, recording.find('\n'));
      recording.remove_prefix(std::min(text.size() + 1, recording.size()));
      if (text.find_first_not_of(" \t\r") == std::string_view::npos) continue;
      json::error_code error;
      const json::value line = json::parse(text.substr(text.starts_with("\xEF\xBB\xBF") ? 3 : 0), error);
      demand(line.is_object(), "expected a JSON object");
      if (!replayer) {
        other_build = other_build_in(line.get_object());
        replayer.emplace(line.get_object(), accepted_commands_alone, onlooker);
        replayer->result.other_build = other_build;
      } else if (replayer->play(line.get_object())) {
        return replayer->result;
      }
    }
    throw std::invalid_argument("the recording is cut short: it has no `end`");
  } catch (const std::invalid_argument& error) {
    throw std::invalid_argument(
        fmt::format("{}: {}{}", number, error.what(), other_build.empty() ? "" : " (" + other_build + ')'));
  }
}

}  // namespace target::match

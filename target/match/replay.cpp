#include <fmt/core.h>

#include <boost/json/monotonic_resource.hpp>
#include <boost/json/parser.hpp>
#include <boost/json/serialize.hpp>
#include <boost/json/serializer.hpp>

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
  Replayer(const json::object& header, bool also_without_refused, const Onlooker& onlooker)
      : format_(format_in(header)), simulation_(options_in(header)), onlooker_(onlooker) {
    if (also_without_refused) without_refused_.emplace(simulation_.options());
    show();
  }

  // Returns whether the replay is over.
  bool play(const json::object& line) {
    const std::int64_t tick = integer_at(line, format_ > 1 && line.contains("command") ? "applyTick" : "tick");
    demand(tick >= result.ticks && tick <= max_recording_ticks, "its tick is out of order, or past the limit");
    while (result.ticks < tick) {
      if (differs()) return true;
      simulation_.step();
      if (without_refused_) without_refused_->step();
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
    if (std::exchange(compared_, result.ticks) == result.ticks) return result.first_difference.has_value();
    const bool is_same = simulation_.digest() == expected_;
    result.differs_without_refused = is_same && without_refused_ && without_refused_->digest() != expected_;
    if (!is_same || result.differs_without_refused) result.first_difference = result.ticks;
    return result.first_difference.has_value();
  }

  // Through the server's own decoder.
  bool decode(const json::value& command) {
    message_ = R"({"v":1,"type":"commands","cmds":[)";
    std::array<char, 256> part{};
    for (serializer_.reset(&command); !serializer_.done();) message_ += serializer_.read(part.data(), part.size());
    return decoder_.decode(message_ += "]}");
  }

  void apply(const json::object& line) {
    if (line.contains("join")) {
      const std::int64_t seat = integer_at(line, "seat") - 1;
      demand(seat < simulation_.options().seats, "the match has no such seat");
      demand(seats_.emplace(integer_at(line, "join"), seat).second, "the connection has joined already");
      if (without_refused_) without_refused_->join(integer_at(line, "join"), static_cast<int>(seat));
      return simulation_.join(integer_at(line, "join"), static_cast<int>(seat));
    }
    const auto from = seats_.find(integer_at(line, line.contains("leave") ? "leave" : "from"));
    demand(from != seats_.end(), "the connection has not joined");
    if (line.contains("leave")) {
      if (without_refused_) without_refused_->leave(from->first);
      return simulation_.leave(seats_.extract(from).key());
    }

    demand(line.contains("command") && decode(line.at("command")), "`command` is malformed");
    const commands::Sequenced& command = decoder_.message().commands.front();
    const bool permitted =
        from->second != engine::nobody || commands::traits_table[command.command.index()].open_to_spectators;
    demand(permitted && commands::precheck(command.command) == commands::Refusal::none,
           "the command could not have passed ingress");
    const json::value* refused = line.if_contains("refused");
    simulation_.apply(from->first, from->second, command);
    if (without_refused_ && (refused == nullptr || *refused != true))
      without_refused_->apply(from->first, from->second, command);
  }

  std::int64_t format_;
  Simulation simulation_;
  std::optional<Simulation> without_refused_;
  const Onlooker& onlooker_;
  ingress::Decoder decoder_;
  json::serializer serializer_;
  std::string message_;
  std::map<ConnectionId, int> seats_;
  std::uint64_t expected_ = 0;
  std::int64_t compared_ = 0;
};

}  // namespace

ReplayResult replay(std::string_view recording, bool also_without_refused, const Onlooker& onlooker) {
  std::optional<Replayer> replayer;
  std::string other_build;
  int number = 0;
  // So that a line takes no allocation.
  std::array<unsigned char, 4096> room{};
  json::monotonic_resource memory(room.data(), room.size());
  json::parser parser;
  try {
    while (!recording.empty()) {
      ++number;
      const std::string_view text = recording.substr(0, recording.find('\n'));
      recording.remove_prefix(std::min(text.size() + 1, recording.size()));
      if (text.find_first_not_of(" \t\r") == std::string_view::npos) continue;
      json::error_code error;
      parser.reset(&memory);
      memory.release();
      parser.write(text.substr(text.starts_with("\xEF\xBB\xBF") ? 3 : 0), error);
      const json::value line = error ? json::value() : parser.release();
      demand(line.is_object(), "expected a JSON object");
      if (!replayer) {
        other_build = other_build_in(line.get_object());
        replayer.emplace(line.get_object(), also_without_refused, onlooker);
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

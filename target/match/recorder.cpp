#include <fmt/format.h>

#include "target/identity/build.hpp"
#include "target/match/recording.hpp"

namespace target::match {
namespace {

using namespace commands;

std::string json_of(const Id& id) { return '"' + id.text() + '"'; }
std::string json_of(Flag flag) { return flag.value ? "true" : "false"; }
std::string json_of(const Position& position) { return fmt::format("[{},{}]", position.x.value, position.y.value); }

template <int Low, int High>
std::string json_of(Integer<Low, High> integer) {
  return std::to_string(integer.value);
}

template <const auto& Names>
std::string json_of(Choice<Names> choice) {
  return '"' + std::string(Names[choice.index]) + '"';
}

template <class Item, std::size_t Least, std::size_t Most>
std::string json_of(const List<Item, Least, Most>& list) {
  std::string text;
  for (const Item& item : list.items()) text += (text.empty() ? "[" : ",") + json_of(item);
  return text + ']';
}

std::string json_of(const Sequenced& sequenced) {
  std::string text = fmt::format(R"({{"seq":{},"t":"{}")", sequenced.seq, traits_table[sequenced.command.index()].name);
  const auto add = [&](const auto& field, const auto& value) {
    text.append(",\"").append(field.name).append("\":").append(json_of(value));
  };
  std::visit([&](const auto& typed) { for_each_field(typed, add); }, sequenced.command);
  return text + '}';
}

}  // namespace

Recorder::Recorder(const MatchOptions& options, int tick_hz) {
  std::vector<std::string> ai;
  ai.reserve(options.ai_seats.size());
  for (const int seat : options.ai_seats) ai.push_back(fmt::format("\"{}\"", seat_names.at(seat)));
  append(fmt::format(
      R"({{"format":{},"engine":{},"build":"{}","dtUs":{},"options":{{"seats":{},"seed":{},"fog":{},"ai":[{}]}}}})",
      recording_format, engine_version, engine_build(), 1'000'000 / tick_hz, options.seats, options.seed, options.fog,
      fmt::join(ai, ",")));
}

void Recorder::append(const std::string& line) {
  if (!full_) lines_.append(line).append(1, '\n');
}

void Recorder::join(std::int64_t tick, ConnectionId connection, int seat) {
  append(fmt::format(R"({{"tick":{},"join":{},"seat":{}}})", tick, connection, seat + 1));
}

void Recorder::leave(std::int64_t tick, ConnectionId connection) {
  append(fmt::format(R"({{"tick":{},"leave":{}}})", tick, connection));
}

void Recorder::command(std::int64_t apply_tick, ConnectionId connection, const Sequenced& command, bool refused) {
  append(fmt::format(R"({{"applyTick":{},"from":{},"refused":{},"command":{}}})", apply_tick, connection, refused,
                     json_of(command)));
}

void Recorder::stepped(std::int64_t tick, std::optional<std::uint64_t> digest) {
  if (full_) return;
  if (digest && *digest != digest_) append(fmt::format(R"({{"tick":{},"digest":"{:016x}"}})", tick, digest_ = *digest));
  last_tick_ = tick;
  full_ = lines_.size() >= max_recording_bytes || tick >= max_recording_ticks;
}

std::string Recorder::text() const { return lines_ + fmt::format("{{\"tick\":{},\"end\":true}}\n", last_tick_); }

}  // namespace target::match

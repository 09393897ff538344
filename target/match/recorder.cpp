#include <fmt/format.h>

#include <utility>

#include "target/identity/build.hpp"
#include "target/match/recording.hpp"

namespace target::match {
namespace {

using namespace commands;

void put(std::string& out, std::int64_t number) {
  const fmt::format_int digits(number);
  out.append(digits.data(), digits.size());
}
void put(std::string& out, const Id& id) { out.append(1, '"').append(id.text()).append(1, '"'); }
void put(std::string& out, Flag flag) { out += flag.value ? "true" : "false"; }

void put(std::string& out, const Position& position) {
  put(out += '[', position.x.value);
  put(out += ',', position.y.value);
  out += ']';
}

template <int Low, int High>
void put(std::string& out, Integer<Low, High> integer) {
  put(out, integer.value);
}

template <const auto& Names>
void put(std::string& out, Choice<Names> choice) {
  out.append(1, '"').append(Names[choice.index]).append(1, '"');
}

template <class Item, std::size_t Least, std::size_t Most>
void put(std::string& out, const List<Item, Least, Most>& list) {
  for (char before = '['; const Item& item : list.items()) put(out += std::exchange(before, ','), item);
  out += ']';
}

void put(std::string& out, const Sequenced& sequenced) {
  put(out += R"({"seq":)", sequenced.seq);
  out.append(R"(,"t":")").append(traits_table[sequenced.command.index()].name).append(1, '"');
  const auto add = [&](const auto& field, const auto& value) {
    put(out.append(",\"").append(field.name).append("\":"), value);
  };
  std::visit([&](const auto& typed) { for_each_field(typed, add); }, sequenced.command);
  out += '}';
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
  if (full_) return;
  put(lines_ += R"({"applyTick":)", apply_tick);
  put(lines_ += R"(,"from":)", static_cast<std::int64_t>(connection));
  put(lines_ += R"(,"refused":)", Flag{refused});
  put(lines_ += R"(,"command":)", command);
  lines_ += "}\n";
}

void Recorder::stepped(std::int64_t tick, std::uint64_t digest) {
  if (full_) return;
  if (digest != digest_) append(fmt::format(R"({{"tick":{},"digest":"{:016x}"}})", tick, digest_ = digest));
  last_tick_ = tick;
  full_ = lines_.size() >= max_recording_bytes || tick >= max_recording_ticks;
}

std::string Recorder::text() const { return lines_ + fmt::format("{{\"tick\":{},\"end\":true}}\n", last_tick_); }

}  // namespace target::match

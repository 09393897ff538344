// One message of the binary wire, sent by a seated client. The adapter's reader says what it means, and a second core
// is told the same in JSON. Both must then show their clients the same, and after a malformed message, nothing new.
#include <fmt/core.h>

#include <boost/json/parse.hpp>
#include <boost/json/serialize.hpp>
#include <filesystem>
#include <fstream>

#include "fuzz/arena/libfuzzer.hpp"
#include "fuzz/campaign/journal.hpp"
#include "target/client/layout.hpp"
#include "target/client/translate.hpp"
#include "target/match/gateway.hpp"
#include "target/match/ticker.hpp"

namespace {

using namespace target;
using ingress::Wire;
namespace json = boost::json;

void require(bool condition, std::string_view promise) {
  if (condition) return;
  // Spelt as a sanitizer's report, which is what a campaign tells crashes apart by.
  fmt::print(stderr, "SUMMARY: binary wire: {}\n", promise);
  std::abort();
}

// A match of its own, and all that its first seat hears, as JSON.
class Table final : match::Peer {
 public:
  Table(Wire wire, const ingress::Limits& limits)
      : wire_(wire),
        gateway_(limits, exchange_, [this] { return "t" + std::to_string(++tokens_); }),
        ticker_(limits, exchange_) {
    gateway_.serve("POST", "/matches", "", 0);
    sit_down();
  }

  void say(std::string_view payload) { gateway_.receive(id_, payload, wire_ == Wire::binary, 0); }

  // A new connection shows the seat's lastSeq and its whole view.
  void sit_down() {
    id_ = gateway_.open(*this, wire_, 0);
    const json::object hello{{"v", 1}, {"type", "hello"}, {"token", "t1"}};
    say(wire_ == Wire::binary ? client::pack_request(hello) : json::serialize(hello));
    tick();
  }

  void tick() {
    ticker_.tick();
    gateway_.flush(0);
  }

  json::array heard;

 private:
  void send(std::string payload) override {
    heard.push_back(wire_ == Wire::binary ? client::read_reply(payload) : json::parse(payload));
  }
  void close(match::CloseCode code) override { heard.emplace_back(static_cast<int>(code)); }
  std::size_t unsent_bytes() const override { return 0; }

  Wire wire_;
  int tokens_ = 0;
  match::Exchange exchange_;
  match::Gateway gateway_;
  match::Ticker ticker_;
  match::ConnectionId id_ = 0;
};

template <class Read>
std::optional<json::object> reading_of(std::string_view bytes, Read read) {
  try {
    return read(bytes);
  } catch (const client::Untranslatable&) {
    return std::nullopt;
  }
}

json::value example_of(const client::Member& member, int nth) {
  using enum client::Member::Type;
  if (member.type == flag) return true;
  if (member.type == choice) return json::string(member.choices.back());
  if (member.type == id) return json::string("u" + std::to_string(1 + nth));
  if (member.type == point) return json::array{9 * nth, 9 * nth * nth};
  return 1;
}

json::object example_of(const client::Layout& layout, int seq) {
  json::object command{{"t", layout.name}};
  for (const client::Member& member : layout.members) {
    command[member.name] = member.list
                               ? json::array{example_of(member, 0), example_of(member, 1), example_of(member, 2)}
                               : example_of(member, 0);
  }
  command["seq"] = seq;
  return command;
}

void write_seeds(const std::filesystem::path& folder) {
  json::array seeds{json::object{{"v", 1}, {"type", "hello"}, {"token", "t2"}},
                    json::object{{"v", 1}, {"type", "ping"}, {"n", 7}}};
  for (const client::Layout& layout : client::command_layouts()) {
    seeds.emplace_back(json::object{{"v", 1}, {"type", "commands"}, {"cmds", json::array(1, example_of(layout, 1))}});
    const json::array twice{example_of(layout, 1), example_of(layout, 2)};
    seeds.emplace_back(json::object{{"v", 1}, {"type", "commands"}, {"tick", 0}, {"ownerId", "p2"}, {"cmds", twice}});
  }
  for (int index = 0; const json::value& seed : seeds)
    std::ofstream(folder / std::to_string(index++), std::ios::binary) << client::pack_request(seed);
}

}  // namespace

extern "C" int LLVMFuzzerInitialize(int* /*argc*/, char*** /*argv*/) {
  if (const char* name = std::getenv("FOULPLAY_FLAW")) {
    const auto flaw = flaw_named(name);
    if (!flaw) {
      fmt::print(stderr, "{}no flaw is called {}\n", foulplay::usage_error_mark, name);
      std::_Exit(2);
    }
    switch_on(*flaw);
  }
  if (const char* folder = std::getenv("FOULPLAY_SEEDS")) write_seeds(folder);
  return 0;
}

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  static const ingress::Limits limits;
  // The same message is longer in JSON.
  static const ingress::Limits roomy{.message_bytes = 1 << 20, .budget_bytes = 1 << 20};
  if (size > limits.readable_bytes()) return -1;
  const std::string_view bytes = foulplay::text_in(data, size);
  // Whatever a server may send, the adapter has to survive it.
  reading_of(bytes, client::read_reply);

  const auto message = reading_of(bytes, client::read_request);
  if (message) require(bytes.starts_with(client::pack_request(*message)), "a message packs to other bytes than it had");
  Table packed(Wire::binary, limits);
  Table spelt(Wire::json, roomy);
  packed.say(bytes);
  spelt.say(message ? json::serialize(*message) : "malformed");
  for (Table* table : {&packed, &spelt}) {
    table->tick();
    table->sit_down();
  }
  require(packed.heard == spelt.heard, message ? "a message does not do what it does in JSON"
                                               : "a malformed message does more than close with 1007");
  return 0;
}

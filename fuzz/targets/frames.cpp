// Raw bytes through the target's real HTTP and WebSocket host, on an in-memory stream. The first byte of an input says
// how far the client has got before the rest begins, and how long the server runs afterwards; the second, how many
// bytes each read may take.
#include <fmt/core.h>

#include <boost/beast/_experimental/test/stream.hpp>
#include <filesystem>
#include <fstream>

#include "target/host/session.hpp"
#include "target/match/ticker.hpp"

namespace {

using namespace target;
using Stream = boost::beast::test::stream;

enum Stage : std::uint8_t { connected, upgraded, seated, stages };

ingress::Micros now_us = 0;

constexpr std::string_view upgrade =
    "GET /play HTTP/1.1\r\nHost: h\r\nConnection: Upgrade\r\nUpgrade: websocket\r\nSec-WebSocket-Version: 13\r\n"
    "Sec-WebSocket-Key: AAAAAAAAAAAAAAAAAAAAAA==\r\n\r\n";

// With a mask of zeros, so that a mutation of the payload is one of the text.
std::string frame(std::string_view text, char first_byte = '\x81') {
  return std::string{first_byte, static_cast<char>(0x80U | text.size()), 0, 0, 0, 0} + std::string(text);
}

std::string hello(int token) { return frame(fmt::format(R"({{"v":1,"type":"hello","token":"t{}"}})", token)); }

std::string post(std::string_view body) {
  return fmt::format("POST /matches HTTP/1.1\r\nContent-Length: {}\r\n\r\n{}", body.size(), body);
}

// Low enough for one short input to reach them.
ingress::Limits tight_limits() {
  return {
      .hello_timeout_ms = 500, .idle_timeout_ms = 1000, .empty_match_ms = 3000, .max_spectators = 1, .max_matches = 3};
}

}  // namespace

extern "C" int LLVMFuzzerInitialize(int* /*argc*/, char*** /*argv*/) {
  const char* folder = std::getenv("FOULPLAY_SEEDS");
  if (folder == nullptr) return 0;
  const std::vector<std::pair<Stage, std::string>> seeds{
      {connected, "GET /rules HTTP/1.1\r\n\r\nGET /healthz HTTP/1.1\r\n\r\nGET /metrics HTTP/1.1\r\n\r\n"},
      {connected, post(R"({"seats":3,"seed":7,"fog":false,"ai":["p2",3]})")},
      {connected, post(R"({"ai":["p1","p2"],"fog":false})") + post(R"({"ai":[2,2]})")},
      {connected, post("") + post("{}") + post(R"({"ai":["p1","p2"]})")},
      {connected, std::string(upgrade) + hello(2)},
      {upgraded, hello(3)},
      {seated, frame(R"({"v":1,"type":"ping","n":7})") + frame("x", '\x89') + frame("\x03\xE8", '\x88')},
      {seated,
       frame(R"({"v":1,"type":"commands",)", '\x01') + frame(R"("cmds":[{"seq":1,"t":"aim","x":1,"y":2}]})", '\x80')}};
  for (int index = 0; const auto& [stage, bytes] : seeds) {
    std::ofstream(std::filesystem::path(folder) / std::to_string(index++), std::ios::binary)
        << static_cast<char>(stage + stages * 70) << '\xFF' << bytes;
  }
  return 0;
}

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  if (size < 2) return -1;
  static const ingress::Limits limits = tight_limits();
  match::Exchange exchange;
  int tokens = 0;
  match::Gateway gateway(limits, exchange, [&] { return "t" + std::to_string(++tokens); });
  match::Ticker ticker(limits, exchange, [](match::MatchId, const std::string& recording) {
    if (match::replay(recording).first_difference) std::abort();
  });
  boost::asio::io_context io;
  now_us = 0;
  gateway.serve("POST", "/matches", "", now_us);

  Stream client(io);
  Stream server(io);
  client.connect(server);
  server.read_size(1 + data[1]);
  std::make_shared<host::Session<Stream>>(std::move(server), gateway, [] { return now_us; })->start();

  const auto tick = [&] {
    io.poll();
    ticker.tick();
    gateway.flush(now_us += ingress::from_ms(50));
    io.poll();
  };
  const auto say = [&](std::string_view bytes) {
    boost::system::error_code closed;
    boost::asio::write(client, boost::asio::buffer(bytes), closed);
    tick();
  };
  if (data[0] % stages >= upgraded) say(upgrade);
  if (data[0] % stages >= seated) say(hello(1));
  say({reinterpret_cast<const char*>(data + 2), size - 2});
  for (int ticks = data[0] / stages; ticks > 0; --ticks) tick();
  gateway.shut_down(now_us);
  ticker.end_all();
  client.close();
  io.poll();
  return 0;
}

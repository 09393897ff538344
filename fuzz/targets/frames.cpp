// Raw bytes through the target's real HTTP and WebSocket host, on an in-memory stream. The first byte of an input says
// how far the client has got before the rest begins; the second, how many bytes each read may take.
#include <boost/beast/_experimental/test/stream.hpp>

#include "target/host/session.hpp"
#include "target/match/ticker.hpp"

namespace {

using namespace target;
using Stream = boost::beast::test::stream;

ingress::Micros now_us = 0;

constexpr std::string_view upgrade =
    "GET /play HTTP/1.1\r\nHost: h\r\nConnection: Upgrade\r\nUpgrade: websocket\r\nSec-WebSocket-Version: 13\r\n"
    "Sec-WebSocket-Key: AAAAAAAAAAAAAAAAAAAAAA==\r\n\r\n";

std::string frame(std::string_view text) {
  return "\x81" + std::string(1, static_cast<char>(0x80U | text.size())) + std::string(4, '\0') + std::string(text);
}

}  // namespace

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  if (size < 2) return -1;
  const ingress::Limits limits;
  match::Exchange exchange;
  int tokens = 0;
  match::Gateway gateway(limits, exchange, [&] { return "t" + std::to_string(++tokens); });
  match::Ticker ticker(limits, exchange);
  boost::asio::io_context io;
  now_us = 0;
  gateway.serve("POST", "/matches", "", now_us);

  Stream client(io);
  Stream server(io);
  client.connect(server);
  server.read_size(1 + data[1]);
  std::make_shared<host::Session<Stream>>(std::move(server), gateway, [] { return now_us; })->start();
  const auto say = [&](std::string_view bytes) {
    boost::system::error_code closed;
    boost::asio::write(client, boost::asio::buffer(bytes), closed);
    io.poll();
    ticker.tick();
    gateway.flush(now_us += ingress::from_ms(50));
    io.poll();
  };
  if (data[0] % 3 > 0) say(upgrade);
  if (data[0] % 3 > 1) say(frame(R"({"v":1,"type":"hello","token":"t1"})"));
  say({reinterpret_cast<const char*>(data + 2), size - 2});
  client.close();
  io.poll();
  return 0;
}

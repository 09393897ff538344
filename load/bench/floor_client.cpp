// The least that an echo client can do: it counts the bytes that come back, and sends the same frame again for each
// hundred. It prints its round trips.
// usage: foulplay-floor PORT CONNECTIONS IN-FLIGHT SECONDS
#include <chrono>
#include <string>
#include <unordered_map>

#include "load/bench/loopback.hpp"

int main(int argc, char** argv) {
  constexpr std::size_t payload = 100;
  constexpr std::size_t sent_frame = payload + 6;
  constexpr std::size_t echoed_frame = payload + 2;
  constexpr std::string_view upgrade = "GET / HTTP/1.1\r\nSec-WebSocket-Key: AAAAAAAAAAAAAAAAAAAAAA==\r\n\r\n";
  if (argc != 5) return 2;
  const auto number = [&](int index) { return std::strtol(argv[index], nullptr, 10); };
  const auto put = [](int socket, std::string_view bytes) {
    bench::or_exit(static_cast<int>(write(socket, bytes.data(), bytes.size())), "write");
  };
  std::string frames;
  for (long count = 0; count < number(3); ++count) frames.append("\x81\xE4").append(4, '\0').append(payload, 'x');

  static std::array<char, 65536> buffer;
  const sockaddr_in address = bench::loopback(argv[1]);
  bench::Poller poller;
  for (long count = 0; count < number(2); ++count) {
    const int client = bench::or_exit(socket(AF_INET, SOCK_STREAM, 0), "socket");
    bench::or_exit(connect(client, reinterpret_cast<const sockaddr*>(&address), sizeof address), "connect");
    put(client, upgrade);
    bench::or_exit(static_cast<int>(read(client, buffer.data(), buffer.size())), "read");
    poller.watch(client);
    put(client, frames);
  }

  std::unordered_map<int, std::size_t> spare_bytes;
  std::size_t round_trips = 0;
  for (const auto end = std::chrono::steady_clock::now() + std::chrono::seconds(number(4));
       std::chrono::steady_clock::now() < end;) {
    poller.turn([&](int client) {
      std::size_t& bytes = spare_bytes[client];
      bytes += bench::or_exit(static_cast<int>(read(client, buffer.data(), buffer.size())), "read");
      round_trips += bytes / echoed_frame;
      put(client, std::string_view(frames).substr(0, bytes / echoed_frame * sent_frame));
      bytes %= echoed_frame;
    });
  }
  std::printf("%zu\n", round_trips);
}

// A WebSocket echo server on loopback that is fast enough to leave its client as the limit. It trusts that client.
// usage: foulplay-echo [PORT]
#include <openssl/evp.h>
#include <openssl/sha.h>

#include <cstring>
#include <string>
#include <unordered_map>

#include "load/bench/loopback.hpp"

namespace {

struct Client {
  std::string input;
  std::string output;
  bool open = false;
  bool blocked = false;
};

// Returns how many bytes it took.
std::size_t answer_handshake(std::string_view request, Client& client) {
  const std::size_t end = request.find("\r\n\r\n");
  if (end == std::string_view::npos) return 0;
  const std::size_t name = std::min(request.find("-Key: "), end - 2);
  const std::string key = std::string(request.substr(name + 6, 24)) + "258EAFA5-E914-47DA-95CA-C5AB0DC85B11";
  std::array<unsigned char, 32> accept{};
  EVP_EncodeBlock(accept.data(), SHA1(reinterpret_cast<const unsigned char*>(key.data()), key.size(), nullptr),
                  SHA_DIGEST_LENGTH);
  client.output =
      "HTTP/1.1 101 Switching Protocols\r\nUpgrade: websocket\r\nConnection: Upgrade\r\nSec-WebSocket-Accept: " +
      std::string(reinterpret_cast<const char*>(accept.data())) + "\r\n\r\n";
  client.open = true;
  return end + 4;
}

// For payloads of up to 65,535 bytes.
std::size_t echo_frame(std::string_view bytes, std::string& output) {
  const auto byte = [&](std::size_t index) -> std::size_t { return static_cast<unsigned char>(bytes[index]); };
  if (bytes.size() < 6) return 0;
  const std::size_t header = (byte(1) & 127U) == 126 ? 4 : 2;
  const std::size_t length = header == 4 ? byte(2) << 8U | byte(3) : byte(1) & 127U;
  if (bytes.size() < header + 4 + length) return 0;
  const std::size_t start = output.size();
  output.append(bytes.substr(0, header)).append(bytes.substr(header + 4, length)).append(4, '\0');
  output[start] = bytes[0] == '\x89' ? '\x8A' : bytes[0];
  output[start + 1] = static_cast<char>(byte(1) & 127U);
  std::uint32_t mask = 0;
  std::memcpy(&mask, &bytes[header], sizeof mask);
  for (char *at = &output[start + header], *end = at + length; at < end; at += sizeof mask) {
    std::uint32_t word = 0;
    std::memcpy(&word, at, sizeof word);
    word ^= mask;
    std::memcpy(at, &word, sizeof word);
  }
  output.resize(start + header + length);
  return header + 4 + length;
}

// Returns whether the client is still there.
bool serve(int socket, Client& client, const bench::Poller& poller) {
  static std::array<char, 65536> buffer;
  if (!client.blocked) {
    const ssize_t count = read(socket, buffer.data(), buffer.size());
    if (count <= 0) return false;
    std::string_view rest = client.input.append(buffer.data(), count);
    while (const std::size_t taken = client.open ? echo_frame(rest, client.output) : answer_handshake(rest, client))
      rest.remove_prefix(taken);
    client.input.erase(0, client.input.size() - rest.size());
  }
  const ssize_t written = send(socket, client.output.data(), client.output.size(), MSG_NOSIGNAL);
  if (written < 0 && errno != EAGAIN) return false;
  client.output.erase(0, std::max<ssize_t>(written, 0));
  if (client.blocked == client.output.empty())
    poller.watch(socket, (client.blocked = !client.blocked) ? EPOLLOUT : EPOLLIN, EPOLL_CTL_MOD);
  return true;
}

}  // namespace

int main(int argc, char** argv) {
  rlimit files{};
  getrlimit(RLIMIT_NOFILE, &files);
  files.rlim_cur = files.rlim_max;
  setrlimit(RLIMIT_NOFILE, &files);

  sockaddr_in address = bench::loopback(argc > 1 ? argv[1] : "0");
  socklen_t size = sizeof address;
  const int listener = bench::or_exit(socket(AF_INET, SOCK_STREAM | SOCK_NONBLOCK, 0), "socket");
  bench::or_exit(bind(listener, reinterpret_cast<sockaddr*>(&address), size), "bind");
  bench::or_exit(listen(listener, SOMAXCONN), "listen");
  getsockname(listener, reinterpret_cast<sockaddr*>(&address), &size);
  std::printf("listening on http://127.0.0.1:%d\n", ntohs(address.sin_port));
  std::fflush(stdout);

  bench::Poller poller;
  poller.watch(listener);
  std::unordered_map<int, Client> clients;
  for (;;) {
    poller.turn([&](int socket) {
      if (socket == listener) {
        if (const int accepted = accept4(listener, nullptr, nullptr, SOCK_NONBLOCK); accepted >= 0)
          poller.watch(accepted);
      } else if (!serve(socket, clients[socket], poller)) {
        clients.erase(socket);
        close(socket);
      }
    });
  }
}

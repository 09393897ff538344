#pragma once

#include <arpa/inet.h>
#include <netinet/tcp.h>
#include <sys/epoll.h>
#include <sys/resource.h>
#include <unistd.h>

#include <array>
#include <cstdint>
#include <cstdio>
#include <cstdlib>

// The bare system calls that the echo server and the floor share. They use no library, as they are the yardstick.
namespace bench {

inline int or_exit(int result, const char* what) {
  if (result >= 0) return result;
  std::perror(what);
  std::exit(1);
}

inline sockaddr_in loopback(const char* port) {
  return {.sin_family = AF_INET,
          .sin_port = htons(static_cast<std::uint16_t>(std::strtol(port, nullptr, 10))),
          .sin_addr = {htonl(INADDR_LOOPBACK)}};
}

class Poller {
 public:
  void watch(int socket, std::uint32_t events = EPOLLIN, int operation = EPOLL_CTL_ADD) const {
    const int yes = 1;
    if (operation == EPOLL_CTL_ADD) setsockopt(socket, IPPROTO_TCP, TCP_NODELAY, &yes, sizeof yes);
    epoll_event event{.events = events, .data = {.fd = socket}};
    or_exit(epoll_ctl(epoll_, operation, socket, &event), "epoll_ctl");
  }

  template <class Handle>
  void turn(Handle handle) {
    const int count = epoll_wait(epoll_, events_.data(), static_cast<int>(events_.size()), 100);
    for (int index = 0; index < count; ++index) handle(events_[index].data.fd);
  }

 private:
  int epoll_ = or_exit(epoll_create1(0), "epoll_create1");
  std::array<epoll_event, 256> events_{};
};

}  // namespace bench

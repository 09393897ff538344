#include "harness/transport/socket_watch.hpp"

#include <sys/epoll.h>

#include <array>
#include <span>
#include <utility>

namespace foulplay {

SocketWatch::SocketWatch(boost::asio::io_context& io, bool wakes)
    : descriptor_(epoll_create1(EPOLL_CLOEXEC)), epoll_(io) {
  if (descriptor_ < 0) throw std::system_error(errno, std::generic_category(), "epoll");
  if (wakes) epoll_.assign(descriptor_);
}

SocketWatch::~SocketWatch() {
  if (!epoll_.is_open()) close(descriptor_);
}

void SocketWatch::want(int socket, const std::shared_ptr<Watcher>& watcher, bool to_read, bool to_write) {
  if (socket >= std::ssize(by_socket_)) by_socket_.resize(socket + 1);
  epoll_event event{.events = (to_read ? EPOLLIN : 0U) | (to_write ? EPOLLOUT : 0U), .data = {.fd = socket}};
  const std::uint32_t had = by_socket_[socket].events;
  if (had == event.events) return;
  const int change = had == 0 ? EPOLL_CTL_ADD : event.events == 0 ? EPOLL_CTL_DEL : EPOLL_CTL_MOD;
  // It fails only for want of memory, and then the socket's owner meets its deadline.
  epoll_ctl(descriptor_, change, socket, &event);
  by_socket_[socket] = {event.events == 0 ? nullptr : watcher, event.events};
  watched_ += change == EPOLL_CTL_ADD ? 1 : change == EPOLL_CTL_DEL ? -1 : 0;
  if (boost::system::error_code no_wait; watched_ == 0) epoll_.cancel(no_wait);
  await_batch();
}

void SocketWatch::await_batch() {
  if (watched_ == 0 || !epoll_.is_open() || std::exchange(awaiting_, true)) return;
  epoll_.async_wait(boost::asio::posix::descriptor_base::wait_read, [this](boost::system::error_code) {
    serve_batch();
    awaiting_ = false;
    await_batch();
  });
}

void SocketWatch::serve_all() {
  for (int left = watched_; left > 0 && serve_batch() == batch_size; left -= batch_size) continue;
}

int SocketWatch::serve_batch() {
  std::array<epoll_event, batch_size> events;
  const int count = epoll_wait(descriptor_, events.data(), events.size(), 0);
  for (const epoll_event& event : std::span(events).first(std::max(count, 0))) {
    if (const std::shared_ptr<Watcher> watcher = by_socket_[event.data.fd].watcher)
      watcher->on_ready(event.events != EPOLLIN);
  }
  return count;
}

}  // namespace foulplay

#pragma once

#include <boost/asio/posix/stream_descriptor.hpp>
#include <memory>
#include <vector>

namespace foulplay {

// Tells open sockets when they are ready, from within an Asio loop. Asio's own wait costs a system call each time that
// it is renewed, which is a fifth of a round trip; this costs one for a whole batch.
class SocketWatch {
 public:
  class Watcher {
   public:
    virtual ~Watcher() = default;
    // It may not be ready after all.
    virtual void on_ready(bool to_write) = 0;
  };

  // Unless it `wakes`, its sockets are served only when that is asked for.
  explicit SocketWatch(boost::asio::io_context& io, bool wakes = true);
  ~SocketWatch();

  void serve_all();

  // Holds the watcher, and keeps the loop running, for as long as it wants either.
  void want(int socket, const std::shared_ptr<Watcher>& watcher, bool to_read, bool to_write);

 private:
  struct Entry {
    std::shared_ptr<Watcher> watcher;
    std::uint32_t events = 0;
  };

  void await_batch();
  // Returns how many.
  int serve_batch();

  static constexpr int batch_size = 128;
  int descriptor_;

  boost::asio::posix::stream_descriptor epoll_;
  std::vector<Entry> by_socket_;
  int watched_ = 0;
  bool awaiting_ = false;
};

}  // namespace foulplay

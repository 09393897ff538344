#pragma once

#include <boost/asio/ip/tcp.hpp>
#include <boost/beast/websocket/teardown.hpp>

#include "target/flaws/flaws.hpp"

namespace target::host {

// A TCP socket with room for one flaw. Beast answers framing faults by itself, so only here can that go wrong.
struct Socket : boost::asio::ip::tcp::socket {
  using Base = boost::asio::ip::tcp::socket;
  explicit Socket(Base accepted) : Base(std::move(accepted)) {}

  template <class Buffers, class Handler>
  auto async_write_some(const Buffers& buffers, Handler&& handler) {
    if (flawed(Flaw::framing_faults_dropped)) {
      std::array<char, 4> start{};
      boost::asio::buffer_copy(boost::asio::buffer(start), buffers);
      boost::system::error_code ignored;
      if (std::string_view(start.data(), start.size()) == "\x88\x02\x03\xEA")
        std::ignore = shutdown(shutdown_both, ignored);
    }
    return Base::async_write_some(buffers, std::forward<Handler>(handler));
  }
};

template <class Handler>
void async_teardown(boost::beast::role_type role, Socket& socket, Handler&& handler) {
  boost::beast::websocket::async_teardown(role, static_cast<Socket::Base&>(socket), std::forward<Handler>(handler));
}

}  // namespace target::host

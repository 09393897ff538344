#include "harness/transport/page_server.hpp"

#include <boost/asio/ip/tcp.hpp>
#include <boost/asio/post.hpp>
#include <boost/asio/steady_timer.hpp>
#include <boost/beast/core/flat_buffer.hpp>
#include <boost/beast/http/read.hpp>
#include <boost/beast/http/string_body.hpp>
#include <boost/beast/http/write.hpp>
#include <thread>

namespace foulplay {

struct PageServer::State {
  using Tcp = boost::asio::ip::tcp;
  using Error = boost::system::error_code;
  using Text = boost::beast::http::string_body;

  // One at a time, so that no client can take the bots' descriptors, and each for a second at most.
  void serve() {
    acceptor.async_accept(socket, [this](Error failure) {
      timer.expires_after(std::chrono::seconds(1));
      if (failure) return timer.async_wait([this](Error) { serve(); });
      timer.async_wait([this](Error cancelled) {
        if (!cancelled) socket.close(cancelled);
      });
      boost::beast::http::async_read(socket, buffer, request, [this](Error, std::size_t) { answer(); });
    });
  }

  void answer() {
    response.body() = page;
    response.prepare_payload();
    boost::beast::http::async_write(socket, response, [this](Error error, std::size_t) {
      socket.close(error);
      buffer.clear();
      request = {};
      serve();
    });
  }

  boost::asio::io_context io;
  Tcp::acceptor acceptor{io};
  Tcp::socket socket{io};
  boost::asio::steady_timer timer{io};
  boost::beast::flat_buffer buffer;
  boost::beast::http::request<Text> request;
  boost::beast::http::response<Text> response;
  std::string page;
  int port = 0;
  std::jthread thread;
};

PageServer::PageServer(const std::string& address, int port, const std::string& content_type)
    : state_(std::make_unique<State>()) {
  state_->acceptor = {state_->io, {boost::asio::ip::make_address(address), static_cast<std::uint16_t>(port)}};
  state_->port = state_->acceptor.local_endpoint().port();
  state_->response.set("Content-Type", content_type);
  state_->response.keep_alive(false);
  state_->serve();
  state_->thread = std::jthread([this] { state_->io.run(); });
}

PageServer::~PageServer() { state_->io.stop(); }

int PageServer::port() const { return state_->port; }

void PageServer::show(std::string page) {
  boost::asio::post(state_->io, [this, text = std::move(page)]() mutable { state_->page = std::move(text); });
}

}  // namespace foulplay

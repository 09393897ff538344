#pragma once

#include <boost/asio/steady_timer.hpp>
#include <boost/beast/core.hpp>
#include <boost/beast/http.hpp>
#include <boost/beast/websocket.hpp>
#include <deque>

#include "target/match/gateway.hpp"

namespace target::host {

namespace beast = boost::beast;
namespace http = beast::http;
namespace websocket = beast::websocket;

using Clock = ingress::Micros (*)();

// One client: HTTP requests, until one of them upgrades to a WebSocket.
template <class Stream>
class Session final : public match::Peer, public std::enable_shared_from_this<Session<Stream>> {
 public:
  Session(Stream stream, match::Gateway& gateway, Clock clock)
      : socket_(std::move(stream)), deadline_(socket_.get_executor()), gateway_(gateway), clock_(clock) {}

  void start() {
    drop_after(gateway_.limits().hello_timeout_ms);
    parser_.emplace().body_limit(max_body_bytes);
    http::async_read(socket_.next_layer(), buffer_, *parser_, then(&Session::on_request));
  }

  void send(std::string payload) override {
    unsent_bytes_ += payload.size();
    outbox_.push_back(std::move(payload));
    if (outbox_.size() == 1) write_next();
  }

  void close(match::CloseCode code) override {
    close_code_ = code;
    drop_after(gateway_.limits().close_grace_ms);
    // Posted, because this may be inside Beast's control callback.
    if (outbox_.empty())
      boost::asio::post(socket_.get_executor(), [self = this->shared_from_this()] { self->write_next(); });
  }

  std::size_t unsent_bytes() const override { return unsent_bytes_; }

 private:
  static constexpr std::size_t max_body_bytes = 4096;

  // One handler type for every operation keeps the number of Beast instantiations down.
  struct Continuation {
    std::shared_ptr<Session> self;
    void (Session::*next)(beast::error_code);
    void operator()(beast::error_code error, std::size_t /*bytes*/ = 0) const { ((*self).*next)(error); }
  };
  Continuation then(void (Session::*next)(beast::error_code)) { return {this->shared_from_this(), next}; }

  void drop_after(int ms) {
    deadline_.expires_after(std::chrono::milliseconds(ms));
    deadline_.async_wait([weak = this->weak_from_this()](beast::error_code error) {
      if (const auto self = weak.lock(); self && !error) beast::close_socket(self->socket_.next_layer());
    });
  }

  void on_request(beast::error_code error) {
    if (error == http::error::body_limit) return respond({400, R"({"error":"the body is over 4096 bytes"})"}, false);
    if (error || !parser_) return;
    const auto& request = parser_->get();
    const std::string_view target = request.target();
    const auto wire = ingress::wire_at(target);
    if (!websocket::is_upgrade(request) || !wire) {
      return respond(gateway_.serve(request.method_string(), target, request.body(), clock_()), request.keep_alive());
    }
    wire_ = *wire;
    socket_.binary(wire_ == ingress::Wire::binary);
    socket_.read_message_max(gateway_.limits().readable_bytes());
    socket_.auto_fragment(false);
    socket_.async_accept(request, then(&Session::on_accepted));
  }

  void respond(const match::HttpAnswer& answer, bool keep_alive) {
    response_ = {static_cast<http::status>(answer.status), 11, answer.body};
    response_.set(http::field::content_type, answer.content_type);
    response_.keep_alive(keep_alive);
    response_.prepare_payload();
    http::async_write(socket_.next_layer(), response_, then(&Session::on_responded));
  }

  void on_responded(beast::error_code error) {
    if (!error && response_.keep_alive()) start();
  }

  void on_accepted(beast::error_code error) {
    if (error) return;
    deadline_.cancel();
    parser_.reset();
    socket_.control_callback([this](websocket::frame_type type, beast::string_view payload) {
      if (type != websocket::frame_type::close) gateway_.receive_ping_or_pong(id_, payload.size(), clock_());
    });
    id_ = gateway_.open(*this, wire_, clock_());
    read_next();
  }

  void read_next() {
    buffer_.clear();
    socket_.async_read(buffer_, then(&Session::on_message));
  }

  void on_message(beast::error_code error) {
    if (error) return gateway_.lose(id_, code_sent_for(error), clock_());
    gateway_.receive(id_, {static_cast<const char*>(buffer_.data().data()), buffer_.size()}, socket_.got_binary(),
                     clock_());
    if (!close_code_) read_next();
  }

  // Beast fails the connection itself on these.
  static std::optional<match::CloseCode> code_sent_for(beast::error_code error) {
    if (error == websocket::error::message_too_big) return match::CloseCode::too_big;
    if (error == websocket::error::bad_frame_payload) return match::CloseCode::malformed;
    if (error == websocket::condition::protocol_violation) return match::CloseCode::protocol_error;
    return std::nullopt;
  }

  void write_next() {
    if (!outbox_.empty()) {
      socket_.async_write(boost::asio::buffer(outbox_.front()), then(&Session::on_written));
    } else if (close_code_ && socket_.is_open()) {
      socket_.async_close(static_cast<std::uint16_t>(*close_code_), then(&Session::on_closed));
    }
  }

  void on_written(beast::error_code error) {
    if (error) return;
    unsent_bytes_ -= outbox_.front().size();
    outbox_.pop_front();
    write_next();
  }

  void on_closed(beast::error_code /*error*/) { deadline_.cancel(); }

  websocket::stream<Stream, false> socket_;
  boost::asio::steady_timer deadline_;
  match::Gateway& gateway_;
  Clock clock_;
  beast::flat_buffer buffer_;
  std::optional<http::request_parser<http::string_body>> parser_;
  http::response<http::string_body> response_;
  ingress::Wire wire_ = ingress::Wire::json;
  match::ConnectionId id_ = 0;
  std::deque<std::string> outbox_;
  std::size_t unsent_bytes_ = 0;
  std::optional<match::CloseCode> close_code_;
};

}  // namespace target::host

#include "harness/record/recorder.hpp"

#include <fmt/core.h>

#include <boost/algorithm/string/replace.hpp>
#include <boost/asio/co_spawn.hpp>
#include <boost/asio/connect.hpp>
#include <boost/asio/detached.hpp>
#include <boost/asio/ip/tcp.hpp>
#include <boost/asio/redirect_error.hpp>
#include <boost/asio/signal_set.hpp>
#include <boost/asio/steady_timer.hpp>
#include <boost/asio/use_awaitable.hpp>
#include <boost/asio/write.hpp>

#include "harness/model/files.hpp"
#include "harness/record/tap.hpp"
#include "harness/transport/host_guard.hpp"
#include "harness/transport/tls.hpp"

namespace foulplay {
namespace {

namespace asio = boost::asio;
using asio::use_awaitable;
using asio::ip::tcp;

// What all the connections share.
struct Station {
  const Address& server;
  HarFile& har;
  Digest& digest;
  std::vector<tcp::endpoint> endpoints;
  TlsContext tls;
  int port = 0;
};

// One client's connection, and its own to the server. Whatever a request names, that is the only place where it goes.
class Relay : public std::enable_shared_from_this<Relay> {
 public:
  Relay(Station& station, tcp::socket client)
      : station_(station),
        client_(std::move(client)),
        server_(client_.get_executor()),
        tap_((station.server.tls ? "https://" : "http://") + station.server.host_header(), station.har,
             station.digest) {
    if (station.tls) tls_.emplace(station.tls, station.server.host);
  }

  void start() { run(&Relay::open); }

 private:
  void run(asio::awaitable<void> (Relay::*half)()) {
    asio::co_spawn(client_.get_executor(), (this->*half)(),
                   [self = shared_from_this()](const std::exception_ptr& failure) {
                     boost::system::error_code ignored_error;
                     for (tcp::socket* socket : {&self->client_, &self->server_}) {
                       if (failure) socket->close(ignored_error);
                     }
                   });
  }

  // Empty at the end.
  static asio::awaitable<std::string> read(tcp::socket& socket) {
    std::string bytes(16384, '\0');
    boost::system::error_code error;
    bytes.resize(co_await socket.async_read_some(asio::buffer(bytes), asio::redirect_error(use_awaitable, error)));
    if (error && error != asio::error::eof) throw boost::system::system_error(error);
    co_return bytes;
  }

  asio::awaitable<void> open() {
    std::string first = co_await read(client_);
    if (first.empty()) co_return;
    try {
      co_await asio::async_connect(server_, station_.endpoints, use_awaitable);
      for (tcp::socket* socket : {&client_, &server_}) socket->set_option(tcp::no_delay(true));
      co_await pass_up(std::move(first));
    } catch (const std::runtime_error& error) {
      const auto* system = dynamic_cast<const boost::system::system_error*>(&error);
      station_.digest.say(fmt::format("{} cannot be reached: {}", station_.server.origin(),
                                      system != nullptr ? system->code().message() : error.what()));
      throw;
    }
    run(&Relay::relay_down);
    for (std::string bytes; !(bytes = co_await read(client_)).empty();) co_await pass_up(std::move(bytes));
    server_.shutdown(tcp::socket::shutdown_send);
  }

  asio::awaitable<void> pass_up(std::string bytes) {
    // A server elsewhere may share its address with others, and tell them apart by this.
    for (const char* name : {"127.0.0.1", "localhost"}) {
      if (!may_connect(station_.server.host, {}))
        boost::ireplace_all(bytes, fmt::format("\r\nHost: {}:{}\r\n", name, station_.port),
                            fmt::format("\r\nHost: {}\r\n", station_.server.host_header()));
    }
    tap_.take(true, bytes);
    std::string wire;
    tls_ ? tls_->encrypt(bytes, wire) : wire.swap(bytes);
    co_await asio::async_write(server_, asio::buffer(wire), use_awaitable);
    // The first bytes wait for TLS's handshake.
    while (!bytes.empty()) {
      const std::string answer = co_await read(server_);
      if (answer.empty() || tls_->decrypt(answer, early_)) throw std::runtime_error("it ended the TLS handshake");
      wire.clear();
      tls_->encrypt(bytes, wire);
      co_await asio::async_write(server_, asio::buffer(wire), use_awaitable);
    }
  }

  asio::awaitable<void> relay_down() {
    for (bool ended = false; !ended;) {
      std::string wire = co_await read(server_);
      std::string bytes = std::exchange(early_, {});
      ended = wire.empty() || (tls_ && tls_->decrypt(wire, bytes));
      if (!tls_) bytes = std::move(wire);
      if (!bytes.empty()) tap_.take(false, bytes);
      co_await asio::async_write(client_, asio::buffer(bytes), use_awaitable);
    }
    tap_.take(false, "");
    client_.shutdown(tcp::socket::shutdown_send);
  }

  Station& station_;
  tcp::socket client_;
  tcp::socket server_;
  std::optional<Tls> tls_;
  std::string early_;
  Tap tap_;
};

std::vector<tcp::endpoint> endpoints_of(const Address& server, asio::io_context& io) {
  // Never looked up, so that no resolver can point it elsewhere.
  if (server.host == "localhost")
    return {{asio::ip::address_v4::loopback(), server.port}, {asio::ip::address_v6::loopback(), server.port}};
  boost::system::error_code error;
  const auto found = tcp::resolver(io).resolve(server.host, std::to_string(server.port), error);
  if (error) throw UsageError(fmt::format("--url: {}: {}", server.host, error.message()));
  return {found.begin(), found.end()};
}

asio::awaitable<void> accept_clients(tcp::acceptor& acceptor, Station& station) {
  for (asio::steady_timer pause(acceptor.get_executor());;) {
    boost::system::error_code error;
    tcp::socket client = co_await acceptor.async_accept(asio::redirect_error(use_awaitable, error));
    if (!error) std::make_shared<Relay>(station, std::move(client))->start();
    pause.expires_after(std::chrono::milliseconds(error ? 100 : 0));
    co_await pause.async_wait(use_awaitable);
  }
}

asio::awaitable<void> keep_up(Station& station) {
  constexpr int flushes_to_a_summary = 20;
  asio::steady_timer timer(co_await asio::this_coro::executor);
  bool was_full = false;
  for (std::int64_t flushes = 1;; ++flushes) {
    timer.expires_after(std::chrono::milliseconds(500));
    co_await timer.async_wait(use_awaitable);
    station.har.flush();
    if (flushes % flushes_to_a_summary == 0) station.digest.sum_up();
    if (station.har.is_full() && !std::exchange(was_full, true))
      station.digest.say("the file is full, so traffic is passed on, but no longer recorded");
  }
}

}  // namespace

void record_traffic(const Address& server, int port, const std::filesystem::path& file,
                    const std::function<void(const std::string&)>& say) {
  Digest digest(say);
  std::optional<HarFile> har;
  std::optional<Station> station;
  asio::io_context io;
  std::optional<tcp::acceptor> acceptor;
  try {
    acceptor.emplace(io, tcp::endpoint(asio::ip::address_v4::loopback(), static_cast<std::uint16_t>(port)));
  } catch (const boost::system::system_error& error) {
    throw UsageError(fmt::format("--port {}: {}", port, error.code().message()));
  }
  const std::vector<tcp::endpoint> endpoints = endpoints_of(server, io);
  if (std::ranges::count(endpoints, acceptor->local_endpoint()) > 0)
    throw UsageError("--port: that is the server's own");
  asio::signal_set signals(io, SIGINT, SIGTERM);
  signals.async_wait([&](boost::system::error_code, int) { io.stop(); });
  station.emplace(Station{server, har.emplace(file), digest, endpoints,
                          server.tls ? make_tls_context(server.ca_file) : nullptr, acceptor->local_endpoint().port()});
  const auto rethrow = [](const std::exception_ptr& failure) { std::rethrow_exception(failure); };
  asio::co_spawn(io, accept_clients(*acceptor, *station), rethrow);
  asio::co_spawn(io, keep_up(*station), rethrow);
  say(fmt::format("listening on http://127.0.0.1:{}", station->port));
  io.run();
  har->finish();
  digest.sum_up();
}

}  // namespace foulplay

#include "target/host/server.hpp"

#include <fmt/format.h>
#include <openssl/rand.h>

#include <boost/asio/ip/tcp.hpp>
#include <boost/asio/signal_set.hpp>
#include <iostream>
#include <thread>

#include "target/host/recordings.hpp"
#include "target/host/session.hpp"
#include "target/host/socket.hpp"
#include "target/match/ticker.hpp"

namespace target::host {
namespace {

namespace asio = boost::asio;
using asio::ip::tcp;
using std::chrono::microseconds;
using std::chrono::steady_clock;

ingress::Micros now() { return duration_cast<microseconds>(steady_clock::now().time_since_epoch()).count(); }

std::string random_token() {
  std::array<unsigned char, 16> bytes{};
  if (RAND_bytes(bytes.data(), bytes.size()) != 1) throw std::runtime_error("no randomness for a token");
  return fmt::format("{:02x}", fmt::join(bytes, ""));
}

class Server {
 public:
  explicit Server(const Settings& settings)
      : limits_(settings.limits),
        gateway_(limits_, exchange_, random_token),
        ticker_(limits_, exchange_,
                settings.record_folder.empty() ? match::Ticker::Archive() : archive_in(settings.record_folder)),
        acceptor_(io_, {asio::ip::make_address(settings.address), settings.port}) {}

  void run() {
    signals_.async_wait([this](beast::error_code, int) {
      acceptor_.close();
      gateway_.shut_down(now());
      io_.stop();
    });
    accept();
    std::cout << "listening on http://" << acceptor_.local_endpoint() << '\n' << std::flush;
    {
      const std::jthread tick_thread([this](const std::stop_token& stop) { run_ticks(stop); });
      io_.run();
    }
    ticker_.end_all();
    // Lets the close frames out.
    io_.restart();
    io_.run_for(std::chrono::milliseconds(limits_.close_grace_ms));
  }

 private:
  void accept() {
    acceptor_.async_accept([this](beast::error_code error, tcp::socket socket) {
      if (!acceptor_.is_open()) return;
      // Out of descriptors, most likely. Trying again at once would spin, so the next tick does.
      accept_failed_ = error.failed();
      if (error) return;
      socket.set_option(tcp::no_delay(true), error);
      socket.set_option(tcp::socket::send_buffer_size(limits_.send_buffer_bytes), error);
      std::make_shared<Session<Socket>>(Socket(std::move(socket)), gateway_, now)->start();
      accept();
    });
  }

  void run_ticks(const std::stop_token& stop) {
    const microseconds period(1'000'000 / limits_.tick_hz);
    for (auto due = steady_clock::now(); !stop.stop_requested(); std::this_thread::sleep_until(due)) {
      const auto start = steady_clock::now();
      ticker_.tick();
      asio::post(io_, [this] {
        gateway_.flush(now());
        if (std::exchange(accept_failed_, false)) accept();
      });
      const auto end = steady_clock::now();
      ++exchange_.ticks;
      exchange_.tick_us += duration_cast<microseconds>(end - start).count();
      due += period;
      // Missed ticks are not made up: a burst of them would only deepen an overload.
      if (due < end) {
        ++exchange_.overruns;
        due = end;
      }
    }
  }

  ingress::Limits limits_;
  match::Exchange exchange_;
  match::Gateway gateway_;
  match::Ticker ticker_;
  asio::io_context io_{1};
  tcp::acceptor acceptor_;
  asio::signal_set signals_{io_, SIGINT, SIGTERM};
  bool accept_failed_ = false;
};

}  // namespace

bool is_loopback(const std::string& address) { return asio::ip::make_address(address).is_loopback(); }

void serve(const Settings& settings) { Server(settings).run(); }

}  // namespace target::host

#pragma once

#include <boost/asio/io_context.hpp>
#include <boost/asio/ip/tcp.hpp>
#include <map>
#include <random>

#include "harness/model/address.hpp"
#include "harness/transport/live_time.hpp"
#include "harness/transport/network.hpp"
#include "harness/transport/socket_watch.hpp"
#include "harness/transport/tls.hpp"

namespace foulplay {

// What all the connections of a driver share.
struct Site {
  struct Lookup {
    std::vector<boost::asio::ip::tcp::endpoint> endpoints;
    std::string failure;
  };

  Address address;
  boost::asio::io_context io{BOOST_ASIO_CONCURRENCY_HINT_UNSAFE};
  SocketWatch sockets{io};
  std::optional<SocketWatch> at_leisure;
  std::vector<std::shared_ptr<SocketWatch::Watcher>> unflushed;  // Connections.
  std::map<std::string, Lookup> lookups;
  TlsContext tls;
  std::size_t connections_made = 0;
  Time event_time = live_time();
  std::vector<char> scratch = std::vector<char>(std::size_t{64} * 1024);  // So that an idle connection holds no buffer.
  std::mt19937_64 names{std::random_device()()};
};

// Told after each event on a connection.
class Sleeper {
 public:
  virtual ~Sleeper() = default;
  virtual void wake() = 0;
};

// A request whose target is a whole URL goes there, if the host guard allows it.
std::unique_ptr<Link> open_socket(Site& site, Request request, LinkOptions options, Listener& listener,
                                  std::weak_ptr<Sleeper> sleeper);

}  // namespace foulplay

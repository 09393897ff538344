#pragma once

#include "harness/transport/core.hpp"
#include "target/match/gateway.hpp"
#include "target/match/ticker.hpp"

namespace foulplay {

// The reference target's core behind the harness's Core interface, with both of its halves on one thread.
class TargetCore final : public Core {
 public:
  Response serve(const Request& request) override;
  int connect(Client& client, const Request& request) override;
  void receive(Client& client, std::string_view payload, bool binary) override;
  void receive_ping_or_pong(Client& client, std::size_t bytes) override;
  void disconnect(Client& client) override;
  std::int64_t advance(std::int64_t now_us) override;
  std::optional<std::string> replay_difference() override;

  // Ends every match.
  const std::vector<std::string>& recordings();

 private:
  struct Peer final : target::match::Peer {
    explicit Peer(Client& to) : client(to) {}
    void send(std::string payload) override { client.send(payload); }
    void close(target::match::CloseCode code) override { client.close(static_cast<int>(code)); }
    std::size_t unsent_bytes() const override { return client.unsent_bytes(); }

    Client& client;
    target::match::ConnectionId id = 0;
  };

  std::string next_token();

  target::ingress::Limits limits_;
  target::match::Exchange exchange_;
  target::match::Gateway gateway_{limits_, exchange_, [this] { return next_token(); }};
  std::vector<std::string> recordings_;
  target::match::Ticker ticker_{limits_, exchange_,
                                [this](auto /*match*/, const std::string& text) { recordings_.push_back(text); }};
  std::map<const Client*, Peer> peers_;
  target::engine::Digest tokens_;
  std::int64_t now_us_ = 0;
  std::int64_t next_tick_us_ = 0;
};

}  // namespace foulplay

#include "fuzz/reference/target_core.hpp"

#include <fmt/core.h>

namespace foulplay {

std::string TargetCore::next_token() {
  tokens_.add(1);
  return fmt::format("{0:016x}{1:016x}", tokens_.value(), ~tokens_.value());
}

Response TargetCore::serve(const Request& request) {
  target::match::HttpAnswer answer = gateway_.serve(request.method, request.target, request.body, now_us_);
  return {static_cast<int>(answer.status), std::move(answer.body)};
}

int TargetCore::connect(Client& client, const Request& request) {
  const auto wire = target::ingress::wire_at(request.target);
  if (!wire) return 404;
  Peer& peer = peers_.try_emplace(&client, client).first->second;
  peer.id = gateway_.open(peer, *wire, now_us_);
  return 101;
}

void TargetCore::receive(Client& client, std::string_view payload, bool binary) {
  gateway_.receive(peers_.at(&client).id, payload, binary, now_us_);
}

void TargetCore::receive_ping_or_pong(Client& client, std::size_t bytes) {
  gateway_.receive_ping_or_pong(peers_.at(&client).id, bytes, now_us_);
}

void TargetCore::disconnect(Client& client) { gateway_.lose(peers_.at(&client).id, std::nullopt, now_us_); }

std::int64_t TargetCore::advance(std::int64_t now_us) {
  for (; next_tick_us_ <= now_us; next_tick_us_ += 1'000'000 / limits_.tick_hz) {
    ticker_.tick();
    gateway_.flush(next_tick_us_);
  }
  now_us_ = now_us;
  return next_tick_us_;
}

const std::vector<std::string>& TargetCore::recordings() {
  ticker_.end_all();
  return recordings_;
}

// Each replay is another match in this process, so state that matches share shows here too.
std::optional<std::string> TargetCore::replay_difference() {
  for (const std::string& recording : recordings()) {
    if (const auto result = target::match::replay(recording, true); result.first_difference) {
      return fmt::format("a replay of {} first differs at tick {}",
                         result.differs_without_refused ? "the accepted commands" : "the log",
                         *result.first_difference);
    }
  }
  return "";
}

}  // namespace foulplay

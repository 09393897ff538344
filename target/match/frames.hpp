#pragma once

#include <string>

#include "target/ingress/channel.hpp"
#include "target/match/viewer.hpp"

// The server's messages. Every string in them is one of our own names, so none needs escaping.
namespace target::match {

struct Settlement {
  std::int32_t last_seq = 0;
  ingress::Counts counts;
  std::vector<ingress::Ack> acks;
};

std::string welcome_message(std::string_view match, int seat, std::int64_t tick, int tick_hz, std::int32_t last_seq);
std::string frame_message(const engine::World& world, const Viewer& viewer, const Settlement& settlement);
std::string pong_message(std::int32_t number, std::int64_t tick);

}  // namespace target::match

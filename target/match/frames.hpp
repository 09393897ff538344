#pragma once

#include <string>

#include "target/match/exchange.hpp"

// The server's messages.
namespace target::match {

struct Welcome {
  MatchId match = 0;
  int seat = engine::nobody;
  std::int64_t tick = 0;
  int tick_hz = 0;
  std::int32_t last_seq = 0;
};

struct Settlement {
  std::int32_t last_seq = 0;
  ingress::Counts counts;
  std::vector<ingress::Ack> acks;
};

// How one wire writes them.
struct Spelling {
  std::string (*welcome)(const Welcome& welcome);
  std::string (*frame)(const engine::World& world, const Viewer& viewer, const Settlement& settlement);
  std::string (*pong)(std::int32_t number, std::int64_t tick);
};

extern const Spelling json_spelling;
extern const Spelling packed_spelling;

inline const Spelling& spelling_of(ingress::Wire wire) {
  return wire == ingress::Wire::json ? json_spelling : packed_spelling;
}

// A frame in JSON, and one entity as a frame shows it to its owner.
std::string frame_message(const engine::World& world, const Viewer& viewer, const Settlement& settlement);
std::string entity_json(const engine::Entity& entity);

}  // namespace target::match

#include "target/match/lobby.hpp"

#include "target/flaws/flaws.hpp"

namespace target::match {

const Lobby::Room* Lobby::open(const MatchOptions& options, ingress::Micros now) {
  if (std::ssize(rooms_) >= limits_.max_matches) return nullptr;
  Room& room = rooms_[++last_id_];
  room = {.id = last_id_,
          .tick = std::make_shared<std::atomic<std::int64_t>>(0),
          .seats = std::vector<Seat>(options.seats),
          .empty_since = now};
  for (int seat = 0; seat <= options.seats; ++seat) {
    const std::string& token = room.tokens.emplace_back(new_token_());
    // A scripted seat keeps its place in the list of tokens, but nobody may take it over.
    if (std::ranges::count(options.ai_seats, seat) == 0)
      passes_[token] = {&room, seat < options.seats ? seat : engine::nobody};
  }
  exchange_.notices.post({room.id, Opened{options, room.tick}});
  return &room;
}

std::optional<Lobby::Pass> Lobby::check(std::string_view token) const {
  auto found = passes_.find(std::string(token));
  if (flawed(Flaw::token_prefix_accepted) && !token.empty()) {
    found = std::ranges::find_if(passes_, [&](const auto& pass) { return pass.first.starts_with(token); });
  }
  if (found == passes_.end()) return std::nullopt;
  return found->second;
}

void Lobby::remove_abandoned(ingress::Micros now) {
  std::erase_if(rooms_, [&](const auto& entry) {
    const Room& room = entry.second;
    if (room.connections > 0 || now - room.empty_since < ingress::from_ms(limits_.empty_match_ms)) return false;
    for (const std::string& token : room.tokens) passes_.erase(token);
    exchange_.notices.post({room.id, Removed{}});
    return true;
  });
}

}  // namespace target::match

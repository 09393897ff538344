#include "target/match/ticker.hpp"

namespace target::match {

void Ticker::tick() {
  exchange_.notices.collect(notices_);
  for (const Notice& notice : notices_) heed(notice);
  for (auto& [id, match] : matches_) match.tick();
}

void Ticker::heed(const Notice& notice) {
  if (const auto* opened = std::get_if<Opened>(&notice.what)) {
    matches_.try_emplace(notice.match, notice.match, *opened, limits_, exchange_);
  } else if (const auto* joined = std::get_if<Joined>(&notice.what)) {
    matches_.at(notice.match).admit(*joined);
  } else if (const auto* left = std::get_if<Left>(&notice.what)) {
    matches_.at(notice.match).dismiss(left->connection);
  } else {
    matches_.erase(notice.match);
  }
}

}  // namespace target::match

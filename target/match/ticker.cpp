#include "target/match/ticker.hpp"

namespace target::match {

void Ticker::tick() {
  exchange_.notices.collect(notices_);
  for (const Notice& notice : notices_) heed(notice);
  for (auto& [id, match] : matches_) match.tick();
}

void Ticker::heed(const Notice& notice) {
  if (const auto* opened = std::get_if<Opened>(&notice.what)) {
    matches_.try_emplace(notice.match, notice.match, *opened, limits_, exchange_, static_cast<bool>(archive_));
  } else if (const auto* joined = std::get_if<Joined>(&notice.what)) {
    matches_.at(notice.match).admit(*joined);
  } else if (const auto* left = std::get_if<Left>(&notice.what)) {
    matches_.at(notice.match).dismiss(left->connection);
  } else {
    end(notice.match);
  }
}

void Ticker::end(MatchId id) {
  const auto ended = matches_.extract(id);
  if (const auto& recorder = ended.mapped().simulation().recorder()) archive_(id, recorder->text());
}

void Ticker::end_all() {
  while (!matches_.empty()) end(matches_.begin()->first);
}

}  // namespace target::match

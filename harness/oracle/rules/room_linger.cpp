#include <fmt/core.h>

#include "harness/model/view_document.hpp"
#include "harness/oracle/oracle.hpp"

namespace foulplay {
namespace {

class RoomLinger : public Oracle {
 public:
  using Oracle::Oracle;

  void on_closure(const Closure& closure) override {
    if (closure.ending != ignored && closure.seat < max_players) went_.set(closure.seat), away_.set(closure.seat);
  }
  void on_connecting(int seat) override { went_.reset(seat), away_.reset(seat); }

  void on_round(const Round& round) override {
    const RoomRules& rules = *profile().room;
    // The seat went at some time in the round, so its time may have run for all of that.
    const bool too_soon = round.ended_at > 0 && round.orders.empty() &&
                          round.ended_at - round.began_at < from_ms(*rules.drop_ms) / 10 * 8;
    for (int witness = 0; witness < max_players; ++witness) {
      const View& view = context().views.at(witness);
      const Fields before = std::exchange(rosters_.at(witness), names_at(profile().state, view, rules.roster));
      if (too_soon && !away_[witness] && view.me && rosters_.at(witness).contains(*view.me)) judge(witness, before);
    }
    went_.reset();
  }

 private:
  void judge(int witness, const Fields& before) const {
    for (int seat = 0; seat < max_players; ++seat) {
      const auto& name = context().views.at(seat).me;
      if (!went_[seat] || !name || !before.contains(*name)) continue;
      if (rosters_.at(witness).contains(*name)) {
        tested();
      } else {
        violated({nullptr, none, "the seat of one who went offline",
                  fmt::format("one who goes offline stays a member for {} ms", *profile().room->drop_ms),
                  seat_name(seat) + " was out of the room at once"});
      }
    }
  }

  std::bitset<seat_count> went_;  // In this round.
  std::bitset<seat_count> away_;
  std::array<Fields, max_players> rosters_;  // As each seat was shown it at the last checkpoint.
};

const RegisteredRule<RoomLinger> room_linger({
    .id = "room.linger",
    .severity = "medium",
    .cwe = 841,
    .holds_when = "No way of going offline takes a seat out of the room before its time, as to escape a fight.",
    .remedy = "Let a logout, a close and a lost connection all start the same timer.",
    .needs = "it needs room.lingers",
    .applies = [](const Profile& profile, Mode) -> bool { return profile.room && profile.room->lingers; },
    .borrows = {"room.leftover"},
    .kinship = Kinship::central,
});

}  // namespace
}  // namespace foulplay

#include <fmt/core.h>

#include "harness/model/view_document.hpp"
#include "harness/oracle/oracle.hpp"

namespace foulplay {
namespace {

class RoomAdmission : public Oracle {
 public:
  using Oracle::Oracle;

  void on_round(const Round& round) override {
    if (round.after == nullptr || !applies()) return;
    for (const Order& order : round.orders) {
      if (order.message->scripted && order.call().command == rules().join) joined_.set(order.seat());
    }
    const Order* join = round.lone() != nullptr && round.lone()->call().command == rules().join && rules().join != none
                            ? round.lone()
                            : nullptr;
    if (round.visit && round.visit->action == Action::enter) {
      if (was_barred(round.visit->bar, *round.before)) judge(round, join, round.visit->seated, round.visit->how);
    } else if (join != nullptr && join->call().foul == Foul::outsider) {
      judge(round, join, false, "kicked");
    }
    if (rules().most > 0 && !rules().roster.empty()) count_members(round);
    undisturbed_ = !round.disturbed;
  }

  void on_raced(const Raced& raced) override {
    const std::string_view prize = raced.race == Race::seat     ? "one seat"
                                   : raced.race == Race::ticket ? "one ticket"
                                                                : "a room's places";
    if (raced.admitted <= raced.allowed) return static_cast<void>(tested().slots.emplace(prize));
    const Message knock{.payload = fmt::format("several joins at once ({})", race_names.at(index_of(raced.race)))};
    violated({&knock, none, raced.race >= Race::room ? "full" : std::string(prize),
              fmt::format("{}: at most {} at a time, as when they join in turn", prize, raced.allowed),
              fmt::format("{} were in at once", raced.admitted)});
  }

 private:
  const RoomRules& rules() const { return *profile().room; }

  void count_members(const Round& round) {
    const Views& views = *round.after;
    const Fields listed = names_at(profile().state, views.front(), rules().roster);
    const auto members = std::ranges::count_if(views, [&](const View& view) {
      return (&view == &views.front() || view.cast == profile().cast_of(1)) && view.me && listed.contains(*view.me);
    });
    if (members > rules().most)
      violated({round.suspect == nullptr ? nullptr : round.suspect->message.get(), none, "full",
                fmt::format("a room has at most {} members", rules().most), fmt::format("it lists {}", members)});
  }

  bool was_barred(Bar bar, const Views& views) const {
    const auto inside = [](const View& view) { return view.cast != 0 && view.standing == Standing::member; };
    if (!undisturbed_ || !inside(views.front())) return false;
    // A scenario may begin before the script has brought everybody in.
    const bool script_joins = rules().join != none && profile().cue_of(profile().commands[rules().join].name);
    const auto has_a_place = [&](const View& view) {
      return inside(view) && (&view == &views.front() || !script_joins || joined_[&view - &views.front()]);
    };
    if (bar == Bar::full) return rules().most > 0 && std::ranges::count_if(views, has_a_place) >= rules().most;
    if (bar == Bar::started)
      return rules().open != 0 && views.front().phase != none && (rules().open & bit(views.front().phase)) == 0;
    return rules().password.has_value();
  }

  void judge(const Round& round, const Order* join, bool welcomed, const std::string& bar) {
    const Message knock{.payload = "the steps of a join"};
    const auto report = [&](std::string seen, Fields harm) {
      violated({join != nullptr ? join->message.get() : &knock, none, bar,
                "the room is closed to this newcomer: " + bar, std::move(seen), std::move(harm)});
    };
    if (!round.unexplained.empty()) {
      report(describe(round.unexplained, profile()), harm_in(round, profile()));
    } else if (welcomed || (join != nullptr && obeyed(*join))) {
      report("it was let in", welcomed ? Fields() : harm_in(*join, profile()));
    } else {
      tested().slots.insert(bar);
    }
  }

  std::bitset<seat_count> joined_;  // By the script.
  bool undisturbed_ = true;
};

const RegisteredRule<RoomAdmission> room_admission({
    .id = "room.admission",
    .severity = "high",
    .cwe = 284,
    .holds_when = "A room admits nobody when it is full or has started, nor without its password, nor one whom it has "
                  "banned; and joins that come at once get no more than those that come in turn.",
    .remedy = "Make every check of a join in one place, and hold the place from that check on; a missing password is a "
              "wrong one.",
    .needs = "it needs room.most, room.open, room.password or room.bans",
    .applies = [](const Profile& profile, Mode) -> bool {
      return profile.room &&
             (profile.room->most > 0 || profile.room->open != 0 || profile.room->password || profile.room->bans);
    },
    .opportunistic = true,
});

}  // namespace
}  // namespace foulplay

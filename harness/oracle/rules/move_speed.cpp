#include <fmt/core.h>

#include <cmath>

#include "harness/model/view_document.hpp"
#include "harness/oracle/oracle.hpp"
#include "harness/oracle/pace.hpp"

namespace foulplay {
namespace {

class MoveSpeed : public Oracle {
 public:
  using Oracle::Oracle;

  void on_round(const Round& round) override {
    if (round.ended_at == 0) return;
    for (int seat = 0; seat < max_players; ++seat) {
      Track& track = tracks_.at(seat);
      const Point from = std::exchange(track.position, position_of(profile(), context().views.at(seat)));
      const double speed = speed_of(context().views.at(seat));
      const bool changed_gear = std::exchange(track.speed, speed) != speed;
      const double distance =
          from.empty() || track.position.empty() ? 0 : distance_between(movement(), from, track.position);
      std::vector<const Order*> moves;
      for (const Order& order : round.orders) {
        if (order.call().command == movement().command && order.seat() == seat) moves.push_back(&order);
      }
      // Any other command may be a spell, a push or a respawn.
      const bool only_moves = std::ranges::all_of(round.orders, [&](const Order& order) {
        return order.call().command == movement().command && order.call().foul == Foul::fair;
      });
      if (from.empty() || track.position.empty() || changed_gear || round.renews(seat, Tenure::match) ||
          (distance > 0 && (moves.empty() || !only_moves || !was_asked_for(moves, track.position)))) {
        track.pace = {};
      } else if (!moves.empty()) {
        judge(round, moves, distance, track);
      }
      note_what_is_yet_to_show(round, moves, from, track);
    }
    ended_ = round.ended_at;
  }

 private:
  struct Track {
    Point position;
    double speed = 0;
    Pace pace;
    Point goal;                  // Where the moves so far lead, while the view is not there yet.
    Time unshown_since = never;  // When the first of those was sent.
  };

  const Movement& movement() const { return *profile().movement; }

  double speed_of(const View& view) const {
    if (movement().present_speed.empty()) return movement().speed;
    const Condition::Bound shown{.operand = json::string(movement().present_speed)};
    return std::min(shown.number(brief_document(profile().state, view), {}).value_or(movement().speed),
                    movement().speed);
  }

  Point asked_by(const Order& move) const {
    Point asked;
    for (const std::string& slot : movement().to) {
      const json::value* value = move.call().args.if_contains(slot);
      asked.push_back(value == nullptr ? NAN : number_of(*value).value_or(NAN));
    }
    return asked;
  }

  bool is_at(const Point& position, const Point& place) const {
    return distance_between(movement(), place, position) < 1;
  }

  // Where the client says where it is, any other place is the server's own doing.
  bool was_asked_for(std::span<const Order* const> moves, const Point& position) const {
    return movement().burst == 0 || movement().relative ||
           std::ranges::any_of(moves, [&](const Order* move) { return is_at(position, asked_by(*move)); });
  }

  // A move may show a round late, and must not be charged to that round's time alone.
  void note_what_is_yet_to_show(const Round& round, std::span<const Order* const> moves, const Point& from,
                                Track& track) const {
    // One that takes longer was dropped without a word.
    constexpr Time longest_lag = from_ms(1500);
    if (movement().burst == 0 || from.empty() || track.position.empty()) return;
    if (round.ended_at - longest_lag > track.unshown_since) track.unshown_since = never;
    for (const Order* move : moves) {
      if (move->turned_down()) continue;
      Point goal = asked_by(*move);
      const Point& start = track.unshown_since == never ? from : track.goal;
      if (movement().relative) std::ranges::transform(goal, start, goal.begin(), std::plus());
      track.goal = std::move(goal);
      track.unshown_since = std::min(track.unshown_since, move->sent_at);
    }
    if (track.unshown_since != never && is_at(track.position, track.goal)) track.unshown_since = never;
  }

  void judge(const Round& round, std::span<const Order* const> moves, double distance, Track& track) {
    // A server that moves the seat by itself may have done so since before the last checkpoint showed it.
    const bool driven = movement().burst == 0;
    const Time sent_at = moves.front()->sent_at;
    const Time began = driven ? std::min(ended_, sent_at) - from_ms(250) : std::min(track.unshown_since, sent_at);
    const Limit limit{track.speed * 1.1, movement().burst * 1.1};
    const auto excess = track.pace.add(distance, began, round.ended_at, limit);
    if (!excess) return static_cast<void>(withstood(*moves.back()));
    Fields harm;
    for (const std::string& pointer : movement().position) harm.insert(pointer.substr(pointer.rfind('/') + 1));
    violated({moves.back()->message.get(), movement().command, "",
              fmt::format("at most {} a second, and {} at once", track.speed, movement().burst),
              fmt::format("{} went {:.4g} within {:.3f} s", seat_name(moves.back()->seat()), excess->amount,
                          excess->seconds),
              driven || movement().relative ? harm : Fields()});
  }

  std::array<Track, max_players> tracks_;
  Time ended_ = 0;  // The last round.
};

const RegisteredRule<MoveSpeed> move_speed({
    .id = "move.speed",
    .severity = "high",
    .cwe = 602,
    .holds_when = "No seat gets further than its speed allows, in one jump or in many small steps.",
    .remedy = "Charge each move against a budget of distance that only the server's clock refills.",
    .needs = "it needs movement.speed",
    .applies = [](const Profile& profile, Mode) -> bool {
      return profile.movement && profile.movement->command != none;
    },
});

}  // namespace
}  // namespace foulplay

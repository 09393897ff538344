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
    }
    ended_ = round.ended_at;
  }

 private:
  struct Track {
    Point position;
    double speed = 0;
    Pace pace;
  };

  const Movement& movement() const { return *profile().movement; }

  double speed_of(const View& view) const {
    if (movement().present_speed.empty()) return movement().speed;
    const Condition::Bound shown{.operand = json::string(movement().present_speed)};
    return std::min(shown.number(brief_document(profile().state, view), {}).value_or(movement().speed),
                    movement().speed);
  }

  // Where the client says where it is, any other place is the server's own doing.
  bool was_asked_for(std::span<const Order* const> moves, const Point& position) const {
    return movement().burst == 0 || movement().relative || std::ranges::any_of(moves, [&](const Order* order) {
             Point asked;
             for (const std::string& slot : movement().to) {
               const json::value* value = order->call().args.if_contains(slot);
               asked.push_back(value == nullptr ? NAN : number_of(*value).value_or(NAN));
             }
             return distance_between(movement(), asked, position) < 1;
           });
  }

  void judge(const Round& round, std::span<const Order* const> moves, double distance, Track& track) {
    // A server that moves the seat by itself may have done so since before the last checkpoint showed it.
    const bool driven = movement().burst == 0;
    const Time began = driven ? std::min(ended_, moves.front()->sent_at) - from_ms(250) : moves.front()->sent_at;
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

#pragma once

#include <bitset>

#include "harness/model/history.hpp"
#include "harness/oracle/round.hpp"

namespace foulplay {

// Who is in the room. Play says who was put where; who has left since is read from what the server obeyed.
class Attendance {
 public:
  Attendance(const Profile& profile, Views& views) : profile_(profile), views_(views) {}

  void note_arrival(int seat) { arrived_.set(seat); }
  void note_closure(const Closure& closure);
  // Whether the seat has connected in this round, while another stayed.
  bool came_alone(int seat) const;

  // Drops the changes that somebody's coming or going may have caused, and adds the bystanders who were cut off.
  void account_for_moves(Round& round, std::vector<Change>& changes);
  // Once the round has been judged.
  void update(const Round& round, bool changed);

  // Roles that were only cast, and not read from the view, may have passed to another seat.
  bool disturbed() const { return disturbed_; }

 private:
  bool may_move_seats(const Order& order) const;
  bool may_have_come_in(const Order& order, bool changed) const;
  void note_dealings(const Order& order);
  void account_for_outsiders(Round& round, std::vector<Change>& changes) const;
  void allow_for_late_news(const Round& round, std::vector<Change>& changes, bool somebody_went);
  int kicked_by(const Order& order) const;
  void doubt(int seat);

  const Profile& profile_;
  Views& views_;
  std::bitset<seat_count> arrived_;  // In this round, as are the next two.
  std::bitset<seat_count> closed_;
  std::bitset<seat_count> excused_;
  std::bitset<seat_count> has_dealings_;
  std::bitset<seat_count> unaware_;  // Of the last round's departure, for all that their views show.
  bool disturbed_ = false;
};

}  // namespace foulplay

#pragma once

#include <ranges>

#include "harness/model/view_document.hpp"
#include "harness/play/intruder.hpp"
#include "harness/play/player.hpp"
#include "harness/play/side_match.hpp"
#include "harness/play/turnstile.hpp"

namespace foulplay {

// What a play shares with those beside it on a live server.
struct Company {
  Admission* admission = nullptr;
  Turnstile* turnstile = nullptr;
  std::function<bool()> may_give_way;
  std::function<std::string()> new_output;  // The server's, since the last call; if the profile asks for it.
  // With this, the play is a load run's: it seats just the scenario's players, and tells how long each took to join.
  std::function<void(int seat, Time took)> on_joined;
};

// One scenario being played on a fresh match.
class Play final : public Actor {
 public:
  Play(const Profile& profile, const Scenario& scenario, Network& network, History& history, Company company = {});
  ~Play() override;

  void poll() override;
  Time deadline() const override { return lane_.waiter.deadline(); }
  bool done() const override { return lane_.task.done(); }
  Course course() const;
  bool seated() const { return course_.seated_at != never; }
  std::int64_t next_seq(int seat) const { return seats_.at(seat).next_seq(); }
  bool has_played_every_step() const { return next_step_ == scenario_.steps.size() && is_between_steps_; }
  // For whoever takes the seats over, once the lobby is done.
  Match& match() { return match_; }
  Player& player(int seat) { return seats_.at(seat); }

  // While it is set, the play does not end at its last step, but waits for its scenario to gain more.
  bool open_ended = false;

 private:
  // The seats of one room: the one under test, or its neighbour.
  struct Room {
    MatchTicket ticket;
    int first = 0;
    int size = 0;

    auto seats() const { return std::views::iota(first, first + size); }
  };

  // Of one step of the script.
  struct Progress {
    std::map<std::string, std::set<int>> captured;  // By these seats.
    bool moved = false;                             // In this pass, a call went unrefused.
  };

  Task run();
  Task play_steps();
  Task perform(std::size_t index);
  Task perform_seated(const Step& step, std::size_t index);
  Task take_seat(int index);
  Task check(bool rush = false);
  Task send(const Step& step, std::size_t index, Player::Purpose purpose = Player::Purpose::trial);
  Step with_last_values(Step step) const;
  Task deliver(Player& seat, Parcel parcel, bool rush);
  Task keep_streaming(const Step& step, std::size_t index);
  Task take_turnstile();
  Task repeat(const Step& step, std::size_t index);
  Task spend(const Step& step, std::size_t index);
  Task resume_reading(Player& seat);
  Task arrange_turn(const Step& step, std::size_t index);
  Task intrude(const Step& step, std::size_t index);
  void send_as_intruder(const Step& step, std::size_t index);
  Task barge(const Step& step, std::size_t index);
  Task overfill();
  Task take_over(Player& seat);

  Task fill(Room& room, Standing standing);
  Task stage(Room& room);
  Task play_script_step(Room& room, std::size_t position, bool& arrived);
  Task play_cue(Room& room, const ScriptStep& step, const Cue& cue, int seat, Progress& progress);
  bool has_arrived(const Room& room, std::size_t position) const;
  bool is_in(const Room& room, Phases phases) const;
  void share(Room& room, int from);

  // The seat of the room that is to play the step; none, if the step names a role that nobody has.
  int cast(const Step& step, const Room& room) const;
  Task find_player(const Step& step, int& seat);
  Task bring_outsider(Outsider kind, const Step& step, int& seat);
  Task enter(const Step& step, std::size_t index);
  void note_moves(const Parcel& parcel);

  Task depart(Player& seat, Departure departure);
  Task log_in_twice(const Step& step, std::size_t index);
  Task start_new_room();
  Task take_census(const Step& step, std::size_t index);
  Task audit();
  Task show_all(bool after_relog);
  void assert_invariants();

  Task take_up_position(const Step& step, std::size_t index);
  Task walk(int seat, Point goal, std::size_t index);
  Task wear_down(const Step& step, std::size_t index);
  void lend_eyes(int from, Player& to);

  Task play_aside(const Step& step, std::size_t index);
  void stand_by();
  Task take_side_ticket(bool must_be_unused);
  void put_away(TrialClient& client, bool needed_a_seat);
  Situation situation_of(TrialClient& client);
  void send_calls(TrialClient& client, const Step& step);
  Task see_off(TrialClient& client, const Step& step);
  Time a_glance() const;
  Task make_trial(const Step& step, std::size_t index);
  Task send_packets(const Step& step, std::size_t index);
  Task misjoin(const Step& step, std::size_t index);
  Task bring_trespasser(const Step& step, int victim);
  Task trespass(const Step& step, std::size_t index);

  Task time_step(const Step& step, std::size_t index);
  Task watch(Step step, std::size_t index, Time at_least, std::optional<Time>& longest);
  Task play_to_its_end(const Step& step, std::size_t index, bool& done);
  Task swamp(const Step& step, std::size_t index);
  Task keep_sending(const Step& step, int seat, Time gap, std::size_t index, const bool& enough);

  void release_turnstile();

  bool is_deserted() const;

  const Scenario& scenario_;
  Match match_;
  Course course_;
  std::size_t step_ = 0;
  std::size_t next_step_ = 0;
  bool is_between_steps_ = false;
  Turnstile* turnstile_;
  std::function<std::string()> new_output_;
  std::function<void(int, Time)> on_joined_;
  Room room_;
  std::optional<Room> neighbours_;
  std::map<int, Player> seats_;
  std::optional<Intruder> intruder_;  // Stays until the next check.
  std::optional<SideMatch> side_;
  json::object side_variables_;  // Of its first seat.
  std::optional<TrialClient> trespasser_;
  std::array<json::object, seat_count> claimed_;  // The variables of the last message from a client with no seat.
  std::array<std::shared_ptr<const Message>, seat_count> last_sent_;
  std::map<int, json::object> last_args_;  // Of each command's last plain use.
  std::shared_ptr<const Message> exposed_;
  std::shared_ptr<const Message> last_case_;
  std::optional<std::string> refusal_;  // The reason in the latest numbered one.
  int former_ = none;                   // The seat that last left the room, or was kicked.
  std::size_t repeating_ = 0;           // The latest repeat step: what its turns find needs it too.
  Time paid_by_ = 0;                    // By when all that was promised for later will have come.
  int turn_ = 0;
  bool unchecked_ = true;
  bool stirred_ = false;      // Since the last check, there was more than refused commands.
  bool had_absence_ = false;  // Since the last check, a seat has been away.
  bool just_came_back_ = false;
  bool sent_in_vain_ = false;  // The one step since the last check came to nothing that could be sent.

  int last_mover_ = none;  // Since the last check.

  Lane lane_{run()};
};

}  // namespace foulplay

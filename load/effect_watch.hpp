#pragma once

#include "harness/play/match.hpp"
#include "load/tally.hpp"

namespace foulplay {

// Times one of a match's commands at a time, until it shows in its sender's view and in another seat's.
class EffectWatch {
 public:
  EffectWatch(const Match& match, int seats, Experience& experience)
      : match_(match), seats_(seats), experience_(experience) {}

  void sent(const Order& order, Time due);
  void heard(const Heard& heard);
  void settled(const Order& order);
  void refused(int seat);

 private:
  struct Onlooker {
    int seat = 0;
    Latencies* latencies = nullptr;
    json::array subject;  // As last shown.
    Time shown_at = never;
    bool was_updated = false;  // Since the command settled.
  };

  // What the command is about, as the seat sees it now.
  json::array subject_for(int seat) const;
  void conclude();

  const Match& match_;
  int seats_;
  Experience& experience_;
  std::vector<Onlooker> onlookers_;  // Those that have yet to be timed.
  const Command* command_ = nullptr;
  std::shared_ptr<const Message> message_;
  json::object holes_;
  std::vector<EntityKey> named_;
  bool in_the_world_ = false;
  bool vague_ = false;  // The profile does not say what it changes.
  Time due_ = 0;
  Time settled_at_ = never;
  bool has_a_successor_ = false;
  Time others_busy_until_ = 0;  // A later command may be showing until then.
};

}  // namespace foulplay

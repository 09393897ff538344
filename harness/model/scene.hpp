#pragma once

#include "harness/model/history.hpp"

namespace foulplay {

// Where a match stands, as its History so far has it. Play keeps one to choose its moves, and the referee its own.
class Scene {
 public:
  explicit Scene(const Profile& profile);

  void follow(const Event& event);
  // The server has shown more entities than are worth the memory.
  bool overwhelmed() const;

  Views views;
  std::array<json::object, seat_count> variables;
  Entities roster;  // Every entity that any seat was ever shown, as last shown.
  std::set<EntityKey> changed_hands;

  // If the profile keeps messages: those of the round in hand, and those of the last.
  struct Received {
    int seat = 0;
    std::shared_ptr<const json::value> message;
    bool answers_query = false;
    Time at = 0;
  };
  struct Post {
    std::vector<Received> messages;
    std::size_t bytes = 0;
    bool whole = true;  // None was left out for want of room.
  };
  Post post;
  Post last_post;

 private:
  void hear(const Heard& heard);
  void name(int seat, const json::value& me);
  void fold(const Heard& heard, View& view);
  void enlist(const std::shared_ptr<const Entity>& entity);
  void take_stock(View& view) const;
  void show(const Update& update, View& view);
  void forget_the_departed();
  void forget_the_guest();

  const Profile& profile_;
  bool doubled_ = false;  // In this round, the guest is a seat's second login.
  std::size_t roster_bytes_ = 0;
  std::size_t folded_bytes_ = 0;  // Of the events that may have grown a view.
};

}  // namespace foulplay

#pragma once

#include "harness/model/history.hpp"

namespace foulplay {

// Where a match stands, as its History so far has it. Play keeps one to choose its moves, and the referee its own.
class Scene {
 public:
  explicit Scene(const Profile& profile) : profile_(profile) {}

  void follow(const Event& event);
  // The server has shown more entities than are worth the memory.
  bool overwhelmed() const;

  Views views;
  std::array<json::object, seat_count> variables;
  Entities roster;  // Every entity that any seat was ever shown, as last shown.
  std::set<EntityKey> changed_hands;

 private:
  void show(const Update& update, View& view);
  void forget_the_departed();

  const Profile& profile_;
  std::size_t roster_bytes_ = 0;
};

}  // namespace foulplay

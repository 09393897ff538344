#pragma once

#include "harness/model/scene.hpp"
#include "harness/oracle/round.hpp"
#include "harness/oracle/verdict_log.hpp"

namespace foulplay {

struct Leaks {
  std::vector<VerdictLog::Violation> found;
  Fields looked_for;
};

// The private fields that another's entity shows.
Leaks private_fields_of(const Profile& profile, int onlooker, const Entity& entity);

// The leaks that depend on roles, phases and standing. Those are known only at checkpoints, so these are judged once a
// round is over.
class RoomLeaks {
 public:
  explicit RoomLeaks(const Profile& profile) : profile_(profile) {}

  // Another's entity, of a group that has private fields.
  void withhold(int onlooker, std::shared_ptr<const Entity> entity);
  Leaks judge(const Round& round, const Scene::Post& post);

 private:
  void look_at_entities(const Round& round);
  void look_for_private_values(const Round& round, int owner, const Scene::Received& received);
  void look_for_dealt_items(const Round& round, int owner, const Scene::Received& received);
  void look_for_hidden_values(const Round& round, int knower, const Scene::Received& received);
  void look_for_former_members(const Round& round, const Order& order);

  // Of an item that is one of a kind. It is a leak if the item is still held a round later, or was discarded.
  struct Sighting {
    int owner = 0;
    int value = 0;
    std::optional<json::value> item;
    VerdictLog::Violation leak;
  };

  const Profile& profile_;
  std::vector<Sighting> sightings_;
  std::map<int, json::array> discarded_;  // In this round, from each list that is one of a kind.
  std::vector<std::pair<int, std::shared_ptr<const Entity>>> withheld_;
  Leaks leaks_;
};

}  // namespace foulplay

#pragma once

#include "harness/oracle/round.hpp"

namespace foulplay {

// What may be changing by itself, because the profile says so or because an earlier command set it going.
class Mask {
 public:
  explicit Mask(const Profile& profile);

  void widen(const Order& order);
  // Something that an earlier command produced may have orders of its own.
  void adopt(const EntityKey& key) { wholly_.insert(key); }

  bool covers(int seat, std::string_view field) const;
  bool covers(const EntityKey& key, std::string_view field) const;

 private:
  const Profile& profile_;
  Fields anywhere_;
  std::array<Fields, seat_count> of_seat_;
  std::map<EntityKey, Fields> of_entity_;
  std::set<EntityKey> wholly_;
};

}  // namespace foulplay

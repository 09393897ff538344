#pragma once

#include "harness/oracle/mask.hpp"

namespace foulplay {

// Works out how far each balance may have moved in a round, from the costs, gains and transfers that the profile
// declares. Whatever is uncertain widens the range.
class Bookkeeper {
 public:
  Bookkeeper(const Profile& profile, const Mask& mask) : profile_(profile), mask_(mask) {}

  std::vector<Account> balance(const Round& round);

 private:
  void allow_for_drift(const Round& round, std::vector<Account>& accounts) const;
  bool is_left_to_conservation(const Order& order, const Account& account) const;
  void post(const Order& order, const Round& round, std::vector<Account>& accounts);
  void post_cost(const Order& order, const Amount& cost, const Round& round, std::vector<Account>& accounts) const;
  void post_gain(const Order& order, const Amount& gain, const Round& round, Account& account);
  Range worth(const Order& order, const Amount& amount, const Round& round, const std::set<EntityKey>& spent) const;

  const Profile& profile_;
  const Mask& mask_;
  std::map<std::pair<int, int>, double> owed_;             // Refunds still to come, by seat and balance.
  std::map<const Amount*, std::set<EntityKey>> promised_;  // An entity is refunded once, however often it is asked.
  std::set<EntityKey> removed_;                            // By earlier commands of this round.
};

}  // namespace foulplay

#pragma once

#include "harness/model/scene.hpp"
#include "harness/oracle/round.hpp"

namespace foulplay {

// Evidence that carries no sequence number: refusals, acceptances and announcements that the profile knows by
// pattern. They may trail the answer to a later message, so they are matched to orders only once a round is over, and
// only where the numbers leave one way to do it.
struct Announcements {
  std::vector<Change> heard;           // By members other than the sender.
  std::vector<Change> impersonations;  // In the name of a seat that sent nothing.
};

// Sets the outcomes that the round's messages settle.
Announcements read_signs(const Profile& profile, const Scene& scene, std::vector<Order>& orders);

// For a round in which nothing was sent: the signs of commands that the seat has been given all the same.
Fields unprompted_signs(const Profile& profile, const Scene& scene, int seat);

// Whether its sender has been sent a refusal that may be for it, so far in this round.
bool may_be_refused(const Profile& profile, const Scene& scene, const Order& order);

}  // namespace foulplay

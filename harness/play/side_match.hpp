#pragma once

#include "harness/play/trial_client.hpp"

namespace foulplay {

// A match beside the scenario's, so that what its clients do there cannot spoil that one. Each part throws BrokeOff.
class SideMatch {
 public:
  explicit SideMatch(TaskContext& context) : context_(context) {}

  Task open(int seats, std::int64_t seed) { return ticket_.open(context_, seats, seed); }
  Task enrol(int index, json::object& variables, Newcomer newcomer = {}) {
    return ticket_.enrol(context_, index, false, variables, std::move(newcomer));
  }
  // The first seat, which may have to make the room.
  Task seat_host() {
    json::object variables;
    co_await enrol(0, variables);
    TrialClient& client = host.emplace(context_, std::move(variables), context_.profile.cast_of(0));
    co_await client.connect(client.handshake());
    co_await client.await_greetings(patience);
    if (!client.is_in()) throw BrokeOff("the first seat of another match could not join", false);
    ticket_.share(context_.profile, client.variables());
  }

  std::optional<TrialClient> host;

 private:
  TaskContext& context_;
  MatchTicket ticket_;
};

}  // namespace foulplay

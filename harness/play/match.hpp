#pragma once

#include "harness/codec/symbols.hpp"
#include "harness/model/result.hpp"
#include "harness/model/scene.hpp"
#include "harness/transport/task_context.hpp"

namespace foulplay {

// What the seats of one match share.
class Match : public TaskContext, public Scene {
 public:
  Match(const Profile& played, Network& through, History& history)
      : TaskContext(played, through), Scene(played), history_(history) {}

  void record(Event&& event) {
    follow(event);
    if (overwhelmed()) trouble = "the match's entities have outgrown the limit of 4 MiB, or its events that of 16 MiB";
    history_.record(std::move(event));
  }
  void transcribe(int seat, std::string_view frame, std::span<const std::string> messages) {
    if (messages.empty()) record(Said{seat, false, frame});
    for (const std::string& message : messages) record(Said{seat, false, message});
  }

  Situation situation(int seat, int eyes = none) const {
    return {profile, views, variables, roster, seat, eyes == none ? seat : eyes, adapters.at(seat)};
  }
  void break_off_if_troubled() const {
    if (!trouble.empty()) throw BrokeOff(trouble, false);
  }

  // A server may drop a client that has too much waiting for it, and in a burst even a quick reader has.
  bool may_be_swamped() const { return largest_message * sent_in_round > std::size_t{512} * 1024; }

  std::array<AdapterLink*, seat_count> adapters{};  // Each player's own.
  std::string unsendable;
  std::size_t largest_message = 0;
  std::size_t sent_in_round = 0;
  Time slowest_barrier = 0;
  Time kept_quiet = 0;  // In all, by the profile's `quiet`.
  // The server also sends unasked what it answers the query with, so that an answer may be an earlier one's.
  bool pushes_answers = false;
  bool ignores_pings = false;
  // The server went past one of our limits, so nothing more can be judged.
  std::string trouble;
  // Told of each order as it settles.
  std::function<void(const Order&)> on_settled;

 private:
  History& history_;
};

}  // namespace foulplay

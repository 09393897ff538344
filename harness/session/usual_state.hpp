#pragma once

#include <cstring>

#include "harness/model/history.hpp"
#include "harness/model/unwrapped.hpp"

namespace foulplay {

// Most of a server's snapshots begin alike, and so can be told from its other messages with no parsing.
class UsualState {
 public:
  // From a message that has been read, and that has state.
  void learn(const Profile& profile, const Unwrapped& message);
  // Whether it is a snapshot that answers nothing.
  bool recognises(const Unwrapped& message) const {
    return !start_.empty() && message.text.starts_with(start_) && message.head == head_ &&
           (answer_key_.empty() ||
            memmem(message.text.data(), message.text.size(), answer_key_.data(), answer_key_.size()) == nullptr);
  }

 private:
  std::string head_;
  std::string start_;
  std::string answer_key_;  // Unless the start rules an answer out, a message that has this may hold one.
  int lessons_ = 0;
};

}  // namespace foulplay

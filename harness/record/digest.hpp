#pragma once

#include <functional>
#include <map>
#include <set>

#include "harness/draft/packets.hpp"

namespace foulplay {

// Tells the user what has been recorded so far, and what a draft would still lack.
class Digest {
 public:
  explicit Digest(std::function<void(const std::string&)> say) : say_(std::move(say)) {}

  // `player` is anything that tells connections apart.
  void note(const std::string& player, std::string_view url, bool sent, std::string_view frame, bool binary);
  // Says it only if there has been news since the last time.
  void sum_up();
  void say(const std::string& line) const { say_(line); }

 private:
  std::function<void(const std::string&)> say_;
  std::map<std::string, int> players_;
  std::map<std::string, std::set<int>> commands_;  // With those who sent each.
  std::set<std::string> events_;
  bool has_refusal_ = false;
  bool has_news_ = false;
};

}  // namespace foulplay

#pragma once

#include "harness/model/result.hpp"

namespace foulplay {

// The steps that have killed the server. They would do so again, and hide whatever else there is to find.
class Killers {
 public:
  // `alone` says that it needed no step before it.
  void add(const Finding& death, const Step& step, bool alone);
  // With a wait in place of each step that is like one of them.
  Scenario defused(const Profile& profile, Scenario scenario) const;

 private:
  bool is_like_a_corruption(const Profile& profile, const Step& step) const;
  bool is_like_a_command(const Scenario& scenario, const Step& step) const;
  bool is_like_an_aside(const Step& step) const;

  std::map<std::string, std::vector<Step>> asides_;       // By where the server died, as is the next.
  std::map<std::string, std::vector<Step>> corruptions_;  // By where the server died; "" if it did not say.
  std::vector<Scenario> commands_;                        // Of one well-formed step each.
  int deadly_frames_ = 0;
};

}  // namespace foulplay

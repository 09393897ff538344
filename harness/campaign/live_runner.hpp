#pragma once

#include "harness/campaign/judged_play.hpp"
#include "harness/campaign/lanes.hpp"
#include "harness/process/own_server.hpp"

namespace foulplay {

// Plays scenarios side by side over sockets, each in its own match.
class LiveRunner final : public Runner {
 public:
  // `own` is null for a server that is not ours to start.
  LiveRunner(Address address, OwnServer* own, MatchOptions options)
      : address_(std::move(address)), own_(own), options_(std::move(options)) {}

  std::vector<PlayResult> play(const Profile& profile, std::span<const Scenario> scenarios,
                               const Batch& batch) override;
  bool restart() override;
  std::string server_output() const override { return own_ == nullptr ? "" : own_->last_output(); }
  Mode mode() const override { return Mode::live; }

 private:
  class Flight;

  std::vector<PlayResult> fly(const Profile& profile, std::span<const Scenario> scenarios, const Batch& batch);
  std::vector<PlayResult> play_in_own_world(const Profile& profile, std::span<const Scenario> scenarios,
                                            const Batch& batch);
  bool respawn();

  Address address_;
  OwnServer* own_;
  MatchOptions options_;
  Admission admission_;
  std::optional<Lanes> lanes_;
  Fields wanting_anyway_;  // The titles of the scenarios for which even a fresh world has too little.
  bool has_died_ = false;
  bool just_started_ = own_ != nullptr;
  int dropped_among_ = 0;  // So many matches were in flight when one lost the server as it joined.
};

}  // namespace foulplay

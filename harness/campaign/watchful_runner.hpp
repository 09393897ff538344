#pragma once

#include "harness/campaign/death_inquiry.hpp"
#include "harness/campaign/killers.hpp"

namespace foulplay {

// A runner that notices when the server dies, has the death traced, and goes on if the server comes back. It also
// gathers the secrets of every match, for redaction.
class WatchfulRunner final : public Runner {
 public:
  explicit WatchfulRunner(Runner& inner) : inner_(inner) {}

  std::vector<PlayResult> play(const Profile& profile, std::span<const Scenario> scenarios,
                               const Batch& batch) override;
  bool restart() override { return inner_.restart(); }
  Mode mode() const override { return inner_.mode(); }
  std::string server_output() const override { return inner_.server_output(); }

  // A fresh match, with no steps.
  PlayResult try_joining(const Profile& profile, const Batch& batch = {});
  // At the end of a run: waits for what the last inputs may yet do.
  void linger(const Profile& profile);

  // The server is dead for good, or has died too often to go on.
  bool given_up() const { return given_up_; }
  const std::vector<Finding>& deaths() const { return deaths_; }
  const std::vector<std::string>& secrets() const { return secrets_; }

 private:
  std::vector<PlayResult> play_inner(const Profile& profile, std::span<const Scenario> scenarios, const Batch& batch);
  void remember(std::span<const Scenario> scenarios, std::span<const PlayResult> results);
  // Returns the index of a scenario that must not be played again.
  std::optional<std::size_t> investigate(const Profile& profile, std::span<const Scenario> scenarios,
                                         std::span<const PlayResult> results);

  Runner& inner_;
  bool given_up_ = false;
  int deaths_seen_ = 0;
  int deaths_untraced_ = 0;
  std::vector<Finding> deaths_;
  Killers killers_;
  std::vector<DeathInquiry::Suspect> recent_;  // From earlier batches too.
  std::vector<std::string> secrets_;
};

}  // namespace foulplay

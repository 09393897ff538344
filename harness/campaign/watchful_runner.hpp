#pragma once

#include "harness/model/result.hpp"

namespace foulplay {

// A runner that notices when the server dies, traces the death to an input, and goes on if the server can be
// restarted. It also gathers the secrets of every match, for redaction.
class WatchfulRunner final : public Runner {
 public:
  explicit WatchfulRunner(Runner& inner) : inner_(inner) {}

  std::vector<PlayResult> play(const Profile& profile, std::span<const Scenario> scenarios,
                               const Progress& progress) override;
  bool restart() override { return inner_.restart(); }
  Mode mode() const override { return inner_.mode(); }
  std::string server_output() const override { return inner_.server_output(); }

  // Empty if a fresh match can be joined; otherwise why not.
  std::string trouble_joining(const Profile& profile);

  // The server is dead for good, or has died too often to go on.
  bool given_up() const { return given_up_; }
  const std::vector<Finding>& deaths() const { return deaths_; }
  const std::vector<std::string>& secrets() const { return secrets_; }

 private:
  struct Suspect {
    std::size_t index;
    PlayResult::Exposure exposure;
  };

  std::vector<PlayResult> play_inner(const Profile& profile, std::span<const Scenario> scenarios,
                                     const Progress& progress);
  bool died(const Profile& profile, std::span<const PlayResult> results);
  // Returns the index of the scenario to blame.
  std::optional<std::size_t> investigate(const Profile& profile, std::span<const Scenario> scenarios,
                                         std::span<const PlayResult> results);
  std::optional<PlayResult::Exposure> kills(const Profile& profile, std::span<const Scenario> scenarios);
  const Suspect& narrow_down(const Profile& profile, std::span<const Scenario> scenarios,
                             std::span<const Suspect> suspects);
  Scenario defused(const Profile& profile, Scenario scenario) const;
  void record_death(const Scenario& scenario, const PlayResult::Exposure& exposure, std::string seen);

  Runner& inner_;
  bool given_up_ = false;
  int restarts_ = 0;
  std::vector<Finding> deaths_;
  std::vector<Step> killers_;
  std::string last_words_;
  std::vector<std::string> secrets_;
};

}  // namespace foulplay

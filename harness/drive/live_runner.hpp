#pragma once

#include "harness/drive/address.hpp"
#include "harness/drive/table.hpp"

namespace foulplay {

// Plays scenarios side by side over sockets, each in its own match.
class LiveRunner final : public Runner {
 public:
  // Starts the server afresh and returns where it listens. Empty for a server that is not ours to start.
  using Restart = std::function<Address()>;

  LiveRunner(Address address, Restart restart, TableOptions options)
      : address_(std::move(address)), restart_(std::move(restart)), options_(options) {}

  std::vector<PlayResult> play(const Profile& profile, std::span<const Scenario> scenarios,
                               const Progress& progress) override;
  bool restart() override;
  Mode mode() const override { return Mode::live; }

 private:
  Address address_;
  Restart restart_;
  TableOptions options_;
};

}  // namespace foulplay

#pragma once

#include <list>

#include "harness/transport/core.hpp"
#include "harness/transport/network.hpp"

namespace foulplay {

// Links to a core in this process, on a fake clock that jumps to whatever is due next.
class InProcessNetwork final : public Network {
 public:
  explicit InProcessNetwork(std::unique_ptr<Core> core);
  ~InProcessNetwork() override;

  Time now() const override { return now_; }
  const Address& home() const override {
    static const Address here{.scheme = "http", .host = "localhost"};
    return here;
  }
  std::string new_match_name() override { return "match" + std::to_string(++matches_); }
  std::unique_ptr<Link> open(const Request& request, LinkOptions options, Listener& listener) override;

  // Until the actor is done.
  void run(Actor& actor);
  Core& core() { return *core_; }

  class Pipe;

 private:
  std::list<Pipe> pipes_;
  std::list<Pipe> abandoned_;  // The core may still hold them.
  std::unique_ptr<Core> core_;
  Time now_ = 0;
  int matches_ = 0;
};

}  // namespace foulplay

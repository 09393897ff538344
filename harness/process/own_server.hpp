#pragma once

#include "harness/model/address.hpp"
#include "harness/process/child.hpp"

namespace foulplay {

struct ResourceUse {
  double cpu_seconds = 0;
  double resident_mib = 0;
};

// A server that we start, restart and always stop, with every process that it starts in turn.
class OwnServer {
 public:
  using Readiness = bool (*)(const Address&);

  // It is ready once its port accepts. Without a host in `address`, that is the first URL that it prints.
  // Throws UsageError.
  OwnServer(std::vector<std::string> command, Address address, Readiness accepts);
  ~OwnServer() { stop(); }

  void restart();
  const Address& address() const { return address_; }
  std::string url() const { return address_.url(); }
  std::string last_output() const;
  // What it has printed past `read`, which then moves to the end. At most the last 64 KiB of that.
  std::string output_since(std::uintmax_t& read) const;
  ResourceUse resource_use() const;

 private:
  void stop();
  bool find_address();

  std::vector<std::string> command_;
  Address address_;
  Readiness accepts_;
  bool prints_address_;
  ScratchFolder folder_;
  std::unique_ptr<Child> child_;
};

}  // namespace foulplay

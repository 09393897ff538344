#pragma once

#include "harness/model/result.hpp"
#include "harness/process/child.hpp"

namespace foulplay {

// V8's coverage of a server that we start, over all of its Node processes and restarts.
class NodeCoverage {
 public:
  NodeCoverage();

  // NAME=VALUE, for the server. Anything but Node ignores it.
  std::string environment() const;
  // Adds the totals and what was never reached to the run, and writes it all to `details`. Returns whether there was
  // any.
  bool report(RunResult& run, const std::filesystem::path& details) const;

 private:
  ScratchFolder folder_;
};

// The text of a file under fuzz/campaign/node, built into the program.
std::string_view node_agent_text(std::string_view file);

}  // namespace foulplay

#pragma once

#include "harness/process/own_server.hpp"
#include "harness/transport/task_context.hpp"

namespace foulplay {

inline constexpr std::string_view rate_suffix = "_per_second";

// Looks at the server: its use of the machine if it is ours, and the profile's [metrics].
class ServerSampler {
 public:
  explicit ServerSampler(const OwnServer* server) : server_(server) {}

  // Adds a row, if there is anything to see. A counter also gets its rate since the row before.
  Task sample(TaskContext& context, Time offset);

  json::array rows;

 private:
  // Nothing, the first time.
  std::optional<double> rate_of(const std::string& name, double count, Time now);

  const OwnServer* server_;
  double cpu_seconds_ = 0;
  std::map<std::string, std::pair<double, Time>> last_;
};

// The first, last and highest of each column of such rows.
json::object server_figures(const json::array& rows);

}  // namespace foulplay

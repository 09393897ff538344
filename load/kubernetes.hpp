#pragma once

#include "harness/model/json.hpp"

namespace foulplay {

struct ClusterRun {
  std::string image;
  std::vector<std::string> arguments;  // Of `foulplay load`, but for its start and its --out.
  std::vector<std::string> headers;    // Their names. The values come from a Secret.
  json::object files;                  // By their names in the pods' folder.
  int shards = 1;
  std::int64_t start_at = 0;  // In seconds since 1970.
  std::int64_t seconds = 0;   // From now until the bots stop.
};

inline constexpr std::string_view pods_folder = "/profile/";

// A ConfigMap and an Indexed Job, for `kubectl apply`.
json::object kubernetes_manifest(const ClusterRun& run);

}  // namespace foulplay

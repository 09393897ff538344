#include "load/kubernetes.hpp"

#include <fmt/core.h>

#include <boost/algorithm/string/replace.hpp>

namespace foulplay {
namespace {

json::array arguments_of(const ClusterRun& run, const std::string& name) {
  // Kubernetes takes $(NAME) for a variable, and $$ for a dollar.
  const auto escaped = [](const std::string& text) { return boost::replace_all_copy(text, "$", "$$"); };
  json::array arguments{"load"};
  for (const std::string& argument : run.arguments) arguments.emplace_back(escaped(argument));
  for (int count = 0; const std::string& header : run.headers)
    arguments.emplace_back(fmt::format("--header={}: $(FOULPLAY_HEADER_{})", escaped(header), ++count));
  arguments.emplace_back(fmt::format("--start-at={}", run.start_at));
  arguments.emplace_back("--out=/reports/" + name);
  return arguments;
}

}  // namespace

json::object kubernetes_manifest(const ClusterRun& run) {
  using json::array;
  using json::object;
  constexpr int seconds_to_report = 300;
  // So that no run's shards are merged with another's.
  const std::string name = fmt::format("foulplay-{}", run.start_at);
  const object secret{{"name", "foulplay"}, {"optional", true}};
  const object container{{"name", "foulplay"},
                         {"image", run.image},
                         {"args", arguments_of(run, name)},
                         {"envFrom", array(1, object{{"secretRef", secret}})},
                         {"resources", object{{"requests", object{{"cpu", "2"}, {"memory", "512Mi"}}}}},
                         {"volumeMounts", array{object{{"name", "profile"}, {"mountPath", pods_folder}},
                                                object{{"name", "reports"}, {"mountPath", "/reports"}}}}};
  const array sources{object{{"configMap", object{{"name", name}}}}, object{{"secret", secret}}};
  const object pod{{"restartPolicy", "Never"},
                   {"securityContext", object{{"fsGroup", 65534}}},
                   {"containers", array(1, container)},
                   {"volumes", array{object{{"name", "profile"}, {"projected", object{{"sources", sources}}}},
                                     object{{"name", "reports"},
                                            {"persistentVolumeClaim", object{{"claimName", "foulplay-reports"}}}}}}};
  const object job{{"completionMode", "Indexed"},
                   {"completions", run.shards},
                   {"parallelism", run.shards},
                   // A shard that ran again would load the server alone.
                   {"backoffLimitPerIndex", 0},
                   {"activeDeadlineSeconds", run.seconds + seconds_to_report},
                   {"template", object{{"spec", pod}}}};
  const object metadata{{"name", name}};
  return {
      {"apiVersion", "v1"},
      {"kind", "List"},
      {"items", array{object{{"apiVersion", "v1"}, {"kind", "ConfigMap"}, {"metadata", metadata}, {"data", run.files}},
                      object{{"apiVersion", "batch/v1"}, {"kind", "Job"}, {"metadata", metadata}, {"spec", job}}}}};
}

}  // namespace foulplay

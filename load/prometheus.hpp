#pragma once

#include "load/tally.hpp"

// Prometheus's text format, both ways.
namespace foulplay {

struct MetricValue {
  double sum = 0;
  bool is_counter = false;
};

// For each of the selectors that the page has anything for. One such as `name{label="value"}` stands for the sum over
// every series of that name which has those labels, whatever others it has.
std::map<std::string, MetricValue> read_metrics(std::string_view page, std::span<const std::string> selectors);

inline constexpr std::string_view metrics_content_type = "text/plain; version=0.0.4; charset=utf-8";
// The honest bots' figures so far.
std::string write_metrics(int bots, const Traffic& so_far);

}  // namespace foulplay

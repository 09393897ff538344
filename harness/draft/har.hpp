#pragma once

#include <filesystem>

#include "harness/model/json.hpp"

// HAR 1.2, with Chrome's `_webSocketMessages`.
namespace foulplay {

inline constexpr std::size_t max_har_bytes = std::size_t{256} << 20U;

struct RecordedFrame {
  double at = 0;  // Seconds since 1970.
  bool sent = false;
  bool binary = false;
  std::string bytes;
};

struct RecordedRequest {
  using Pairs = std::vector<std::pair<std::string, std::string>>;

  double at = 0;
  double answered_at = 0;
  std::string method;
  std::string url;
  std::string origin;  // Host and port.
  std::string path;
  Pairs query;
  Pairs headers;  // By names in lower case.
  Pairs cookies;
  Pairs form;
  std::string body_text;
  json::value body;
  int status = 0;
  std::string response_text;  // Only of Engine.IO's long-polling.
  json::value response;
  Pairs cookies_set;
  std::vector<RecordedFrame> frames;

  bool writes() const { return method == "POST" || method == "PUT" || method == "PATCH"; }
};

// Empty if there is none of that name.
std::string value_named(const RecordedRequest::Pairs& pairs, std::string_view name);

// These throw UsageError.
std::vector<RecordedRequest> entries_of(const json::value& har, const std::string& file);
std::vector<RecordedRequest> read_har(const std::filesystem::path& file);

}  // namespace foulplay

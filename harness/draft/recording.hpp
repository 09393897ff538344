#pragma once

#include <filesystem>

#include "harness/model/json.hpp"

// A browser's HAR file, cut down to one WebSocket and the requests that came before it.
namespace foulplay {

struct RecordedRequest {
  using Pairs = std::vector<std::pair<std::string, std::string>>;

  std::string method;
  std::string origin;  // Host and port.
  std::string path;
  Pairs query;
  Pairs headers;
  Pairs form;
  json::value body;
  json::value response;
  bool sets_cookie = false;
};

struct RecordedMessage {
  bool sent = false;
  std::string head;  // Any text before the JSON.
  json::value body;
  bool greeting = false;
};

struct Recording {
  std::vector<RecordedRequest> requests;
  RecordedRequest socket;
  std::vector<RecordedMessage> messages;
};

// Takes the socket with the most messages. Throws UsageError.
Recording read_har(const std::filesystem::path& file);

}  // namespace foulplay

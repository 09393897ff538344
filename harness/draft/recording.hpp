#pragma once

#include "harness/draft/har.hpp"
#include "harness/draft/packets.hpp"

// The entries of some HAR files, cut down to the game's own connections and the requests around them.
namespace foulplay {

struct RecordedConnection {
  RecordedRequest request;  // With its frames only if the wire is unknown.
  json::value auth;         // What it gave Socket.IO.
};

struct RecordedMessage : RecordedPacket {
  int connection = 0;
  bool sent = false;
  double at = 0;
  std::string kind;
  json::object tag;  // A pattern for the messages of its kind.
};

// Each part is in the order of time.
struct Recording {
  RecordedWire wire = RecordedWire::json;
  std::string space;
  std::vector<RecordedRequest> requests;
  std::vector<RecordedConnection> connections;
  std::vector<RecordedMessage> messages;

  bool is_socketio() const { return wire == RecordedWire::socketio || wire == RecordedWire::socketio2; }
};

// Of several endpoints, it takes the one that was sent most. Throws UsageError.
Recording assemble_recording(std::vector<RecordedRequest> entries, const std::string& source);

// Where messages of one direction say what they are.
std::optional<std::string> guess_tag(std::span<const RecordedMessage* const> messages);
// Gives each message its kind and its tag.
void sort_into_kinds(std::vector<RecordedMessage>& messages);

}  // namespace foulplay

#pragma once

#include "harness/model/json.hpp"

// The messages in recorded frames, for the formats that need no profile to be read.
namespace foulplay {

enum class RecordedWire : std::uint8_t { json, socketio, socketio2, msgpack, colyseus, unknown };

struct RecordedPacket {
  enum class Type : std::uint8_t { message, ack, hello };

  Type type = Type::message;
  std::string space;   // Socket.IO's namespace, with its comma.
  std::string number;  // Of the acknowledgement that it asks for, or is.
  json::value body;
};

// Nothing for a heartbeat, or a frame in another format.
std::optional<RecordedPacket> read_packet(RecordedWire wire, std::string_view frame, bool binary);
// The frames in one body of Engine.IO's long-polling.
std::vector<std::string_view> split_polled(RecordedWire wire, std::string_view body);
// By the EIO in a URL's query. Nothing if it has none.
std::optional<RecordedWire> engineio_wire(std::string_view url);

}  // namespace foulplay

#include "harness/draft/recording.hpp"

#include <map>
#include <ranges>

#include "harness/draft/words.hpp"
#include "harness/model/files.hpp"

namespace foulplay {
namespace {

// What came at one moment keeps its order.
template <class Item>
void sort_by_time(std::vector<Item>& items) {
  std::multimap<double, Item> sorted;
  for (Item& item : items) sorted.emplace(double{item.at}, std::move(item));
  std::ranges::move(sorted | std::views::values, items.begin());
}

std::string session_of(const RecordedRequest& entry, RecordedWire wire) {
  std::string given = value_named(entry.query, "sid");
  const auto frames = split_polled(wire, entry.response_text);
  if (!given.empty() || frames.empty() || !frames.front().starts_with('0')) return given;
  const json::value opening = read_json(frames.front().substr(1)).value_or(nullptr);
  return find_at(opening, "/sid") == nullptr ? "" : text_of(opening.at("sid"));
}

// Engine.IO begins by polling, so the requests of one session and the socket that it upgrades to are one connection.
std::vector<RecordedRequest> take_connections(std::vector<RecordedRequest>& entries) {
  std::vector<RecordedRequest> connections;
  std::vector<RecordedRequest> others;
  std::map<std::string, std::size_t> sessions;
  for (RecordedRequest& entry : entries) {
    const auto wire = engineio_wire(entry.url);
    if (!wire) {
      (entry.frames.empty() ? others : connections).push_back(std::move(entry));
      continue;
    }
    for (const bool sent : {true, false}) {
      if (sent != entry.writes()) continue;
      for (const std::string_view frame : split_polled(*wire, sent ? entry.body_text : entry.response_text))
        entry.frames.push_back({sent ? entry.at : entry.answered_at, sent, false, std::string(frame)});
    }
    const auto [first, is_new] = sessions.try_emplace(session_of(entry, *wire), connections.size());
    if (is_new || first->first.empty()) {
      connections.push_back(std::move(entry));
    } else {
      std::ranges::move(entry.frames, std::back_inserter(connections[first->second].frames));
    }
  }
  entries = std::move(others);
  return connections;
}

// A path's first step, as the rest may name the room.
std::string endpoint_of(const RecordedRequest& connection) {
  const std::string first = connection.path.substr(1, connection.path.find('/', 1) - 1);
  return identifier_key("", json::string(first)) || connection.url.find("sessionId=") != std::string::npos ? "*"
                                                                                                           : first;
}

bool reloads_pages(const RecordedRequest& connection) {
  return hints_at(connection.path + ' ' + value_named(connection.headers, "sec-websocket-protocol"),
                  {"hmr", "livereload", "webpack", "vite"});
}

void keep_the_busiest_endpoint(std::vector<RecordedRequest>& connections) {
  std::erase_if(connections, reloads_pages);
  std::map<std::string, std::ptrdiff_t> sent;
  for (const RecordedRequest& each : connections)
    sent[endpoint_of(each)] += std::ranges::count(each.frames, true, &RecordedFrame::sent);
  const auto busiest = std::ranges::max_element(sent, {}, [](const auto& entry) { return entry.second; });
  std::erase_if(connections, [&](const RecordedRequest& each) {
    return endpoint_of(each) != busiest->first || std::ranges::none_of(each.frames, &RecordedFrame::sent);
  });
}

RecordedWire guess_wire(const std::vector<RecordedRequest>& connections, const std::vector<RecordedRequest>& requests) {
  using enum RecordedWire;
  if (const auto wire = engineio_wire(connections.front().url)) return *wire;
  const auto makes_matches = [](const RecordedRequest& each) { return each.path.starts_with("/matchmake/"); };
  if (std::ranges::any_of(requests, makes_matches)) return colyseus;
  for (const RecordedWire wire : {json, msgpack}) {
    std::ptrdiff_t majority = 0;
    for (const RecordedRequest& connection : connections) {
      for (const RecordedFrame& frame : connection.frames) {
        // A heartbeat may be a bare word.
        if (frame.sent && (frame.binary || frame.bytes.size() > 4 || frame.bytes.starts_with('[')))
          majority += read_packet(wire, frame.bytes, frame.binary) ? 1 : -1;
      }
    }
    if (majority > 0) return wire;
  }
  return unknown;
}

void add_connection(Recording& recording, RecordedRequest request) {
  RecordedConnection connection;
  sort_by_time(request.frames);
  for (const RecordedFrame& frame : request.frames) {
    auto packet = read_packet(recording.wire, frame.bytes, frame.binary);
    if (!packet) continue;
    if (frame.sent && !packet->space.empty()) recording.space = packet->space;
    if (packet->type != RecordedPacket::Type::hello) {
      recording.messages.push_back(
          {*std::move(packet), static_cast<int>(recording.connections.size()), frame.sent, frame.at});
    } else if (frame.sent) {
      connection.auth = std::move(packet->body);
    }
  }
  if (recording.wire != RecordedWire::unknown) request.frames = {};
  connection.request = std::move(request);
  recording.connections.push_back(std::move(connection));
}

}  // namespace

Recording assemble_recording(std::vector<RecordedRequest> entries, const std::string& source) {
  // More than a match has players, with room for their reloads.
  constexpr std::size_t most_connections = 32;
  sort_by_time(entries);
  std::vector<RecordedRequest> connections = take_connections(entries);
  keep_the_busiest_endpoint(connections);
  if (connections.empty())
    throw UsageError(source +
                     ": it has no WebSocket messages from a player; use `foulplay record`, or open Chrome's network "
                     "panel before the game connects");
  connections.resize(std::min(connections.size(), most_connections));
  Recording recording{guess_wire(connections, entries)};
  for (RecordedRequest& request : entries) {
    const bool tells_something = request.response.is_structured() || !request.cookies_set.empty() || request.writes();
    if (tells_something && request.status < 400 && (request.writes() || request.method == "GET"))
      recording.requests.push_back(std::move(request));
  }
  for (RecordedRequest& connection : connections) add_connection(recording, std::move(connection));
  sort_by_time(recording.messages);
  sort_into_kinds(recording.messages);
  return recording;
}

}  // namespace foulplay

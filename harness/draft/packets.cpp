#include "harness/draft/packets.hpp"

#include <boost/algorithm/string/split.hpp>
#include <charconv>

#include "harness/codec/msgpack.hpp"

namespace foulplay {
namespace {

std::optional<RecordedPacket> structured(std::string_view text, RecordedPacket packet = {}) {
  packet.body = read_json(text).value_or(nullptr);
  return packet.body.is_structured() ? std::optional(std::move(packet)) : std::nullopt;
}

std::optional<RecordedPacket> read_socketio(std::string_view frame) {
  using enum RecordedPacket::Type;
  if (!frame.starts_with("40") && !frame.starts_with("42") && !frame.starts_with("43")) return std::nullopt;
  RecordedPacket packet{frame[1] == '0' ? hello : frame[1] == '2' ? message : ack};
  frame.remove_prefix(2);
  if (frame.starts_with('/')) {
    packet.space = std::string(frame.substr(0, frame.find_first_of(",?"))) + ',';
    frame.remove_prefix(std::min(frame.find(','), frame.size() - 1) + 1);
  }
  packet.number = frame.substr(0, frame.find_first_not_of("0123456789"));
  frame.remove_prefix(packet.number.size());
  const bool is_bare = frame.empty() && packet.type == hello;
  return structured(is_bare ? "{}" : frame, std::move(packet));
}

}  // namespace

std::optional<RecordedPacket> read_packet(RecordedWire wire, std::string_view frame, bool binary) {
  using enum RecordedWire;
  constexpr char room_data = 0x0D;
  if (wire == unknown || binary != (wire == msgpack || wire == colyseus)) return std::nullopt;
  if (wire == json) return structured(frame);
  if (wire == msgpack) return structured(from_msgpack(frame, false));
  if (wire != colyseus) return read_socketio(frame);
  return frame.starts_with(room_data) ? structured(from_msgpack(frame.substr(1), true)) : std::nullopt;
}

std::vector<std::string_view> split_polled(RecordedWire wire, std::string_view body) {
  std::vector<std::string_view> frames;
  if (wire == RecordedWire::socketio) return boost::split(frames, body, [](char letter) { return letter == '\x1E'; });
  // Before version 4 of Engine.IO, each has its length in UTF-16 units before it.
  for (std::ptrdiff_t units = 0; std::from_chars(body.begin(), body.end(), units).ec == std::errc();) {
    body.remove_prefix(std::min(body.find(':'), body.size() - 1) + 1);
    const auto* end = std::ranges::find_if(body, [&](unsigned char byte) {
      return (byte & 0xC0U) != 0x80 &&
             std::exchange(units, std::max<std::ptrdiff_t>(units, 0) - (byte >= 0xF0 ? 2 : 1)) <= 0;
    });
    frames.emplace_back(body.begin(), end);
    body = {end, body.end()};
  }
  return frames;
}

std::optional<RecordedWire> engineio_wire(std::string_view url) {
  const std::size_t at = url.find("EIO=");
  if (at == std::string_view::npos) return std::nullopt;
  return url.substr(at).starts_with("EIO=3") ? RecordedWire::socketio2 : RecordedWire::socketio;
}

}  // namespace foulplay

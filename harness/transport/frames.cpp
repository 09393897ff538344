#include "harness/transport/frames.hpp"

#include <algorithm>
#include <cstring>
#include <utility>

namespace foulplay {
namespace {

constexpr unsigned fin = 0x80;
constexpr unsigned compressed_bit = 0x40;
constexpr unsigned mask_bit = 0x80;
constexpr std::size_t longest_control = 125;

constexpr unsigned whole(Opcode opcode) { return fin | static_cast<unsigned>(opcode); }

}  // namespace

void FrameWriter::header(unsigned first_byte, std::uint64_t length, bool masked) {
  buffer_ += static_cast<char>(first_byte);
  const unsigned flag = masked ? mask_bit : 0;
  if (length < 126) {
    buffer_ += static_cast<char>(flag | length);
  } else {
    const bool wide = length > 0xFFFF;
    buffer_ += static_cast<char>(flag | (wide ? 127U : 126U));
    for (int shift = wide ? 56 : 8; shift >= 0; shift -= 8) buffer_ += static_cast<char>(length >> shift);
  }
  if (!masked) return;
  // Masks protect proxies from a browser's scripts. Here they only have to vary.
  mask_ = mask_ * 1664525U + 1013904223U;
  buffer_.append(reinterpret_cast<const char*>(&mask_), sizeof mask_);
}

void FrameWriter::frame(unsigned first_byte, std::string_view payload) {
  header(first_byte, payload.size());
  const std::size_t start = buffer_.size();
  buffer_.append(payload);
  const std::uint64_t wide_mask = std::uint64_t{mask_} << 32U | mask_;
  char* at = buffer_.data() + start;
  const char* const end = at + payload.size();
  for (std::uint64_t word = 0; end - at >= 8; at += sizeof word) {
    std::memcpy(&word, at, sizeof word);
    word ^= wide_mask;
    std::memcpy(at, &word, sizeof word);
  }
  for (const auto* mask = reinterpret_cast<const char*>(&wide_mask); at != end; ++at)
    *at = static_cast<char>(*at ^ *mask++);
}

// Cuts just after the first byte that is not ASCII, to split a UTF-8 sequence; failing that, in the middle.
void FrameWriter::fragments(std::string_view payload, bool around_ping, unsigned compressed) {
  const auto* high = std::ranges::find_if(payload, [](unsigned char byte) { return byte >= 0x80; });
  const std::size_t cut = high == payload.end() ? payload.size() / 2 : high - payload.begin() + 1;
  frame(static_cast<unsigned>(data_) | compressed, payload.substr(0, cut));
  if (around_ping) control(Opcode::ping, "");
  frame(0, "");
  frame(fin, payload.substr(cut));
}

void FrameWriter::control(Opcode opcode, std::string_view payload) { frame(whole(opcode), payload); }

void FrameWriter::message(std::string_view payload, Framing framing) {
  using enum Framing;
  const unsigned compressed = deflates_ && framing < binary ? compressed_bit : 0;
  std::string packed;
  if (compressed != 0) payload = packed = deflated(payload);
  switch (framing) {
    case Framing::text:
      return frame(whole(data_) | compressed, payload);
    case fragmented:
      return fragments(payload, false, compressed);
    case fragmented_around_ping:
      return fragments(payload, true, compressed);
    case binary:
      return frame(whole(data_ == Opcode::text ? Opcode::binary : Opcode::text), payload);
    case declared_only:
      return header(whole(data_), payload.size());
    case declared_huge:
      return header(whole(data_), std::uint64_t{1} << 40U);
    case reserved_bit_1:
      // Once it means compression, it is a fault only beside another.
      return frame(whole(data_) | (deflates_ ? 0x60U : 0x40U), payload);
    case reserved_bit_2:
      return frame(whole(data_) | 0x20U, payload);
    case reserved_bit_3:
      return frame(whole(data_) | 0x10U, payload);
    case reserved_data_opcode:
      return frame(fin | 0x3U, payload);
    case reserved_control_opcode:
      return frame(fin | 0xBU, "");
    case unmasked:
      header(whole(data_), payload.size(), false);
      buffer_ += payload;
      return;
    case long_control:
      return control(Opcode::ping, std::string(longest_control + 1, 'x'));
    case fragmented_control:
      frame(static_cast<unsigned>(Opcode::ping), "x");
      return frame(fin, "x");
    case stray_continuation:
      return frame(fin, payload);
    case text_inside_fragments:
      frame(static_cast<unsigned>(data_), " ");
      return frame(whole(data_), payload);
    case one_byte_close:
      return control(Opcode::close, "\x03");
    case reserved_close_code:
      return control(Opcode::close, "\x03\xED");
  }
}

FrameReader::Item FrameReader::whole_message(Opcode opcode, std::string_view payload) {
  const std::string_view message = compressed_ ? inflater_->inflate(payload, max_message_bytes) : payload;
  bytes_saved_ = static_cast<int>(std::ssize(message) - std::ssize(payload));
  return {opcode, message};
}

std::optional<FrameReader::Item> FrameReader::next(std::string_view& bytes) {
  while (bytes.size() >= 2) {
    const auto byte = [&](std::size_t index) -> unsigned { return static_cast<unsigned char>(bytes[index]); };
    const auto opcode = static_cast<Opcode>(byte(0) & 0x0FU);
    const bool last = (byte(0) & fin) != 0;
    const bool is_control = opcode >= Opcode::close;
    std::uint64_t length = byte(1);
    const bool may_be_compressed = inflater_ && !is_control && opcode != Opcode::continuation;
    const bool compressed = may_be_compressed && (byte(0) & compressed_bit) != 0;
    if ((byte(0) & (may_be_compressed ? 0x30U : 0x70U)) != 0 || length >= mask_bit)
      throw BadServerFrame("the server sent a masked frame or a reserved bit");
    if (opcode > (is_control ? Opcode::pong : Opcode::binary))
      throw BadServerFrame("the server sent a reserved opcode");
    if (is_control && (!last || length > longest_control))
      throw BadServerFrame("the server sent a long or fragmented control frame");
    std::size_t header_bytes = 2;
    if (length >= 126) {
      header_bytes = length == 126 ? 4 : 10;
      if (bytes.size() < header_bytes) break;
      length = 0;
      for (std::size_t index = 2; index < header_bytes; ++index) length = length << 8U | byte(index);
    }
    if (!is_control && length > max_message_bytes - (unfinished_ ? fragments_.size() : 0))
      throw BadServerFrame("the server sent a message over 4 MiB");
    if (bytes.size() - header_bytes < length) break;
    const std::string_view payload = bytes.substr(header_bytes, length);
    bytes.remove_prefix(header_bytes + length);

    if (is_control) return Item{opcode, payload};
    if (unfinished_.has_value() != (opcode == Opcode::continuation))
      throw BadServerFrame("the server sent fragments out of order");
    if (!unfinished_) {
      compressed_ = compressed;
      if (last) return whole_message(opcode, payload);
      unfinished_ = opcode;
      fragments_.clear();
    }
    fragments_ += payload;
    if (last) return whole_message(std::exchange(unfinished_, std::nullopt).value_or(opcode), fragments_);
  }
  return std::nullopt;
}

}  // namespace foulplay

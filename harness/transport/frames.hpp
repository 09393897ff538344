#pragma once

#include <stdexcept>

#include "harness/model/scenario.hpp"
#include "harness/transport/deflate.hpp"

// RFC 6455 frames from the client's side. They are our own because no library will write an illegal one.
namespace foulplay {

enum class Opcode : std::uint8_t { continuation = 0, text = 1, binary = 2, close = 8, ping = 9, pong = 10 };

// Appends to a buffer, so that many frames leave in one write.
class FrameWriter {
 public:
  // With `binary`, messages are binary, and `Framing::binary` stands for text: the kind that the server does not
  // expect.
  explicit FrameWriter(bool binary = false) : data_(binary ? Opcode::binary : Opcode::text) {}

  void message(std::string_view payload, Framing framing);
  void frame(unsigned first_byte, std::string_view payload);
  void control(Opcode opcode, std::string_view payload);

  std::string& buffer() { return buffer_; }
  void agree_to_deflate() { deflates_ = true; }

 private:
  void header(unsigned first_byte, std::uint64_t length, bool masked = true);
  void fragments(std::string_view payload, bool around_ping, unsigned compressed);

  std::string buffer_;
  std::uint32_t mask_ = 0x2545F491;
  Opcode data_;
  bool deflates_ = false;
};

class BadServerFrame : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

class FrameReader {
 public:
  static constexpr std::size_t max_message_bytes = std::size_t{4} << 20U;

  struct Item {
    Opcode opcode = Opcode::text;
    std::string_view payload;  // Valid until the next call.
  };

  // Takes frames off the front of `bytes` until it has a control frame or a whole message. Throws BadServerFrame.
  std::optional<Item> next(std::string_view& bytes);
  void agree_to_deflate() { inflater_ = std::make_unique<Inflater>(); }
  // How much shorter the last message was on the wire.
  int bytes_saved() const { return bytes_saved_; }

 private:
  Item whole_message(Opcode opcode, std::string_view payload);

  std::unique_ptr<Inflater> inflater_;
  int bytes_saved_ = 0;
  bool compressed_ = false;  // The message in hand.
  std::optional<Opcode> unfinished_;
  std::string fragments_;
};

}  // namespace foulplay

#include "target/ingress/unpack.hpp"

#include "target/flaws/flaws.hpp"

namespace target::ingress {
namespace {

using namespace commands;

enum class PackedType : std::uint8_t { hello = 1, commands = 2, ping = 3 };

// The first fault sticks, and each read after it gives zero, so that no caller has to check in between.
class Unpacker {
 public:
  Unpacker(std::string_view payload, Message& into) : rest_(payload), message_(into) {}

  bool message() {
    expect(number<std::uint8_t>() == 1);
    const auto type = static_cast<PackedType>(number<std::uint8_t>());
    if (type == PackedType::hello) {
      hello();
    } else if (type == PackedType::commands) {
      batch();
    } else {
      expect(type == PackedType::ping);
      message_.type = Message::Type::ping;
      message_.ping_number = number<std::int32_t>();
    }
    expect(rest_.find_first_not_of('\0') == std::string_view::npos || flawed(Flaw::trailing_bytes_ignored));
    return sound_;
  }

 private:
  void expect(bool condition) { sound_ = sound_ && condition; }

  // Fewer than were asked for, if the message ends first.
  std::string_view bytes(std::size_t count) {
    if (!sound_) return {};
    if (count > rest_.size() && !trusting_a_count_) {
      message_.cut_short = true;
      sound_ = false;
    }
    const std::string_view taken = rest_.substr(0, count);
    rest_.remove_prefix(taken.size());
    return taken;
  }

  template <class Number>
  Number number() {
    std::uint32_t value = 0;
    for (unsigned shift = 0; const unsigned char byte : bytes(sizeof(Number))) {
      value |= std::uint32_t{byte} << shift;
      shift += 8;
    }
    return static_cast<Number>(value);
  }

  bool boolean() {
    const auto byte = number<std::uint8_t>();
    expect(byte <= 1);
    return byte == 1;
  }

  void field(Flag& into) { into.value = boolean(); }
  void field(Id& into) { into.number = number<std::uint32_t>(); }

  template <int Low, int High>
  void field(Integer<Low, High>& into) {
    into.value = number<std::int32_t>();
  }

  template <const auto& Names>
  void field(Choice<Names>& into) {
    into.index = number<std::uint8_t>();
  }

  void field(Position& into) {
    field(into.x);
    field(into.y);
  }

  template <class Item, std::size_t Least, std::size_t Most>
  void field(List<Item, Least, Most>& into) {
    auto left = number<std::uint16_t>();
    trusting_a_count_ = flawed(Flaw::count_overruns_message);
    for (; left > 0 && sound_; --left) {
      Item item;
      field(item);
      into.push_back(item);
    }
    trusting_a_count_ = false;
  }

  void hello() {
    message_.type = Message::Type::hello;
    message_.token = bytes(number<std::uint16_t>());
    expect(std::ranges::all_of(message_.token, [](unsigned char letter) { return letter < 0x80; }));
  }

  void batch() {
    message_.type = Message::Type::commands;
    // The client's tick decides nothing.
    if (boolean()) number<std::int32_t>();
    message_.claimed_seat = boolean() ? number<std::uint8_t>() : Message::no_claim;
    auto left = number<std::uint16_t>();
    expect(left > 0);
    for (; left > 0 && sound_; --left) {
      const auto opcode = number<std::uint8_t>();
      const bool known = opcode >= 1 && opcode <= type_count;
      if (!known && flawed(Flaw::unknown_opcode_skipped)) {
        // Nothing says how long it is, so all that follows goes with it.
        rest_ = {};
        return;
      }
      expect(known);
      if (sound_) command(opcode - 1U);
    }
  }

  void command(std::size_t type) {
    Sequenced item{number<std::int32_t>(), blank_command(type)};
    expect(item.seq >= 1);
    const auto take = [this](const auto& declared, auto& value) {
      if (!declared.optional || boolean()) field(value);
    };
    std::visit([&](auto& typed) { for_each_field(typed, take); }, item.command);
    if (sound_) message_.commands.push_back(item);
  }

  std::string_view rest_;
  Message& message_;
  bool sound_ = true;
  bool trusting_a_count_ = false;  // Under a seeded flaw, what lies past the end then reads as zeros.
};

}  // namespace

bool unpack(std::string_view payload, Message& into) { return Unpacker(payload, into).message(); }

}  // namespace target::ingress

#include "target/ingress/ring.hpp"

#include <cstring>

namespace target::ingress {
namespace {

using namespace commands;

constexpr std::size_t header_words = 4;

// The header holds seq, type, length, claimed seat and the scalars. Ids and points follow it, a word each.
class Record {
 public:
  enum class Direction : std::uint8_t { pack, unpack };
  explicit Record(Direction direction) : packing_(direction == Direction::pack) {}

  std::array<std::uint32_t, Ring::largest_command_bytes / 4> words{};
  std::size_t length = header_words;

  template <class Narrow, class Value>
  void scalar(Value& value) {
    auto narrow = static_cast<Narrow>(value);
    std::byte* place = std::as_writable_bytes(std::span(words)).data() + header_bytes_;
    header_bytes_ += sizeof narrow;
    if (packing_) {
      std::memcpy(place, &narrow, sizeof narrow);
    } else {
      std::memcpy(&narrow, place, sizeof narrow);
      value = static_cast<Value>(narrow);
    }
  }

  template <int Low, int High>
  void carry(Integer<Low, High>& integer) {
    scalar<std::conditional_t<Integer<Low, High>::narrow, std::uint16_t, std::int32_t>>(integer.value);
  }
  template <const auto& Names>
  void carry(Choice<Names>& choice) {
    scalar<std::uint8_t>(choice.index);
  }
  void carry(Flag& flag) { scalar<std::uint8_t>(flag.value); }
  void carry(Id& id) { word(id.number); }
  void carry(Position& position) {
    auto both = static_cast<std::uint32_t>(position.x.value << 16 | position.y.value);
    word(both);
    position = {{static_cast<std::int32_t>(both >> 16U)}, {static_cast<std::int32_t>(both & 0xFFFFU)}};
  }
  template <class Item, std::size_t Least, std::size_t Most>
  void carry(List<Item, Least, Most>& list) {
    scalar<std::uint8_t>(list.length);
    for (std::size_t index = 0; index < list.length; ++index) carry(list.stored[index]);
  }

  void carry(Ring::Popped& item) {
    Command& command = item.sequenced.command;
    std::size_t type = command.index();
    scalar<std::int32_t>(item.sequenced.seq);
    scalar<std::uint8_t>(type);
    scalar<std::uint8_t>(item.claimed_seat);
    if (!packing_) command = blank_command(type);
    std::visit([&](auto& typed) { for_each_field(typed, [&](const auto&, auto& value) { carry(value); }); }, command);
  }

  // The last byte of the header.
  std::uint8_t& stored_length() { return reinterpret_cast<std::uint8_t*>(words.data())[header_words * 4 - 1]; }

 private:
  void word(std::uint32_t& value) {
    if (packing_) words[length] = value;
    value = words[length++];
  }

  bool packing_;
  std::size_t header_bytes_ = 0;
};

}  // namespace

bool Ring::push(const Sequenced& command, std::uint8_t claimed_seat) {
  Record record(Record::Direction::pack);
  Popped item{command, claimed_seat};
  record.carry(item);
  record.stored_length() = static_cast<std::uint8_t>(record.length);
  const std::uint64_t start = written_.load(std::memory_order_relaxed);
  if (start + record.length - read_.load(std::memory_order_acquire) > words_.size()) return false;
  for (std::size_t index = 0; index < record.length; ++index)
    words_[(start + index) % words_.size()] = record.words[index];
  written_.store(start + record.length, std::memory_order_release);
  return true;
}

Ring::Popped Ring::pop() {
  Record record(Record::Direction::unpack);
  const std::uint64_t start = read_.load(std::memory_order_relaxed);
  const std::uint64_t available = written_.load(std::memory_order_acquire) - start;
  for (std::size_t index = 0; index < available && (index < header_words || index < record.stored_length()); ++index) {
    record.words[index] = words_[(start + index) % words_.size()];
  }
  read_.store(start + record.stored_length(), std::memory_order_release);
  Popped item;
  record.carry(item);
  return item;
}

}  // namespace target::ingress

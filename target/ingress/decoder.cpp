#include "target/ingress/decoder.hpp"

#include <simdjson.h>

#include <charconv>
#include <utility>

#include "target/flaws/flaws.hpp"
#include "target/ingress/unpack.hpp"

namespace target::ingress {
namespace {

using namespace commands;
using simdjson::SUCCESS;
using simdjson::dom::element;

bool read(element json, std::int32_t& into) {
  std::int64_t wide = 0;
  if (json.get(wide) != SUCCESS || !std::in_range<std::int32_t>(wide)) return false;
  into = static_cast<std::int32_t>(wide);
  return true;
}

bool read(element json, std::string_view& into) { return json.get(into) == SUCCESS; }
bool read(element json, simdjson::dom::array& into) { return json.get(into) == SUCCESS; }
bool read(element json, Flag& into) { return json.get(into.value) == SUCCESS; }

template <int Low, int High>
bool read(element json, Integer<Low, High>& into) {
  if (std::string_view digits; flawed(Flaw::strings_read_as_numbers) && read(json, digits)) {
    return std::from_chars(digits.begin(), digits.end(), into.value).ec == std::errc();
  }
  return read(json, into.value);
}

template <const auto& Names>
bool read(element json, Choice<Names>& into) {
  std::string_view name;
  if (!read(json, name)) return false;
  into.index = static_cast<std::uint8_t>(std::ranges::find(Names, name) - Names.begin());
  return true;
}

bool read(element json, Id& into) {
  std::string_view text;
  if (!read(json, text)) return false;
  into = Id::parse(text);
  return true;
}

bool read(element json, Position& into) {
  simdjson::dom::array pair;
  return read(json, pair) && pair.size() == 2 && read(pair.at(0).value_unsafe(), into.x) &&
         read(pair.at(1).value_unsafe(), into.y);
}

template <class Item, std::size_t Least, std::size_t Most>
bool read(element json, List<Item, Least, Most>& into) {
  simdjson::dom::array items;
  if (!read(json, items)) return false;
  for (const element each : items) {
    Item item;
    if (!read(each, item)) return false;
    into.push_back(item);
  }
  return true;
}

// Reads an object's members by name. One that is left over at the end was unknown or repeated.
class Members {
 public:
  explicit Members(element json) : sound_(json.get(object_) == SUCCESS) {}

  template <class Value>
  void take(std::string_view name, Value& into, bool optional = false) {
    if (!sound_) return;
    element json;
    if (object_.at_key(name).get(json) == SUCCESS) {
      ++taken_;
      sound_ = read(json, into);
    } else {
      sound_ = optional;
    }
  }

  bool complete() const { return sound_ && taken_ == object_.size(); }

 private:
  simdjson::dom::object object_;
  bool sound_;
  std::size_t taken_ = 0;
};

bool read_command(element json, Sequenced& into) {
  Members members(json);
  std::string_view name;
  members.take("seq", into.seq);
  members.take("t", name);
  const auto* traits = std::ranges::find(traits_table, name, &Traits::name);
  if (traits == traits_table.end() || into.seq < 1) return false;
  into.command = blank_command(traits - traits_table.begin());
  const auto take = [&](const auto& field, auto& value) { members.take(field.name, value, field.optional); };
  std::visit([&](auto& typed) { for_each_field(typed, take); }, into.command);
  return members.complete();
}

bool read_commands(Members& members, Message& into) {
  std::int32_t tick = 0;
  Choice<seat_names> owner{Message::no_claim};
  simdjson::dom::array list;
  members.take("tick", tick, true);
  members.take("ownerId", owner, true);
  members.take("cmds", list);
  if (!members.complete()) return false;
  into.claimed_seat = owner.index;
  for (const element json : list) {
    Sequenced command;
    if (!read_command(json, command)) return false;
    into.commands.push_back(command);
  }
  return !into.commands.empty();
}

}  // namespace

Decoder::Decoder() : parser_(std::make_unique<simdjson::dom::parser>()) {}
Decoder::~Decoder() = default;

bool Decoder::decode(std::string_view payload, Wire wire) {
  ++message_.arrival;
  message_.cut_short = false;
  message_.commands.clear();
  return wire == Wire::json ? parse_json(payload) : unpack(payload, message_);
}

bool Decoder::parse_json(std::string_view payload) {
  padded_.assign(payload).append(simdjson::SIMDJSON_PADDING, ' ');
  element root;
  if (parser_->parse(padded_.data(), payload.size(), false).get(root) != SUCCESS) return false;

  Members members(root);
  std::int32_t version = 0;
  std::string_view type;
  members.take("v", version);
  members.take("type", type);
  if (version != 1) return false;
  if (type == "commands") {
    message_.type = Message::Type::commands;
    return read_commands(members, message_);
  }
  if (type == "hello") {
    message_.type = Message::Type::hello;
    members.take("token", message_.token);
  } else if (type == "ping") {
    message_.type = Message::Type::ping;
    members.take("n", message_.ping_number);
  } else {
    return false;
  }
  return members.complete();
}

}  // namespace target::ingress

#include <algorithm>
#include <utility>

#include "target/client/names.hpp"
#include "target/client/translate.hpp"

namespace target::client {
namespace {

namespace json = boost::json;

[[noreturn]] void cannot_carry(std::string_view name, std::string_view why) {
  throw Untranslatable('`' + std::string(name) + "` " + std::string(why));
}

// One of json::value's `if_` results.
template <class Typed>
const Typed& as(const Typed* value, std::string_view name) {
  if (value == nullptr) cannot_carry(name, "is mistyped");
  return *value;
}

const json::value& required_in(const json::object& object, std::string_view name) {
  const json::value* value = object.if_contains(name);
  if (value == nullptr) cannot_carry(name, "is missing");
  return *value;
}

class RequestPacker {
 public:
  std::string message(const json::value& value) && {
    const json::object& members = as(value.if_object(), "the message");
    put<std::uint8_t>(as(required_in(members, "v").if_int64(), "v"), "v");
    tagged(members, "type", message_layouts(), 1);
    return std::move(bytes_);
  }

 private:
  template <class Number>
  void put(std::int64_t number, std::string_view name) {
    if (!std::in_range<Number>(number)) cannot_carry(name, "does not fit its field");
    auto bits = static_cast<std::uint64_t>(number);
    for (std::size_t count = 0; count < sizeof(Number); ++count, bits >>= 8U) bytes_ += static_cast<char>(bits);
  }
  void flag(bool value) { bytes_ += value ? '\1' : '\0'; }

  // The code of the layout that the tag names, and then its members. `taken` others have been packed already.
  void tagged(const json::object& members, std::string_view tag, std::span<const Layout> layouts, std::size_t taken) {
    const std::string_view name = as(required_in(members, tag).if_string(), tag);
    const auto layout = std::ranges::find(layouts, name, &Layout::name);
    if (layout == layouts.end()) cannot_carry(tag, "has no code");
    put<std::uint8_t>(layout - layouts.begin() + 1, tag);
    for (const Member& member : layout->members) {
      const bool present = !member.optional || members.contains(member.name);
      if (member.optional) flag(present);
      if (!present) continue;
      ++taken;
      field(member, required_in(members, member.name));
    }
    if (members.size() != taken + 1) cannot_carry(name, "has an unknown field");
  }

  void field(const Member& member, const json::value& value) {
    if (!member.list) return item(member, value);
    const json::array& items = as(value.if_array(), member.name);
    put<std::uint16_t>(std::ssize(items), member.name);
    for (const json::value& each : items) item(member, each);
  }

  void item(const Member& member, const json::value& value) {
    const std::string_view name = member.name;
    switch (member.type) {
      case Member::Type::integer:
        return integer(value, name);
      case Member::Type::flag:
        return flag(as(value.if_bool(), name));
      case Member::Type::choice:
        return put<std::uint8_t>(choice_code(member.choices, as(value.if_string(), name)), name);
      case Member::Type::id:
        return put<std::uint32_t>(id_number(as(value.if_string(), name)), name);
      case Member::Type::point:
        return point(as(value.if_array(), name), name);
      case Member::Type::text:
        return text(as(value.if_string(), name), name);
      case Member::Type::command:
        return tagged(as(value.if_object(), name), "t", command_layouts(), 0);
    }
  }

  void integer(const json::value& value, std::string_view name) { put<std::int32_t>(as(value.if_int64(), name), name); }

  void point(const json::array& pair, std::string_view name) {
    if (pair.size() != 2) cannot_carry(name, "has a point that is not a pair");
    for (const json::value& each : pair) integer(each, name);
  }

  void text(std::string_view letters, std::string_view name) {
    put<std::uint16_t>(std::ssize(letters), name);
    bytes_ += letters;
  }

  std::string bytes_;
};

}  // namespace

std::string pack_request(const json::value& message) { return RequestPacker().message(message); }

}  // namespace target::client

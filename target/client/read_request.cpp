#include <algorithm>

#include "target/client/cursor.hpp"
#include "target/client/names.hpp"

namespace target::client {
namespace {

namespace json = boost::json;

class RequestReader {
 public:
  explicit RequestReader(std::string_view bytes) : in_(bytes) {}

  json::object message() {
    if (in_.next<std::uint8_t>() != wire_version) throw Untranslatable("a wrong version");
    json::object members{{"v", wire_version}};
    tagged(members, "type", message_layouts());
    if (const json::value* batch = members.if_contains("cmds"); batch != nullptr && batch->get_array().empty())
      throw Untranslatable("no commands");
    if (std::ranges::any_of(in_.rest(), [](char byte) { return byte != 0; }))
      throw Untranslatable("a trailing byte that is not zero");
    return members;
  }

 private:
  void tagged(json::object& members, std::string_view tag, std::span<const Layout> layouts) {
    const auto code = in_.next<std::uint8_t>();
    if (code == 0 || code > layouts.size()) throw Untranslatable("an unknown code for `" + std::string(tag) + '`');
    const Layout& layout = layouts[code - 1U];
    members[tag] = layout.name;
    for (const Member& member : layout.members) {
      if (!member.optional || in_.flag()) members[member.name] = member.list ? items(member) : item(member);
    }
  }

  json::value items(const Member& member) {
    json::array all;
    for (const auto count = in_.next<std::uint16_t>(); all.size() < count;) all.push_back(item(member));
    return all;
  }

  json::value item(const Member& member) {
    switch (member.type) {
      case Member::Type::integer:
        return in_.next<std::int32_t>();
      case Member::Type::flag:
        return in_.flag();
      case Member::Type::choice:
        return json::string(choice_text(member.choices, in_.next<std::uint8_t>()));
      case Member::Type::id:
        return json::string(id_text(in_.next<std::uint32_t>()));
      case Member::Type::point:
        return in_.point();
      case Member::Type::text:
        return text();
      case Member::Type::command:
        break;
    }
    return command();
  }

  json::string text() {
    const std::string_view letters = in_.take(in_.next<std::uint16_t>());
    if (std::ranges::any_of(letters, [](unsigned char letter) { return letter > 0x7F; }))
      throw Untranslatable("text that is not ASCII");
    return json::string_view(letters);
  }

  json::object command() {
    // In the order that the JSON wire's clients write.
    json::object members{{"seq", 0}};
    tagged(members, "t", command_layouts());
    if (members.at("seq").get_int64() < 1) throw Untranslatable("a `seq` below 1");
    return members;
  }

  Cursor in_;
};

}  // namespace

json::object read_request(std::string_view bytes) { return RequestReader(bytes).message(); }

}  // namespace target::client

#include "target/client/cursor.hpp"
#include "target/client/names.hpp"
#include "target/commands/commands.hpp"

namespace target::client {
namespace {

namespace json = boost::json;

constexpr auto kind_codes =
    std::to_array<std::string_view>({"worker", "soldier", "ship", "base", "barracks", "lab", "node"});
constexpr auto task_codes = std::to_array<std::string_view>(
    {"move", "attackMove", "patrol", "hold", "attack", "escort", "repair", "gather", "recycle"});

class ReplyReader {
 public:
  explicit ReplyReader(std::string_view bytes) : in_(bytes) {}

  json::object message() {
    const auto type = in_.next<std::uint8_t>();
    if (type < 1 || type > 3) throw Untranslatable("an unknown type of message");
    json::object members = type == 1 ? welcome() : type == 2 ? frame() : pong();
    if (!in_.rest().empty()) throw Untranslatable("bytes after the message");
    return members;
  }

 private:
  std::int32_t narrow() { return in_.next<std::int32_t>(); }
  std::int64_t wide() { return in_.next<std::int64_t>(); }
  json::value id() { return json::string(id_text(in_.next<std::uint32_t>())); }
  json::value choice(Names choices) { return json::string(choice_text(choices, in_.next<std::uint8_t>())); }
  json::value seat() { return in_.flag() ? choice(commands::seat_names) : json::value(); }
  json::value place() { return in_.flag() ? in_.point() : json::value(); }

  json::array list(json::value (ReplyReader::*item)()) {
    json::array all;
    for (const auto count = in_.next<std::uint32_t>(); all.size() < count;) all.push_back((this->*item)());
    return all;
  }

  json::object welcome() {
    json::object members{{"type", "welcome"}};
    members["match"] = "m" + std::to_string(in_.next<std::uint64_t>());
    const bool spectator = (members["seat"] = seat()).is_null();
    members["role"] = spectator ? "spectator" : "player";
    members["tick"] = wide();
    members["tickHz"] = narrow();
    members["lastSeq"] = narrow();
    return members;
  }

  json::object pong() { return {{"type", "pong"}, {"n", narrow()}, {"tick", wide()}}; }

  json::object frame() {
    json::object members{{"type", "frame"}, {"tick", wide()}, {"lastSeq", narrow()}};
    members["acks"] = list(&ReplyReader::ack);
    json::object& counts = members["counts"].emplace_object();
    for (const char* name : {"applied", "refused", "capped", "dropped", "superseded", "stale"}) counts[name] = wide();
    if (in_.flag()) members["self"] = json::object{{"ore", wide()}, {"crystal", wide()}, {"aim", place()}};
    members["entities"] = list(&ReplyReader::entity);
    members["gone"] = list(&ReplyReader::id);
    return members;
  }

  json::value ack() {
    const std::int32_t seq = narrow();
    const auto code = in_.next<std::uint8_t>();
    return json::object{{"seq", seq}, {"code", int{code}}, {"reason", name_of(static_cast<commands::Refusal>(code))}};
  }

  json::value entity() {
    json::object members{{"id", id()},      {"kind", choice(kind_codes)},
                         {"owner", seat()}, {"x", narrow()},
                         {"y", narrow()},   {"hp", narrow()}};
    if (in_.flag()) {
      members["orders"] = list(&ReplyReader::order);
      members["queue"] = list(&ReplyReader::job);
      members["rally"] = place();
    }
    return members;
  }

  json::value order() {
    json::object members{{"t", choice(task_codes)}, {"slot", narrow()}};
    if (in_.flag()) {
      members["x"] = narrow();
      members["y"] = narrow();
    }
    if (in_.flag()) members["target"] = id();
    return members;
  }

  json::value job() { return in_.flag() ? choice(commands::tech_names) : choice(kind_codes); }

  Cursor in_;
};

}  // namespace

json::object read_reply(std::string_view bytes) { return ReplyReader(bytes).message(); }

}  // namespace target::client

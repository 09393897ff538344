#include "target/match/frames.hpp"

#include <fmt/compile.h>

#include <cstring>

namespace target::match {
namespace {

using engine::Entity;

constexpr auto task_names = std::to_array<std::string_view>(
    {"move", "attackMove", "patrol", "hold", "attack", "escort", "repair", "gather", "recycle"});

// Every string is one of our own names, so none needs escaping.
class Writer {
 public:
  template <class Format, class... Values>
  void put(const Format& format, const Values&... values) {
    // No piece has more than six numbers in it.
    constexpr std::size_t longest_piece = 256;
    const std::size_t used = buffer_.size();
    buffer_.resize(used + longest_piece);
    buffer_.resize(fmt::format_to(&buffer_[used], format, values...) - buffer_.data());
  }
  void raw(std::string_view text) {
    buffer_.resize(buffer_.size() + text.size());
    std::memcpy(buffer_.end() - text.size(), text.data(), text.size());
  }

  template <class Items, class Write>
  void list(std::string_view opening, const Items& items, Write write) {
    raw(opening);
    for (bool first = true; const auto& item : items) {
      if (!std::exchange(first, false)) raw(",");
      write(item);
    }
    raw("]");
  }

  void seat(int index) { index == engine::nobody ? raw("null") : put(FMT_COMPILE(R"("p{}")"), index + 1); }
  void point(const std::optional<engine::Point>& at) { at ? put(FMT_COMPILE("[{},{}]"), at->x, at->y) : raw("null"); }

  void order(const engine::Order& order) {
    put(FMT_COMPILE(R"({{"t":"{}","slot":{})"), task_names[static_cast<std::size_t>(order.task)], order.slot);
    if (order.task <= engine::Task::patrol) put(FMT_COMPILE(R"(,"x":{},"y":{})"), order.to.x, order.to.y);
    if (order.target != 0) put(FMT_COMPILE(R"(,"target":"u{}")"), order.target);
    raw("}");
  }

  void entity(const Entity& entity, bool with_private_fields) {
    put(FMT_COMPILE(R"({{"id":"u{}","kind":"{}","owner":)"), entity.id, rules_of(entity.kind).name);
    seat(entity.owner);
    put(FMT_COMPILE(R"(,"x":{},"y":{},"hp":{})"), entity.at.x, entity.at.y, entity.hp);
    if (with_private_fields) {
      list(R"(,"orders":[)", entity.orders, [&](const engine::Order& each) { order(each); });
      list(R"(,"queue":[)", entity.queue, [&](const engine::Job& job) {
        put(FMT_COMPILE(R"("{}")"), std::visit([](auto what) { return rules_of(what).name; }, job));
      });
      raw(R"(,"rally":)");
      point(entity.rally);
    }
    raw("}");
  }

  std::string text() const { return fmt::to_string(buffer_); }

 private:
  fmt::basic_memory_buffer<char, 4096> buffer_;
};

std::string welcome_message(const Welcome& welcome) {
  Writer out;
  out.put(FMT_COMPILE(R"({{"type":"welcome","match":"{}","seat":)"), match_name(welcome.match));
  out.seat(welcome.seat);
  out.put(FMT_COMPILE(R"(,"role":"{}","tick":{},"tickHz":{},"lastSeq":{}}})"),
          welcome.seat == engine::nobody ? "spectator" : "player", welcome.tick, welcome.tick_hz, welcome.last_seq);
  return out.text();
}

std::string pong_message(std::int32_t number, std::int64_t tick) {
  return fmt::format(FMT_COMPILE(R"({{"type":"pong","n":{},"tick":{}}})"), number, tick);
}

}  // namespace

std::string frame_message(const engine::World& world, const Viewer& viewer, const Settlement& settlement) {
  Writer out;
  const ingress::Counts& counts = settlement.counts;
  out.put(FMT_COMPILE(R"({{"type":"frame","tick":{},"lastSeq":{})"), world.tick, settlement.last_seq);
  out.list(R"(,"acks":[)", settlement.acks, [&](ingress::Ack ack) {
    out.put(FMT_COMPILE(R"({{"seq":{},"code":{},"reason":"{}"}})"), ack.seq, static_cast<int>(ack.refusal),
            name_of(ack.refusal));
  });
  out.put(FMT_COMPILE(R"(,"counts":{{"applied":{},"refused":{},"capped":{},"dropped":{},"superseded":{},"stale":{}}})"),
          counts.applied, counts.refused, counts.capped, counts.dropped, counts.superseded, counts.stale);
  if (viewer.actor.seat != engine::nobody) {
    const engine::Player& self = world.players[viewer.actor.seat];
    out.put(FMT_COMPILE(R"(,"self":{{"ore":{},"crystal":{},"aim":)"), self.stock.ore, self.stock.crystal);
    out.point(self.aim);
    out.raw("}");
  }
  out.list(R"(,"entities":[)", viewer.changed,
           [&](const Entity* entity) { out.entity(*entity, viewer.sees_private_fields_of(*entity)); });
  out.list(R"(,"gone":[)", viewer.gone, [&](engine::EntityId id) { out.put(FMT_COMPILE(R"("u{}")"), id); });
  out.raw("}");
  return out.text();
}

std::string entity_json(const Entity& entity) {
  Writer out;
  out.entity(entity, true);
  return out.text();
}

const Spelling json_spelling{welcome_message, frame_message, pong_message};

}  // namespace target::match

#include "target/match/frames.hpp"

namespace target::match {
namespace {

using engine::Entity;

enum class PackedReply : std::uint8_t { welcome = 1, frame = 2, pong = 3 };

class Packer {
 public:
  explicit Packer(PackedReply type) { code(type); }

  // Each value as a `Number`, with its lowest byte first.
  template <class Number, class... Values>
  void put(Values... values) {
    for (const Number value : {static_cast<Number>(values)...}) {
      for (unsigned shift = 0; shift < 8 * sizeof value; shift += 8)
        bytes_ += static_cast<char>(static_cast<std::uint64_t>(value) >> shift);
    }
  }
  void code(auto value) { put<std::uint8_t>(value); }

  // Says whether an optional part follows.
  bool follows(bool present) {
    code(present);
    return present;
  }

  template <class Items, class Write>
  void list(const Items& items, Write write) {
    put<std::uint32_t>(items.size());
    for (const auto& item : items) write(item);
  }

  void seat(int index) {
    if (follows(index != engine::nobody)) code(index);
  }
  void point(const std::optional<engine::Point>& at) {
    if (follows(at.has_value())) put<std::int32_t>(at->x, at->y);
  }

  void order(const engine::Order& order) {
    code(order.task);
    put<std::int32_t>(order.slot);
    point(order.task <= engine::Task::patrol ? std::optional(order.to) : std::nullopt);
    if (follows(order.target != 0)) put<std::uint32_t>(order.target);
  }

  void entity(const Entity& entity, bool with_private_fields) {
    put<std::uint32_t>(entity.id);
    code(entity.kind);
    seat(entity.owner);
    put<std::int32_t>(entity.at.x, entity.at.y, entity.hp);
    if (!follows(with_private_fields)) return;
    list(entity.orders, [&](const engine::Order& each) { order(each); });
    list(entity.queue, [&](const engine::Job& job) {
      code(job.index());
      std::visit([&](auto what) { code(what); }, job);
    });
    point(entity.rally);
  }

  std::string take() { return std::move(bytes_); }

 private:
  std::string bytes_;
};

std::string packed_welcome(const Welcome& welcome) {
  Packer out(PackedReply::welcome);
  out.put<std::uint64_t>(welcome.match);
  out.seat(welcome.seat);
  out.put<std::int64_t>(welcome.tick);
  out.put<std::int32_t>(welcome.tick_hz, welcome.last_seq);
  return out.take();
}

std::string packed_frame(const engine::World& world, const Viewer& viewer, const Settlement& settlement) {
  Packer out(PackedReply::frame);
  out.put<std::int64_t>(world.tick);
  out.put<std::int32_t>(settlement.last_seq);
  out.list(settlement.acks, [&](ingress::Ack ack) {
    out.put<std::int32_t>(ack.seq);
    out.code(ack.refusal);
  });
  const ingress::Counts& counts = settlement.counts;
  out.put<std::int64_t>(counts.applied, counts.refused, counts.capped, counts.dropped, counts.superseded, counts.stale);
  if (out.follows(viewer.actor.seat != engine::nobody)) {
    const engine::Player& self = world.players[viewer.actor.seat];
    out.put<std::int64_t>(self.stock.ore, self.stock.crystal);
    out.point(self.aim);
  }
  out.list(viewer.changed, [&](const Entity* entity) { out.entity(*entity, viewer.sees_private_fields_of(*entity)); });
  out.list(viewer.gone, [&](engine::EntityId id) { out.put<std::uint32_t>(id); });
  return out.take();
}

std::string packed_pong(std::int32_t number, std::int64_t tick) {
  Packer out(PackedReply::pong);
  out.put<std::int32_t>(number);
  out.put<std::int64_t>(tick);
  return out.take();
}

}  // namespace

const Spelling packed_spelling{packed_welcome, packed_frame, packed_pong};

}  // namespace target::match

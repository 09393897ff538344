#include "target/codec/actor.hpp"
#include "target/codec/resolver.hpp"
#include "target/engine/economy.hpp"
#include "target/engine/orders.hpp"
#include "target/flaws/flaws.hpp"

namespace target::codec {
namespace {

using namespace commands;
using engine::Kind;
using engine::Outcome;

static_assert(unit_names[2] == engine::rules_of(Kind::ship).name &&
              building_names[2] == engine::rules_of(Kind::lab).name);

Kind kind_of(Choice<unit_names> unit) { return static_cast<Kind>(unit.index); }
Kind kind_of(Choice<building_names> building) { return static_cast<Kind>(unit_names.size() + building.index); }

template <class Place>
engine::Point point_of(const Place& place) {
  return {place.x.value, place.y.value};
}

std::vector<engine::Point> points_of(std::span<const Position> positions) {
  std::vector<engine::Point> points;
  for (const Position& position : positions) points.push_back(point_of(position));
  return points;
}

// One overload a command: resolve every id first, and only then call the engine.
class Applier {
 public:
  Applier(engine::World& world, Actor& actor) : world_(world), actor_(actor), resolve_(world, actor) {}

  Refusal operator()(const Move& command) { return march(command, engine::Task::move); }

  Refusal operator()(const AttackMove& command) { return march(command, engine::Task::attack_move); }
  Refusal operator()(const Stop& command) { return order(command, engine::stop); }
  Refusal operator()(const Hold& command) { return order(command, engine::hold); }
  Refusal operator()(const CancelRecycle& command) { return order(command, engine::cancel_recycle); }
  Refusal operator()(const Attack& command) { return order(command.ids, resolve_.foe(command.target), engine::attack); }
  Refusal operator()(const Escort& command) { return order(command.ids, resolve_.own(command.target), engine::escort); }
  Refusal operator()(const Repair& command) { return order(command.ids, resolve_.own(command.target), engine::repair); }
  Refusal operator()(const Gather& command) { return order(command.ids, resolve_.any(command.target), engine::gather); }

  Refusal operator()(const Patrol& command) {
    const auto units = resolve_.own(command.ids);
    return then([&] { return engine::patrol(units, points_of(command.points.items())); });
  }

  Refusal operator()(const Recycle& command) {
    const auto group = resolve_.own(command.ids, !flawed(Flaw::recycle_skips_ownership));
    return then([&] { return engine::recycle(group); });
  }

  Refusal operator()(const Build& command) {
    auto* worker = resolve_.own(command.worker);
    return then([&] { return engine::build(world_, *worker, kind_of(command.kind), point_of(command)); });
  }

  Refusal operator()(const QueueProduction& command) {
    auto* building = resolve_.own(command.building);
    return then(
        [&] { return engine::queue_production(world_, *building, kind_of(command.unit), command.count.value); });
  }

  Refusal operator()(const SetRally& command) {
    auto* building = resolve_.own(command.building);
    return then([&] { return engine::set_rally(*building, point_of(command)); });
  }

  Refusal operator()(const CancelProduction& command) {
    auto* building = resolve_.own(command.building);
    return then([&] { return engine::cancel_production(world_, *building, command.index.value); });
  }

  Refusal operator()(const Research& command) {
    auto* lab = resolve_.own(command.building);
    return then([&] { return engine::research(world_, *lab, static_cast<engine::Tech>(command.tech.index)); });
  }

  Refusal operator()(const CancelResearch& command) {
    auto* lab = resolve_.own(command.building);
    return then([&] { return engine::cancel_research(world_, *lab); });
  }

  Refusal operator()(const FoundColony& command) {
    auto* ship = resolve_.own(command.ship);
    return then([&] { return engine::found_colony(world_, *ship); });
  }

  Refusal operator()(const Jump& command) {
    auto* ship = resolve_.own(command.ship);
    return then([&] { return engine::jump(world_, *ship, point_of(command)); });
  }

  Refusal operator()(const MarketBuy& command) {
    return then([&] { return engine::buy_crystal(player(), command.qty.value); });
  }

  Refusal operator()(const MarketSell& command) {
    return then([&] { return engine::sell_crystal(player(), command.qty.value); });
  }

  Refusal operator()(const OfferTribute& command) {
    return then([&] { return engine::pay_tribute(world_, actor_.seat, command.to.index, command.ore.value); });
  }

  Refusal operator()(const Aim& command) {
    engine::aim(world_, actor_.seat, point_of(command));
    return Refusal::none;
  }

  Refusal operator()(const Region& command) {
    actor_.region = points_of(command.points.items());
    return Refusal::none;
  }

 private:
  engine::Player& player() { return world_.players[actor_.seat]; }

  Refusal march(const March& command, engine::Task task) {
    auto units = resolve_.own(command.ids);
    const auto formation = static_cast<engine::Formation>(command.formation.index);
    return then([&] { return engine::march(units, task, point_of(command), formation, command.queue.value); });
  }

  Refusal order(const GroupOrder& command, Outcome (*give)(engine::Group)) {
    const auto group = resolve_.own(command.ids);
    return then([&] { return give(group); });
  }

  Refusal order(const Selection& ids, const engine::Entity* target,
                Outcome (*give)(engine::Group, const engine::Entity&)) {
    const auto group = resolve_.own(ids);
    return then([&] { return give(group, *target); });
  }

  template <class Mutate>
  Refusal then(Mutate mutate) {
    if (resolve_.refused()) return resolve_.refusal();
    const Outcome outcome = mutate();
    if (outcome == Outcome::done) return Refusal::none;
    return outcome == Outcome::unaffordable ? Refusal::unaffordable : Refusal::not_allowed;
  }

  engine::World& world_;
  Actor& actor_;
  Resolver resolve_;
};

}  // namespace

Refusal apply(engine::World& world, Actor& actor, const Command& command) {
  return std::visit(Applier(world, actor), command);
}

}  // namespace target::codec

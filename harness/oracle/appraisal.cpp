#include "harness/oracle/appraisal.hpp"

#include <fmt/ranges.h>

#include <algorithm>

#include "harness/model/view_document.hpp"

namespace foulplay {
namespace {

template <class Items>
std::string names_of(const Items& items, std::uint32_t bits) {
  std::vector<std::string_view> names;
  for (int index = 0; const auto& item : items) {
    if ((bits & bit(index++)) != 0) names.push_back(item.name);
  }
  return names.empty() ? "a plain member" : fmt::format("{}", fmt::join(names, " or "));
}

class Appraiser {
 public:
  Appraiser(Order& order, const Profile& profile, const Scene& scene, const Glimpses& glimpsed, const Round& round)
      : order_(order),
        call_(*order.invocation),
        profile_(profile),
        scene_(scene),
        glimpsed_(glimpsed),
        views_(scene.views),
        round_(round),
        mine_(scene.views.at(order.seat())) {}

  void entities(const Slot& slot) {
    const std::vector<EntityKey> keys = keys_named(call_.args, slot);
    std::size_t unknown = 0;
    for (const EntityKey& key : keys) {
      const auto found = scene_.roster.find(key);
      if (found == scene_.roster.end()) {
        ++unknown;
      } else {
        entity(slot, *found->second);
      }
    }
    if (unknown == 0) return;
    call_.odd_names += static_cast<int>(unknown) - 1;
    // An id that nobody was shown may still exist: under fog, or made and lost within the round.
    const bool may_exist =
        (slot.type != Slot::Type::own && (profile_.promises.fog || profile_.shared_world) && obeyed(order_)) ||
        round_.lone() == nullptr;
    foul(unknown == keys.size() && !may_exist ? Foul::invented : Foul::fair, slot);
    call_.doubtful = true;
  }

  // The turn is known only as it stood at the checkpoint, and another seat's command may have passed it on.
  void turn() {
    if (round_.before == nullptr || order_.seat() >= max_players || mine_.standing != Standing::member) return;
    const View& before = round_.before->at(order_.seat());
    const bool alone =
        std::ranges::all_of(round_.orders, [&](const Order& other) { return other.seat() == order_.seat(); });
    if (!before.turn || before.turn == before.me) return;
    if (alone && call_.foul < Foul::turn) std::tie(call_.foul, call_.slot) = std::pair(Foul::turn, "");
    ++call_.odd_names;
  }

  // A list in the view, too, is known only as it stood at the checkpoints.
  void listed(const Slot& slot) {
    const bool certain = round_.lone() != nullptr && round_.before != nullptr && mine_.standing == Standing::member;
    for (const json::value* item : items_of(call_.args, slot)) {
      const auto offers_it = [&](const View& view) {
        return std::ranges::any_of(items_on_offer(slot, view),
                                   [&](const json::value& each) { return same(each, *item); });
      };
      if (offers_it(mine_) || (round_.before != nullptr && offers_it(round_.before->at(order_.seat())))) continue;
      certain && !call_.doubtful ? foul(Foul::range, slot) : static_cast<void>(call_.doubtful = true);
    }
  }

  // The adapter answered by the view as it stood, which is known to be current only for a round's lone order.
  void functions(const Command& command) {
    const bool certain = round_.lone() != nullptr && round_.before != nullptr && !call_.doubtful;
    if (call_.unmet && certain) call_.foul = std::max(call_.foul, Foul::condition);
    call_.doubtful |= call_.unmet && !certain;
    command.for_each_amount([&](const Amount& amount) {
      if (!certain && !amount.function.empty()) call_.args.erase(amount.answer_key());
    });
  }

  // By the view at the last checkpoint, which only a lone order on the same connection is sure to have met.
  void limits(const Command& command) {
    if ((!command.reach && command.requirement.tests.empty()) || round_.lone() == nullptr || round_.before == nullptr ||
        round_.new_connection.any() || call_.foul != Foul::fair || call_.doubtful)
      return;
    const CallInView before(profile_, *round_.before, order_.seat(), command, call_.args);
    const CallInView after(profile_, views_, order_.seat(), command, call_.args);
    // Given time, the server's clock may have made it hold.
    const Time judged_by = order_.answered ? order_.sent_at : round_.done_by(order_).value_or(order_.settled_at);
    const bool overtaken = judged_by - round_.began_at > from_ms(20) && after.requirement().holds != false;
    const Condition::Reading reading = before.requirement();
    // What drifts may have come right and gone wrong again while a slow answer was on its way.
    const bool may_have_drifted =
        profile_.state.drifts.contains(top_field(reading.pointer)) && order_.settled_at - round_.began_at > from_ms(20);
    if (reading.holds == false && !overtaken && !may_have_drifted) {
      misplace(Foul::condition,
               fmt::format("its `requires` does not hold, as {} is {}", reading.pointer, reading.found));
      call_.slot = reading.pointer;
    }
    const auto limit = command.reach ? command.reach->distance.at(call_.args) : std::nullopt;
    if (!limit || before.position().empty() || before.target().empty()) return;
    const auto moved = [&](const Point& from, const Point& to) {
      return to.empty() ? 0 : distance_between(*profile_.movement, from, to);
    };
    // Either may have been on the move, and a view may show rounded numbers.
    const double distance = moved(before.position(), before.target());
    if (distance > *limit * 1.02 + moved(before.position(), after.position()) + moved(before.target(), after.target()))
      misplace(Foul::reach, fmt::format("it reaches {}, and the distance is {:.4g}", *limit, distance));
  }

  void place(const Command& command) {
    const RoomRules rules = profile_.room.value_or(RoomRules{});
    const bool banned =
        rules.bans && call_.command == rules.join && mine_.standing == Standing::kicked && !call_.doubtful;
    if (round_.visit && round_.visit->action == Action::enter)
      return misplace(Foul::outsider, "the room is closed to the sender");
    if (round_.lone() == nullptr || round_.before == nullptr || order_.seat() == spectator_seat ||
        (!command.for_members() && !banned))
      return;
    const View& before = round_.before->at(order_.seat());
    if (is_outside(mine_.standing)) {
      constexpr std::array standings{"has left the room", "was kicked from the room", "is in no room",
                                     "is in another room"};
      return misplace(Foul::outsider,
                      fmt::format("the sender {}", standings.at(index_of(mine_.standing) - index_of(Standing::left))));
    }
    if (mine_.standing != Standing::member) return;
    // The server's clock may have moved the phase on, and dealt roles with it, before it read the command. A role that
    // came with no change of phase excuses nothing, since the command itself may have seized it.
    Roles held = before.roles | (mine_.phase != before.phase ? mine_.roles : 0);
    for (int index = 0; index < std::ssize(profile_.roles) && round_.disturbed; ++index)
      held |= profile_.roles[index].when ? 0 : bit(index);
    if (!is_for(command.by, held))
      return misplace(Foul::role,
                      fmt::format("it is for {}, and the sender is {}", names_of(profile_.roles, command.by),
                                  names_of(profile_.roles, before.roles)));

    if (command.during != 0 && before.phase != none && (command.during & (bit(before.phase) | bit(mine_.phase))) == 0)
      misplace(Foul::phase, fmt::format("it is for {}, and the phase is {}", names_of(profile_.phases, command.during),
                                        profile_.phases[before.phase].name));
  }

  void seats(const Slot& slot) {
    for (const json::value* item : items_of(call_.args, slot)) {
      const std::string name = text_of(*item);
      if (slot.rivals_only && mine_.me == name) foul(Foul::friendly, slot);
      // It may be a seat of this match that none of us has taken.
      call_.doubtful |= std::ranges::none_of(views_, [&](const View& view) { return view.me == name; });
    }
  }

 private:
  void misplace(Foul kind, std::string circumstance) {
    if (kind <= call_.foul) return;
    call_.foul = kind;
    call_.slot.clear();
    call_.circumstance = std::move(circumstance);
  }

  void entity(const Slot& slot, const Entity& entity) {
    if (scene_.changed_hands.contains(entity.key) || !alive(entity.key)) {
      ++call_.odd_names;
      call_.doubtful = true;
      return;
    }
    const bool hidden = !mine_.owns(entity) && profile_.promises.fog && !in_sight(entity.key);
    call_.names_hidden |= hidden;
    call_.names_own |= slot.type == Slot::Type::own && mine_.owns(entity);
    if (slot.type == Slot::Type::own && !mine_.owns(entity)) return foul(Foul::ownership, slot);
    if (slot.type == Slot::Type::rival && mine_.owns(entity)) return foul(Foul::friendly, slot);
    if (hidden) foul(Foul::hidden, slot);
  }

  bool alive(const EntityKey& key) const {
    const auto shows = [&](const View& view) { return view.entities.contains(key); };
    const auto glimpsed = [&](const std::set<EntityKey>& keys) { return keys.contains(key); };
    return std::ranges::any_of(views_, shows) ||
           (round_.before != nullptr && std::ranges::any_of(*round_.before, shows)) ||
           std::ranges::any_of(glimpsed_, glimpsed);
  }

  bool in_sight(const EntityKey& key) const {
    return round_.before == nullptr || round_.before->at(order_.seat()).entities.contains(key) ||
           mine_.entities.contains(key) || glimpsed_.at(order_.seat()).contains(key) || order_.lost;
  }

  void foul(Foul kind, const Slot& slot) {
    ++call_.odd_names;
    if (slot.lenient) {
      call_.doubt(fmt::format("what the lenient `{}` is not declared to name", slot.name));
    } else if (kind > call_.foul) {
      call_.foul = kind;
      call_.slot = slot.name;
    }
  }

  const Order& order_;
  Invocation& call_;
  const Profile& profile_;
  const Scene& scene_;
  const Glimpses& glimpsed_;
  const Views& views_;
  const Round& round_;
  const View& mine_;
};

}  // namespace

void appraise(Order& order, const Profile& profile, const Scene& scene, const Glimpses& glimpsed, const Round& round) {
  if (order.kind != Order::Kind::command || order.call().command == none || order.call().ambiguous ||
      order.message->scripted)
    return;
  Appraiser appraiser(order, profile, scene, glimpsed, round);
  for (const Slot& slot : profile.commands[order.call().command].slots) {
    if (slot.names_entity()) appraiser.entities(slot);
    if (slot.type == Slot::Type::seat) appraiser.seats(slot);
    if (slot.type == Slot::Type::from) appraiser.listed(slot);
  }
  appraiser.functions(profile.commands[order.call().command]);
  if (profile.has_rooms()) appraiser.place(profile.commands[order.call().command]);
  if (profile.turns && !profile.commands[order.call().command].any_turn) appraiser.turn();
  appraiser.limits(profile.commands[order.call().command]);
}

}  // namespace foulplay

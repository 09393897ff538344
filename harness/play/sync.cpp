#include "harness/play/sync.hpp"

#include <algorithm>
#include <boost/json/serialize.hpp>

#include "harness/play/handshake.hpp"

namespace foulplay {
namespace {

// How long an answer or a close may trail the answer to a later message.
constexpr Time straggling = from_ms(1500);

Task send_barrier(Match& match, Player& seat, std::shared_ptr<const Message>& barrier) {
  Parcel parcel = seat.pack_barrier();
  // Waiting for the rate behind a flood would stretch the flood out.
  if (seat.outstanding().all_within_rate()) co_await pace(match, seat, parcel);
  barrier = parcel.message;
  if (seat.seated()) seat.send(std::move(parcel));
}

// Its pong comes behind all that the server has sent so far.
Task flush_with_a_ping(Match& match, Player& seat) {
  if (!match.pushes_answers || match.ignores_pings || !seat.seated()) co_return;
  Parcel ping = seat.pack_control(Opcode::ping, 0, true);
  const std::shared_ptr<const Message> barrier = ping.message;
  seat.send(std::move(ping));
  match.ignores_pings = !co_await match.until([&] { return !seat.outstanding().holds(barrier.get()); }, straggling);
}

// The barrier itself may be what the server fails to answer, so there are several.
Task pass_barrier(Match& match, Player& seat, std::shared_ptr<const Message> barrier) {
  constexpr int tries = 3;
  for (int attempt = 0; attempt < tries; ++attempt) {
    if (!barrier) co_await send_barrier(match, seat, barrier);
    if (co_await match.until([&] { return !seat.outstanding().holds(barrier.get()); }, patience / tries)) {
      if (barrier->opcode.empty()) co_await flush_with_a_ping(match, seat);
      if (!co_await match.until([&] { return seat.outstanding().empty(); }, straggling)) seat.give_up();
      co_return;
    }
    match.break_off_if_troubled();
    barrier.reset();
  }
  throw Unanswered("the server stopped answering " + seat_name(seat.index()), true);
}

// Where commands get no answers, only a barrier shows that the server has charged them, and it takes a token too.
bool needs_settling(const Match& match, const Player& seat, const Parcel& parcel) {
  const Outstanding& outstanding = seat.outstanding();
  if (match.profile.reply.numbered() || outstanding.empty() || !seat.reading() || !outstanding.all_within_rate())
    return false;
  const int shared = match.profile.promises.shared_limit;
  return seat.ready_at(parcel) == never ||
         (shared != none && static_cast<double>(outstanding.size()) >= match.profile.limits[shared].safe().burst / 2);
}

// In a room or a world, the others can still show what became of a seat that cannot come back.
bool stays_away(const Match& match, const Player& seat) {
  return match.profile.outlasts_seats() && !seat.seated() && (!match.profile.reconnects || seat.adrift);
}

// An outsider who has been told the room's code does not, where the query itself might take it in.
bool asks_for_state(const Match& match, const Player& seat) {
  return !seat.adrift || match.views.at(seat.index()).standing == Standing::member ||
         (match.profile.sync && match.profile.room && match.profile.room->join != none);
}

// Gives the state time to come. A seat that may be out of the room still asks for it, but cannot count on an answer.
Task let_it_come(Match& match, std::span<Player* const> seats) {
  if (match.profile.quiet > 0) co_await match.sleep_until(match.now() + match.profile.quiet);
  match.kept_quiet += match.profile.quiet;
  std::vector<std::pair<const Player*, std::shared_ptr<const Message>>> asked;
  for (Player* seat : seats) {
    auto query = seat->adrift && seat->seated() && asks_for_state(match, *seat) ? seat->pack_query() : std::nullopt;
    if (!query) continue;
    if (seat->outstanding().all_within_rate()) co_await pace(match, *seat, *query);
    if (!seat->seated()) continue;
    asked.emplace_back(seat, query->message);
    seat->ask_blindly(std::move(*query));
  }
  // The pong that follows may overtake what the game has yet to send.
  const auto is_answered = [](const auto& query) { return !query.first->outstanding().holds(query.second.get()); };
  co_await match.until([&] { return std::ranges::all_of(asked, is_answered); },
                       std::min(from_ms(50) + 3 * match.slowest_barrier, straggling));
}

// A server that loads and saves its room for each message may let a query straight behind a command undo it. So where
// the query will follow a quiet time anyway, a ping frame shows that the command has been read.
Task settle_gently(Match& match, Player& seat) {
  const Profile& profile = match.profile;
  if (!profile.shares_views() || profile.quiet == 0 || !seat.seated() || seat.outstanding().all_expect_answers())
    co_return co_await settle(match, seat);
  Parcel ping = seat.pack_control(Opcode::ping, 0, true);
  const std::shared_ptr<const Message> barrier = ping.message;
  seat.send(std::move(ping));
  co_await pass_barrier(match, seat, barrier);
}

Task refresh(Match& match, std::span<Player* const> seats, StateFormat::Refresh how) {
  Player* visitor = nullptr;
  for (Player* seat : seats) visitor = seat->index() < max_players ? seat : visitor;
  for (Player* seat : seats) {
    if (how == StateFormat::Refresh::rejoin || (how == StateFormat::Refresh::visitor && seat == visitor))
      co_await seat->leave();
    if (!seat->seated() && !stays_away(match, *seat)) co_await seat->join();
  }
  // The visitor's own state is part of the same broadcast, so once it is here the others' are on their way.
  if (how == StateFormat::Refresh::visitor)
    co_await match.until([&] { return match.views.at(visitor->index()).current; }, patience);
}

Task send_queries(Match& match, Player& seat) {
  for (const Call& query : match.profile.state.queries) {
    for (Parcel& parcel : seat.pack({.action = Action::send, .calls = {query}}, 0, Player::Purpose::chore)) {
      co_await pace(match, seat, parcel);
      if (seat.seated()) seat.send(std::move(parcel));
    }
  }
}

}  // namespace

Task pace(Match& match, Player& seat, const Parcel& parcel) {
  if (!parcel.message->chore && needs_settling(match, seat, parcel)) co_await pass_barrier(match, seat, nullptr);
  while (seat.seated()) {
    const Time ready = seat.ready_at(parcel);
    if (ready <= match.now()) break;
    if (ready != never) {
      co_await match.sleep_until(ready);
      continue;
    }
    const std::size_t waiting = seat.outstanding().size();
    if (waiting == 0 || !seat.reading() || !seat.outstanding().all_expect_answers()) break;
    if (!co_await match.until([&] { return seat.outstanding().size() < waiting; }, straggling)) break;
  }
}

Task fetch_state(Match& match, Player& seat) {
  if (!seat.seated() || !asks_for_state(match, seat)) co_return;
  Document document;
  try {
    co_await fetch(match, *match.profile.fetch, match.variables.at(seat.index()), document);
  } catch (const BrokeOff& refusal) {
    // A seat that is not in the room has no state.
    if (refusal.lost_server || !match.profile.has_rooms()) throw;
    co_return;
  }
  seat.hear_fetched(json::serialize(document.body));
}

Task ask_again(Match& match, Player& seat) {
  if (!match.profile.reply.numbered()) co_await send_queries(match, seat);
}

Task settle(Match& match, Player& seat) {
  seat.set_reading(true);
  if (seat.outstanding().all_expect_answers() &&
      co_await match.until([&] { return seat.outstanding().empty(); }, straggling))
    co_return;
  if (seat.seated()) co_await pass_barrier(match, seat, nullptr);
}

Task time_barrier(Match& match, Player& seat, Time& longest) {
  std::shared_ptr<const Message> barrier;
  co_await send_barrier(match, seat, barrier);
  const Time sent_at = match.now();
  co_await pass_barrier(match, seat, barrier);
  longest = std::max(longest, match.now() - sent_at);
}

Task await_ending(Match& match, Player& seat, const Message& faulty) {
  const auto ended = [&] { return !seat.seated(); };
  seat.set_reading(true);
  // After these, the server would take a barrier's bytes for part of the broken frame.
  const bool derailed = faulty.framing >= Framing::declared_only;
  const bool may_ignore = std::ranges::count(faulty.allowed, ignored) > 0;
  // Writing to a closing server invites a reset, which may cost the close code: so wait first.
  if (derailed || !may_ignore) co_await match.until(ended, derailed ? patience / 3 : straggling / 2);
  if (!ended() && !derailed) co_await pass_barrier(match, seat, nullptr);
  if (ended()) co_return;
  seat.report_survival();
  if (derailed) co_await seat.leave();
}

Task synchronise(Match& match, std::span<Player* const> seats, bool rush) {
  constexpr int tries = 4;
  for (int attempt = 0; attempt < tries; ++attempt) {
    for (Player* seat : seats) co_await settle_gently(match, *seat);
    co_await refresh(match, seats, rush ? StateFormat::Refresh::pushed : match.profile.state.refresh);
    co_await let_it_come(match, seats);
    // Without numbers, their answers could be taken for a command's.
    for (Player* seat : seats) {
      if (match.profile.reply.numbered()) co_await send_queries(match, *seat);
    }
    std::vector<std::shared_ptr<const Message>> barriers(seats.size());
    for (std::size_t index = 0; index < seats.size(); ++index)
      co_await send_barrier(match, *seats[index], barriers[index]);
    for (std::size_t index = 0; index < seats.size(); ++index)
      co_await pass_barrier(match, *seats[index], barriers[index]);

    const auto put_off = std::ranges::count_if(seats, &Player::was_put_off);
    if (put_off > 0 && !match.profile.state.queries.empty() && attempt + 1 < tries) {
      co_await match.sleep_until(match.now() + from_ms(500));
      continue;
    }
    for (Player* seat : seats) {
      if (match.profile.fetch) co_await fetch_state(match, *seat);
    }
    const auto shown = [&](const Player* seat) {
      return !match.profile.state.when || !seat->seated() || match.views.at(seat->index()).current;
    };
    if (!co_await match.until([&] { return std::ranges::all_of(seats, shown); }, patience))
      throw BrokeOff("no message matched state.when", false);
    if (std::ranges::all_of(seats, [&](const Player* seat) { return seat->seated() || stays_away(match, *seat); }))
      co_return;
  }
  throw BrokeOff("the server keeps closing the connection", false);
}

Task note_stalls(Match& match, std::span<Player* const> bystanders, std::shared_ptr<const Message> last_case) {
  std::vector<std::shared_ptr<const Message>> barriers(bystanders.size());
  for (std::size_t index = 0; index < bystanders.size(); ++index)
    co_await send_barrier(match, *bystanders[index], barriers[index]);
  const Time deadline = match.now() + patience / 2;
  for (std::size_t index = 0; index < bystanders.size(); ++index) {
    const Player& seat = *bystanders[index];
    if (!co_await match.until([&] { return !seat.outstanding().holds(barriers[index].get()); }, deadline - match.now()))
      match.record(Stall{seat.index(), last_case});
  }
}

}  // namespace foulplay

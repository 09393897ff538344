#include "harness/play/newcomers.hpp"

namespace foulplay {

Task Newcomers::open(int seats, std::int64_t seed) {
  co_await side_.open(seats, seed);
  // A shared world needs nobody to make it, and its places may be few.
  if (!match_.profile.shared_world) co_await side_.seat_host();
  if (share_ == Share::ticket) co_await side_.enrol(1, ticket_);
}

Task Newcomers::knock(Entrant& entrant) {
  if (side_.host && side_.host->is_in()) side_.host->keep_alive(match_.now());
  const int index = share_ == Share::nothing ? ++last_index_ : 1;
  json::object variables = ticket_;
  Newcomer newcomer;
  if (share_ == Share::seat) newcomer.changes["unique"] = name_;
  try {
    if (share_ != Share::ticket) co_await side_.enrol(index, variables, newcomer);
    entrant.match = variables["match"];
    TrialClient& client = entrant.client.emplace(match_, std::move(variables), match_.profile.cast_of(index));
    co_await client.connect(client.handshake());
    unclear |= !client.seen.status || means_try_later(*client.seen.status);
  } catch (const BrokeOff& refusal) {
    unclear |= refusal.lost_server || means_try_later(refusal.status);
  }
  entrant.has_knocked = true;
}

Task Newcomers::join(Entrant& entrant, const Entrant* after, Time delay) {
  co_await match_.until([&] { return after == nullptr || after->has_knocked; }, patience);
  co_await match_.sleep_until(match_.now() + delay);
  co_await knock(entrant);
  if (!entrant.client) co_return;
  co_await entrant.client->await_greetings(patience / 2);
  unclear |= !entrant.client->is_in() && !entrant.client->is_over();
}

Task Newcomers::join_in_turn(int count) {
  while (count-- > 0) co_await join(all_.emplace_back(), nullptr, 0);
}

Task Newcomers::join_at_once(int count, bool in_a_chain, Time apart) {
  std::vector<Task> joins;
  for (int nth = 0; nth < count; ++nth) {
    const Entrant* last = in_a_chain && nth > 0 ? &all_.back() : nullptr;
    joins.push_back(join(all_.emplace_back(), last, in_a_chain ? apart : nth * apart));
  }
  co_await match_.together(std::move(joins));
}

Task Newcomers::quit_half_way() {
  for (const bool at_once : {true, false}) {
    Entrant& quitter = all_.emplace_back();
    co_await knock(quitter);
    if (!quitter.client) continue;
    if (!at_once)
      co_await match_.until([&] { return quitter.client->has_said_all() || quitter.client->is_over(); }, patience / 4);
    co_await match_.sleep_until(match_.now() + from_ms(2));
    quitter.client->hang_up();
  }
}

Task Newcomers::greet_again() {
  std::optional<TrialClient>& client = all_.back().client;
  if (!client || !client->is_in()) co_return;
  client->repeat_last_greeting();
  co_await client->pass_barrier(patience / 4);
  co_await match_.sleep_until(match_.now() + from_ms(100) + match_.slowest_barrier);
}

void Newcomers::send_one_away() {
  if (const std::vector<TrialClient*> clients = admitted(); !clients.empty())
    clients.front()->link().send_control(Opcode::close, "\x03\xE8");
}

Task Newcomers::drop_all() {
  all_.clear();
  last_index_ = 0;
  co_await match_.sleep_until(match_.now() + from_ms(150) + 2 * match_.slowest_barrier);
}

std::vector<TrialClient*> Newcomers::admitted() {
  std::vector<TrialClient*> clients;
  for (Entrant& each : all_) {
    if (each.client && each.client->is_in() && each.client->variables()["match"] == each.match)
      clients.push_back(&*each.client);
  }
  return clients;
}

Task Newcomers::count(int allowed, int& served) {
  co_await match_.until([&] { return inside() <= allowed; }, from_ms(1500) + 4 * match_.slowest_barrier);
  const std::vector<TrialClient*> clients = admitted();
  for (TrialClient* client : clients) {
    co_await client->ask_for_state(patience / 4);
    co_await client->pass_barrier(patience / 4);
  }
  served = static_cast<int>(std::ranges::count_if(clients, [this](const TrialClient* client) {
    return client->is_in() && (match_.profile.query ? client->was_shown_state : client->seen.barriers_passed > 0);
  }));
  // A first seat that has been thrown out has left its place to them.
  if (share_ == Share::nothing && !room_stands()) --served;
}

}  // namespace foulplay

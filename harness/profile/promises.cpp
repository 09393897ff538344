#include "harness/profile/sections.hpp"

namespace foulplay {
namespace {

constexpr int max_size_bytes = 16 << 20;

Endings close_only(const Node& node) { return node.table({"close"}).at("close").endings(); }

void read_malformed(const Node& node, Promises& promises) {
  const Section table = node.table({"close", "strict", "integers", "required"});
  promises.bad_utf8 = promises.malformed = table.at("close").endings();
  // A game may ignore bad JSON, but its WebSocket library is right to close on bad UTF-8.
  if (promises.malformed == Endings{ignored}) promises.bad_utf8.push_back(any_close);
  table.read("strict", promises.strict_schema, &Node::flag);
  table.read("integers", promises.integers, &Node::range);
  for (const auto& [pointer, type] : table.members_at("required")) {
    if (!pointer.starts_with('/')) type.fail("the key must be a JSON pointer");
    type.choice({"integer", "number", "string", "boolean", "object", "array"});
    promises.required[pointer] = type.text();
  }
}

void read_rates(const Section& table, Profile& profile) {
  Promises& promises = profile.promises;
  if (const auto rate = table.find("rate")) promises.shared_limit = read_rate(*rate, profile);
  if (const auto budget = table.find("budget")) {
    promises.byte_limit = add_limit(budget->table({"bytes_per_second", "burst"}), "bytes_per_second", profile);
  }
  if (const auto ping = table.find("ping"); ping && ping->is_text()) {
    ping->choice({"rate"});
    if (promises.shared_limit == none) ping->fail("there is no promises.rate to share");
    promises.ping_limit = promises.shared_limit;
  } else if (ping) {
    promises.ping_limit = add_limit(ping->table({"per_second", "burst"}), "per_second", profile);
  }
  if (const auto node = table.find("abuse")) {
    const Section abuse = node->table({"refusals", "window", "windows", "close"});
    promises.abuse = {abuse.at("refusals").integer(0, 10'000), from_ms(abuse.at("window").duration_ms()),
                      abuse.find("windows") ? abuse.at("windows").integer(1, 16) : 1, abuse.at("close").endings()};
  }
}

}  // namespace

int add_limit(const Section& table, std::string_view rate_key, Profile& profile) {
  Limit limit{table.at(rate_key).positive(), table.at(rate_key).positive()};
  table.read("burst", limit.burst, &Node::positive);
  if (limit.burst < 1 || limit.per_second < 0.01)
    table.fail("the burst must be at least 1, and the rate at least 0.01");
  profile.limits.push_back(limit);
  return static_cast<int>(profile.limits.size()) - 1;
}

int read_rate(const Node& node, Profile& profile) {
  const Section table = node.table({"per_second", "burst", "most", "window", "sliding", "per", "shared"});
  if (const auto window = table.find("window")) {
    node.table({"most", "window", "sliding", "per", "shared"});
    const double most = table.at("most").integer(1, 1'000'000);
    if (window->duration_ms() == 0) window->fail("a window is at least 1 ms");
    // Two fixed windows let twice as many through where they meet.
    const bool sliding = table.find("sliding") && table.at("sliding").flag();
    profile.limits.push_back({1000 * most / window->duration_ms(), sliding ? most : 2 * most, most});
  } else {
    add_limit(node.table({"per_second", "burst", "per", "shared"}), "per_second", profile);
  }
  Limit& limit = profile.limits.back();
  if (const auto per = table.find("per")) limit.per_connection = per->choice({"connection", "account"}) == 0;
  table.read("shared", limit.name, &Node::text);
  const int last = static_cast<int>(profile.limits.size()) - 1;
  const int index = limit.name.empty() ? last : index_by_name(profile.limits, limit.name);
  if (index == last) return last;
  if (profile.limits[index].per_second != limit.per_second || profile.limits[index].burst != limit.burst)
    node.fail("commands that share a rate give it the same numbers");
  profile.limits.pop_back();
  return index;
}

void read_promises(const Node& node, const Fields& variables, Profile& profile) {
  const Section table =
      node.table({"framing", "binary", "malformed",   "utf8",   "size",   "rate",  "budget",      "ping",
                  "abuse",   "acks",   "slow_reader", "replay", "fog",    "order", "credentials", "takeover",
                  "seats",   "idle",   "errors",      "owned",  "counts", "names"});
  Promises& promises = profile.promises;
  table.read("framing", promises.framing, close_only);
  table.read("binary", promises.binary, close_only);
  table.read("takeover", promises.takeover, close_only);
  if (const auto malformed = table.find("malformed")) read_malformed(*malformed, promises);
  table.read("utf8", promises.bad_utf8, close_only);
  if (const auto found = table.find("size")) {
    const Section size = found->table({"bytes", "close", "declared"});
    promises.size_bytes = size.at("bytes").integer(16, max_size_bytes);
    promises.oversize = size.at("close").endings();
    size.read("declared", promises.closes_on_declared_size, &Node::flag);
  }
  read_rates(table, profile);
  if (const auto found = table.find("acks")) {
    const Section acks = found->table({"cap", "reasons"});
    promises.ack_cap = acks.at("cap").integer(1, 10'000);
    promises.capped_reasons = acks.at("reasons").names();
  }
  if (const auto found = table.find("slow_reader")) {
    const Section slow = found->table({"backlog_bytes", "within"});
    promises.slow_reader = {slow.at("backlog_bytes").integer(1, 1 << 30), slow.at("within").duration_ms()};
  }
  if (const auto found = table.find("seats")) {
    const Section seats = found->table({"most", "close"});
    promises.seats = seats.at("most").integer(2, max_players);
    promises.full = seats.at("close").endings();
  }
  if (const auto found = table.find("errors")) {
    const Section errors = found->table({"when", "close", "output"});
    if (errors.members().empty()) errors.fail("expected `when`, `close` or `output`");
    errors.read("when", promises.error_message, &Node::pattern);
    errors.read("output", promises.error_output, &Node::text);
    errors.read("close", promises.error_close, &Node::endings);
  }
  table.read("owned", promises.owned, &Node::names);
  if (const auto found = table.find("counts")) {
    const Section counts = found->table({"get", "headers", "at", "within"});
    Gauges& gauges = promises.gauges.emplace(Gauges{read_fetch(counts, variables), {}, 2000});
    for (const Node& pointer : counts.at("at").items()) gauges.pointers.push_back(pointer.pointer());
    counts.read("within", gauges.within_ms, &Node::duration_ms);
  }
  if (const auto names = table.find("names"))
    promises.names_ignore_case = names->choice({"ignoring-case", "exactly"}) == 0;
  table.read("fog", promises.fog, &Node::flag);
  if (const auto replay = table.find("replay")) promises.replay_refused = replay->choice({"refused"}) == 0;
  if (const auto order = table.find("order")) promises.seat_order = order->choice({"seat-then-seq"}) == 0;
  if (const auto scope = table.find("credentials"))
    promises.credentials_tied_to_match = scope->choice({"per-match", "any-match"}) == 0;
  if (const auto idle = table.find("idle")) promises.idle = from_ms(idle->duration_ms());
}

}  // namespace foulplay

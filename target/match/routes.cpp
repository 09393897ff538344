#include <fmt/core.h>

#include <boost/json/serialize.hpp>
#include <boost/json/value.hpp>

#include "target/match/gateway.hpp"

namespace target::match {
namespace {

namespace json = boost::json;

HttpAnswer failure(unsigned status, std::string_view cause) {
  return {status, json::serialize(json::object{{"error", cause}})};
}

json::object price_json(engine::Price price) { return {{"ore", price.ore}, {"crystal", price.crystal}}; }

std::string rules_json() {
  json::object units;
  json::object buildings;
  json::object techs;
  for (std::size_t index = 0; index < engine::kinds.size(); ++index) {
    const auto kind = static_cast<engine::Kind>(index);
    const engine::KindRules& rules = rules_of(kind);
    json::object entry{
        {"price", price_json(rules.price)}, {"refund", price_json(recycling_refund(kind))}, {"hp", rules.hp}};
    if (rules.made_at) entry["madeAt"] = rules_of(*rules.made_at).name;
    if (is_unit(kind)) units[rules.name] = entry;
    if (is_building(kind)) buildings[rules.name] = entry;
  }
  for (const engine::TechRules& tech : engine::techs) {
    techs[tech.name] = {{"price", price_json(tech.price)},
                        {"needs", tech.needs ? json::value(rules_of(*tech.needs).name) : json::value()}};
  }
  const json::object crystal{{"buy", engine::crystal_buy_ore}, {"sell", engine::crystal_sell_ore}};
  return json::serialize(json::object{{"units", units},
                                      {"buildings", buildings},
                                      {"techs", techs},
                                      {"market", json::object{{"crystal", crystal}}},
                                      {"colony", price_json(engine::colony_price)},
                                      {"jump", price_json(engine::jump_price)},
                                      {"start", price_json(engine::starting_stock)}});
}

}  // namespace

HttpAnswer Gateway::serve(std::string_view method, std::string_view path, std::string_view body, ingress::Micros now) {
  path = path.substr(0, path.find('?'));
  if (path == "/matches") return method == "POST" ? create_match(body, now) : failure(405, "use POST");
  if (path != "/rules" && path != "/healthz" && path != "/metrics") return failure(404, "no such route");
  if (method != "GET") return failure(405, "use GET");
  if (path == "/rules") return {200, rules_json()};
  if (path == "/healthz") return {200, "ok\n", "text/plain"};
  return {200, metrics(), "text/plain; version=0.0.4"};
}

HttpAnswer Gateway::create_match(std::string_view body, ingress::Micros now) {
  try {
    const Lobby::Room* room = lobby_.open(parse_options(body), now);
    if (room == nullptr) return failure(503, "the server is full");
    return {200, json::serialize(json::object{{"match", match_name(room->id)},
                                              {"tokens", json::array(room->tokens.begin(), room->tokens.end() - 1)},
                                              {"spectatorToken", room->tokens.back()}})};
  } catch (const std::invalid_argument& error) {
    return failure(400, error.what());
  }
}

std::string Gateway::metrics() const {
  std::string text = fmt::format(
      "# TYPE foulplay_tick_duration_seconds summary\n"
      "foulplay_tick_duration_seconds_sum {}\nfoulplay_tick_duration_seconds_count {}\n"
      "# TYPE foulplay_tick_overruns_total counter\nfoulplay_tick_overruns_total {}\n"
      "# TYPE foulplay_connections gauge\nfoulplay_connections {}\n"
      "# TYPE foulplay_matches gauge\nfoulplay_matches {}\n"
      "# TYPE foulplay_commands_total counter\nfoulplay_commands_total {}\n"
      "# TYPE foulplay_refusals_total counter\n",
      static_cast<double>(exchange_.tick_us) / 1e6, exchange_.ticks.load(), exchange_.overruns.load(),
      connections_.size(), lobby_.size(), commands_read_);
  for (const auto& [refusal, name] : commands::refusal_names) {
    text += fmt::format("foulplay_refusals_total{{reason=\"{}\"}} {}\n", name,
                        exchange_.refusals[static_cast<std::size_t>(refusal)].load());
  }
  text += "# TYPE foulplay_closes_total counter\n";
  for (const auto& [code, count] : closes_) {
    text += fmt::format("foulplay_closes_total{{code=\"{}\"}} {}\n", static_cast<int>(code), count);
  }
  return text;
}

}  // namespace target::match

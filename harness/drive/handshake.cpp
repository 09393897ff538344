#include "harness/drive/handshake.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <boost/json/parse.hpp>
#include <boost/json/serialize.hpp>

namespace foulplay {
namespace {

struct Exchange : Listener {
  void on_response(const Response& answer) override { response = answer; }
  void on_failure(const std::string& cause) override { failure = cause; }

  std::optional<Response> response;
  std::optional<std::string> failure;
};

json::value parse_or_null(std::string_view text) {
  json::error_code not_json;
  return json::parse(text, not_json);
}

void capture_all(const std::map<std::string, Template>& captures, const json::value& document, json::object& variables,
                 Table& table) {
  if (const auto missing = capture(captures, document, variables, table)) {
    throw BrokeOff(fmt::format("the server's answer has nothing to capture as `{}`", *missing), false);
  }
}

}  // namespace

Request request_for(const JoinStep& step, const json::object& variables) {
  Request request{step.method,
                  step.target.fill(variables, Template::Syntax::url),
                  {},
                  step.body.fill(variables, Template::Syntax::json)};
  for (const auto& [name, value] : step.headers) {
    if (std::ranges::all_of(value.names(), [&](const std::string& each) { return variables.contains(each); })) {
      request.headers.emplace_back(name, value.fill(variables, Template::Syntax::header));
    }
  }
  return request;
}

std::optional<std::string> greeting_for(const JoinStep& step, const json::object& variables) {
  return step.greeting ? std::optional(json::serialize(fill_shape(*step.greeting, variables))) : std::nullopt;
}

std::optional<std::string> capture(const std::map<std::string, Template>& captures, const json::value& document,
                                   json::object& variables, Table& table) {
  std::optional<std::string> missing;
  for (const auto& [name, pointer] : captures) {
    const json::value* value = find_at(document, pointer.fill(variables, Template::Syntax::header));
    if (value == nullptr) {
      missing = name;
      continue;
    }
    variables[name] = *value;
    if (table.profile.secrets.contains(name) && !text_of(*value).empty())
      table.casebook.result().secrets.push_back(text_of(*value));
  }
  return missing;
}

std::optional<json::value> awaited(const JoinStep& step, std::string_view payload) {
  json::value message = parse_or_null(payload);
  return step.await && step.await->matches(message) ? std::optional(std::move(message)) : std::nullopt;
}

Task fetch(Table& table, const JoinStep& step, const json::object& variables, json::value& document) {
  const Request request = request_for(step, variables);
  Exchange exchange;
  const auto link = table.network.open(request, {}, exchange);
  co_await table.until([&] { return exchange.response || exchange.failure; }, patience);
  const std::string what = request.method + ' ' + request.target;
  if (!exchange.response) throw BrokeOff(what + ": " + exchange.failure.value_or("no response"), true);
  if (exchange.response->status / 100 != 2)
    throw BrokeOff(fmt::format("{}: status {}", what, exchange.response->status), false);
  document = parse_or_null(exchange.response->body);
}

Task MatchTicket::open(Table& table, int seats, std::int64_t seed) {
  shared_ = {{"match", table.network.new_match_name()}, {"seed", seed}, {"seats", seats}, {"index", 0}};
  for (const JoinStep& step : table.profile.match_steps) {
    co_await fetch(table, step, shared_, documents_.emplace_back());
    capture_all(step.captures, documents_.back(), shared_, table);
  }
}

Task MatchTicket::enrol(Table& table, int index, bool spectator, json::object& variables) const {
  const Profile& profile = table.profile;
  variables = shared_;
  variables["index"] = index;
  for (std::size_t step = 0; step < documents_.size(); ++step) {
    capture_all(profile.match_steps[step].captures, documents_[step], variables, table);
    if (spectator && profile.spectator_captures)
      capture(*profile.spectator_captures, documents_[step], variables, table);
  }
  co_await log_in(table, 0, variables);
}

Task log_in(Table& table, std::size_t first, json::object& variables) {
  for (const JoinStep& step : std::span(table.profile.join_steps).subspan(first)) {
    if (step.connects) break;
    json::value document;
    co_await fetch(table, step, variables, document);
    capture_all(step.captures, document, variables, table);
  }
}

}  // namespace foulplay

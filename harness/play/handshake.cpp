#include "harness/play/handshake.hpp"

#include <fmt/format.h>

#include <boost/algorithm/string/predicate.hpp>
#include <boost/json/serialize.hpp>

#include "harness/play/persistence.hpp"

namespace foulplay {
namespace {

struct Exchange : Listener {
  void on_response(const Response& answer) override { response = answer; }
  void on_failure(const std::string& cause) override { failure = cause; }

  std::optional<Response> response;
  std::optional<std::string> failure;
};

std::map<std::string, std::string> cookies_in(const Headers& headers) {
  std::map<std::string, std::string> cookies;
  for (const auto& [name, value] : headers) {
    const std::string pair = value.substr(0, value.find(';'));
    if (const std::size_t equals = pair.find('='); boost::iequals(name, "Set-Cookie") && equals != std::string::npos)
      cookies[pair.substr(0, equals)] = pair.substr(equals + 1);
  }
  return cookies;
}

std::optional<json::value> value_in(const Document& document, const std::string& pointer) {
  const std::string name = pointer.substr(pointer.find(':') + 1);
  if (pointer.starts_with("header:")) {
    const std::string* value = find_header(document.headers, name);
    return value == nullptr ? std::nullopt : std::optional(json::value(*value));
  }
  if (pointer.starts_with("cookie:")) {
    const auto cookies = cookies_in(document.headers);
    return cookies.contains(name) ? std::optional(json::value(cookies.at(name))) : std::nullopt;
  }
  const json::value* value = find_at(document.body, pointer);
  return value == nullptr ? std::nullopt : std::optional(*value);
}

// The rest of a body may hold a token that nothing has captured.
std::string stated_error(const json::value& body) {
  const json::value* error = find_at(body, "/error");
  return error != nullptr && error->is_string() ? ", and it says: " + text_of(*error) : "";
}

void capture_all(const JoinStep& step, const Document& document, json::object& variables, TaskContext& context) {
  const auto missing = capture(step.captures, document, variables, context);
  if (!missing) return;
  // Some servers refuse with status 200.
  throw BrokeOff(
      fmt::format("{}: the answer has nothing to capture as `{}`{}", step.name, *missing, stated_error(document.body)),
      false);
}

Task perform(TaskContext& context, const JoinStep& step, json::object& variables, Document& document) {
  // A shorter cookie is a setting, and taking it out of a report would garble that.
  constexpr std::size_t shortest_secret = 8;
  co_await fetch(context, step, variables, document);
  for (const auto& [name, value] : cookies_in(document.headers)) {
    variables[std::string(cookie_mark) + name] = value;
    if (value.size() >= shortest_secret) context.keep_secret(value);
  }
  capture_all(step, document, variables, context);
}

// A member whose variable is missing is left out.
std::string json_body(const Template& body, const json::object& variables) {
  try {
    if (!std::ranges::all_of(body.names(), [&](const std::string& name) { return variables.contains(name); }))
      return json::serialize(fill_shape(body.shape(), variables));
  } catch (const std::invalid_argument&) {
    return "";
  }
  return body.fill(variables, Template::Syntax::json);
}

void give_role_variables(const Profile& profile, Roles cast, json::object& variables) {
  for (int index = 0; const Role& role : profile.roles) {
    if ((cast & bit(index++)) == 0) continue;
    for (const auto& [name, value] : role.variables) variables[name] = value;
  }
}

// Eight letters, which any server takes for a name.
std::string unique_name(TaskContext& context) {
  std::string name;
  for (std::size_t bits = std::hash<std::string>()(context.network.new_match_name()); name.size() < 8; bits /= 26)
    name += static_cast<char>('a' + bits % 26);
  return name;
}

// One that no seat holds, if there is any.
std::shared_ptr<const std::string> lease(const GivenSecret& secret) {
  for (std::size_t tries = secret.values.size();; --tries) {
    const auto& value = secret.values[secret.next->fetch_add(1) % secret.values.size()];
    if (value.use_count() == 1 || tries == 0) return value;
  }
}

}  // namespace

Request request_for(const JoinStep& step, const json::object& variables) {
  // A path that begins with a hole is a whole URL from the server.
  const auto syntax = step.target.starts_with_hole() ? Template::Syntax::header : Template::Syntax::url;
  Request request{step.method, step.target.fill(variables, syntax)};
  for (const auto& [name, value] : step.headers) {
    if (std::ranges::all_of(value.names(), [&](const std::string& each) { return variables.contains(each); }))
      request.headers.emplace_back(name, value.fill(variables, Template::Syntax::header));
  }
  std::vector<std::string> cookies;
  for (const auto& [name, value] : variables) {
    if (name.starts_with(cookie_mark))
      cookies.push_back(std::string(name.substr(cookie_mark.size())) + '=' + text_of(value));
  }
  if (!cookies.empty() && find_header(request.headers, "Cookie") == nullptr)
    request.headers.emplace_back("Cookie", fmt::format("{}", fmt::join(cookies, "; ")));
  const std::string* type = find_header(request.headers, "Content-Type");
  const bool form = type != nullptr && type->starts_with("application/x-www-form-urlencoded");
  request.body = form ? step.body.fill(variables, Template::Syntax::url) : json_body(step.body, variables);
  return request;
}

std::optional<std::string> capture(const Captures& captures, const Document& document, json::object& variables,
                                   TaskContext& context) {
  std::optional<std::string> missing;
  for (const auto& [name, pointers] : captures) {
    std::optional<json::value> value;
    for (auto pointer = pointers.begin(); pointer != pointers.end() && !value; ++pointer)
      value = value_in(document, pointer->fill(variables, Template::Syntax::header));
    if (!value) {
      missing = name;
      continue;
    }
    variables[name] = *value;
    if (context.profile.secrets.contains(name)) context.keep_secret(text_of(*value));
  }
  return missing;
}

Task fetch(TaskContext& context, const JoinStep& step, const json::object& variables, Document& document, Time limit) {
  Exchange exchange;
  Persistence persistence(context, &Admission::requests, false);
  do {
    co_await persistence.wait();
    exchange = {};
    const auto link = context.network.open(request_for(step, variables), {}, exchange);
    co_await context.until([&] { return exchange.response || exchange.failure; }, limit);
    if (!exchange.response) throw BrokeOff(step.name + ": " + exchange.failure.value_or("no response"), true);
  } while (persistence.should_retry(*exchange.response, step.name));
  const std::string& body = exchange.response->body;
  document = {read_json(body).value_or(json::value(body)), std::move(exchange.response->headers)};
  // A log-in form answers with a redirect, and its cookie.
  if (const int status = exchange.response->status; status < 200 || status >= 400)
    throw BrokeOff(fmt::format("{}: status {}{}", step.name, status, stated_error(document.body)),
                   is_gateway_error(status));
}

void MatchTicket::give_secrets(TaskContext& context, int seat, json::object& variables) {
  for (const GivenSecret& secret : context.profile.given_secrets) {
    if (secret.fresh)
      context.keep_secret(text_of(variables[secret.name] = unique_name(context) + unique_name(context)));
    if (secret.values.empty()) continue;
    auto& held = leases_[{&secret, seat}];
    if (!held) held = lease(secret);
    variables[secret.name] = *held;
    context.keep_secret(*held);
  }
}

Task MatchTicket::open(TaskContext& context, int seats, std::int64_t seed) {
  shared_ = {{"match", context.network.new_match_name()},
             {"seed", seed},
             {"seats", seats},
             {"index", 0},
             {"unique", unique_name(context)}};
  if (const auto& room = context.profile.room; room && room->password) shared_["password"] = *room->password;
  give_secrets(context, 0, shared_);
  for (const JoinStep& step : context.profile.match_steps)
    co_await perform(context, step, shared_, documents_.emplace_back());
}

Task MatchTicket::enrol(TaskContext& context, int index, bool spectator, json::object& variables, Newcomer newcomer) {
  const Profile& profile = context.profile;
  variables.clear();
  // With the cookies of whoever made the match, every seat would be that one person.
  for (const auto& [name, value] : shared_) {
    if (!name.starts_with(cookie_mark)) variables[name] = value;
  }
  variables["index"] = index;
  variables["unique"] = unique_name(context);
  const Roles cast = spectator ? member_role : newcomer.cast != 0 ? newcomer.cast : profile.cast_of(index);
  give_role_variables(profile, cast, variables);
  give_secrets(context, spectator ? spectator_seat : index, variables);
  for (std::size_t step = 0; step < documents_.size(); ++step) {
    capture_all(profile.match_steps[step], documents_[step], variables, context);
    if (spectator && profile.spectator_captures)
      capture(*profile.spectator_captures, documents_[step], variables, context);
  }
  for (const auto& [name, value] : newcomer.changes) {
    value.is_null() ? static_cast<void>(variables.erase(name)) : static_cast<void>(variables[name] = value);
  }
  co_await log_in(context, 0, cast, variables);
  if (index != 0 || spectator) co_return;
  for (const JoinStep& step : profile.join_steps) {
    for (const auto& [name, pointers] : step.seats == JoinStep::Seats::first ? step.captures : Captures()) {
      if (name != "me" && !profile.secrets.contains(name)) shared_[name] = variables[name];
    }
  }
}

Task MatchTicket::enrol_stranger(TaskContext& context, int index, json::object& variables) {
  variables = {{"match", context.network.new_match_name()},
               {"seed", shared_["seed"]},
               {"seats", shared_["seats"]},
               {"index", index},
               {"unique", unique_name(context)}};
  give_secrets(context, guest_seat, variables);
  co_await log_in(context, 0, 0, variables);
}

void MatchTicket::share(const Profile& profile, const json::object& variables) {
  for (const std::string& name : profile.shared) {
    if (const json::value* value = variables.if_contains(name)) shared_[name] = *value;
  }
}

json::object MatchTicket::public_variables(const Profile& profile) const {
  json::object known;
  for (const auto& [name, value] : shared_) {
    if (name != "me" && name != "index" && name != "unique" && !name.starts_with(cookie_mark) &&
        !profile.secrets.contains(name))
      known[name] = value;
  }
  return known;
}

Task log_in(TaskContext& context, std::size_t first, Roles cast, json::object& variables) {
  Document document;
  for (const JoinStep& step : std::span(context.profile.join_steps).subspan(first)) {
    const bool skipped = step.seats == (variables["index"] == 0 ? JoinStep::Seats::rest : JoinStep::Seats::first);
    if (!step.connects && !skipped && is_for(step.by, cast)) co_await perform(context, step, variables, document);
  }
}

Task log_in_again(TaskContext& context, Roles cast, json::object& variables) {
  Document document;
  for (const JoinStep& step : context.profile.join_steps) {
    if (step.again && is_for(step.by, cast)) co_await perform(context, step, variables, document);
  }
}

}  // namespace foulplay

#include "harness/play/handshake.hpp"

#include <fmt/format.h>

#include <atomic>
#include <ctime>

#include "harness/model/files.hpp"
#include "harness/play/cookies.hpp"
#include "harness/play/persistence.hpp"

namespace foulplay {
namespace {

struct Exchange : Listener {
  void on_response(const Response& answer) override { response = answer; }
  void on_failure(const std::string& cause) override { failure = cause; }

  std::optional<Response> response;
  std::optional<std::string> failure;
};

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
  throw BrokeOff(fmt::format("{}: the answer has nothing to capture as `{}`{}", step.name, *missing,
                             stated_error(document.body) + document.unfollowed),
                 false);
}

// Throws BrokeOff unless the answer is a 2xx or a redirect.
Task exchange(TaskContext& context, const JoinStep& step, const Request& request, Document& document, Time limit) {
  const bool tampered = context.tampering.step == &step;
  Exchange exchange;
  Persistence persistence(context, &Admission::requests, tampered);
  do {
    co_await persistence.wait();
    exchange = {};
    const auto link = context.network.open(request, {}, exchange);
    co_await context.until([&] { return exchange.response || exchange.failure; }, limit);
    if (!exchange.response) throw BrokeOff(step.name + ": " + exchange.failure.value_or("no response"), true);
  } while (persistence.should_retry(*exchange.response, step.name));
  Response& response = *exchange.response;
  document = {read_json(response.body).value_or(json::value(response.body)), std::move(response.headers),
              response.status};
  if (tampered) context.tampering.status = response.status;
  if (response.status < 200 || response.status >= 400)
    throw BrokeOff(fmt::format("{}: status {}{}", step.name, response.status, stated_error(document.body)),
                   is_gateway_error(response.status), response.status);
}

void take_cookies(TaskContext& context, const Request& request, const Headers& headers, json::object& variables) {
  // A shorter cookie is a setting, and taking it out of a report would garble that.
  constexpr std::size_t shortest_secret = 8;
  const auto cookies = cookies_in(headers);
  if (cookies.size() > most_cookies) throw BrokeOff(fmt::format("an answer set over {} cookies", most_cookies), false);
  for (const auto& [name, value] : cookies) {
    if (value.size() >= shortest_secret) context.keep_secret(value);
  }
  if (const auto from = cookies.empty() ? std::nullopt : destination_of(request, context.network.home()))
    keep_cookies(headers, *from, std::time(nullptr), variables);
}

// A step that captures its Location or its cookie wants no more of a redirect, which may lead to a link for one use.
bool has_all_captures(TaskContext& context, const JoinStep& step, const Document& document, json::object variables) {
  return !step.captures.empty() && !capture(step.captures, document, variables, context);
}

// A login form has done its work by the time it redirects, so that stands if the page behind it cannot be had.
Task follow_redirects(TaskContext& context, const JoinStep& step, Request request, json::object& variables,
                      Document& document) {
  constexpr int most_hops = 10;
  Headers earlier;
  for (int hops = 0; is_redirect(document.status) && !has_all_captures(context, step, document, variables); ++hops) {
    const std::string* location = find_header(document.headers, "Location");
    if (location == nullptr) break;
    Document next;
    try {
      if (hops == most_hops) throw UsageError(fmt::format("there were more than {}", most_hops));
      request = redirected(std::move(request), document.status, *location, variables, context.network.home());
      co_await exchange(context, step, request, next, patience);
    } catch (const std::runtime_error& cause) {
      document.unfollowed = std::string("; its redirect was not followed: ") + cause.what();
      if (keeps_method(document.status) || hops == most_hops)
        throw BrokeOff(fmt::format("{}: status {}{}", step.name, document.status, document.unfollowed), false,
                       next.status);
      break;
    }
    take_cookies(context, request, next.headers, variables);
    std::ranges::move(document.headers, std::back_inserter(earlier));
    document = std::move(next);
  }
  // Of a header, the first counts, and of a cookie, the last.
  const auto sets_a_cookie = [](const auto& header) { return !cookies_in({header}).empty(); };
  std::ranges::remove_copy_if(earlier, std::back_inserter(document.headers), sets_a_cookie);
  std::ranges::copy_if(earlier, std::inserter(document.headers, document.headers.begin()), sets_a_cookie);
}

Task perform(TaskContext& context, const JoinStep& step, json::object& variables, Document& document) {
  Request request = request_for(step, variables, context.network.home());
  Time limit = patience;
  if (context.tampering.step == &step) {
    context.tampering.change(request);
    // One that is cut short will get no answer, and is to be hung up on.
    limit = request.corrupt ? from_ms(100) : patience / 5;
  }
  co_await exchange(context, step, request, document, limit);
  take_cookies(context, request, document.headers, variables);
  co_await follow_redirects(context, step, std::move(request), variables, document);
  capture_all(step, document, variables, context);
}

void give_role_variables(const Profile& profile, Roles cast, json::object& variables) {
  for (int index = 0; const Role& role : profile.roles) {
    if ((cast & bit(index++)) == 0) continue;
    for (const auto& [name, value] : role.variables) variables[name] = value;
  }
}

// Where the profile gives a shape, names are counted off from a random start, as there may be few.
std::string match_name(TaskContext& context) {
  std::string name = context.network.new_match_name();
  if (context.profile.match_name.empty()) return name;
  static std::atomic<std::size_t> next = std::hash<std::string>()(name) / 2;
  name = context.profile.match_name;
  for (std::size_t number = next++; char& letter : name) {
    if (letter != '9' && letter != 'A' && letter != 'a') continue;
    const std::size_t choices = letter == '9' ? 9 : 26;
    letter = static_cast<char>((letter == '9' ? '1' : letter) + std::exchange(number, number / choices) % choices);
  }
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

std::string unique_name(TaskContext& context) {
  std::string name;
  for (std::size_t bits = std::hash<std::string>()(context.network.new_match_name()); name.size() < 8; bits /= 26)
    name += static_cast<char>('a' + bits % 26);
  return name;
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
  const Request request = request_for(step, variables, context.network.home());
  co_await exchange(context, step, request, document, limit);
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
  shared_ = {
      {"match", match_name(context)}, {"seed", seed}, {"seats", seats}, {"index", 0}, {"unique", unique_name(context)}};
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
  variables = {{"match", match_name(context)},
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

#include <fmt/format.h>

#include <boost/algorithm/string/case_conv.hpp>
#include <boost/algorithm/string/split.hpp>
#include <boost/json/serialize.hpp>

#include "harness/draft/guesses.hpp"
#include "harness/model/examples.hpp"

namespace foulplay {
namespace {

// The headers that a game sets, as against those of any browser.
bool is_the_games(const std::string& name) {
  return name == "authorization" || name == "sec-websocket-protocol" || name.starts_with("x-") ||
         hints_at(name, {"token", "api-key"});
}

std::string all_that_it_says(const RecordedRequest& request) {
  std::string text = request.path + '\n' + json::serialize(request.body);
  for (const auto* pairs : {&request.query, &request.headers, &request.form}) {
    for (const auto& [name, value] : *pairs) text.append(1, '\n').append(value);
  }
  return text;
}

std::string query_of(const RecordedRequest::Pairs& pairs, Variables& variables) {
  std::vector<std::string> parts;
  const auto encoded = [](const std::string& text) {
    return Template("${v}").fill({{"v", text}}, Template::Syntax::url);
  };
  for (const auto& [name, value] : pairs)
    parts.push_back(encoded(name) + '=' + variables.hole_for(name, value).value_or(encoded(value)));
  return fmt::format("{}", fmt::join(parts, "&"));
}

std::string body_of(const json::value& body, Variables& variables) {
  return json_template(body, [&](const std::string& pointer, const json::value& node) -> std::optional<std::string> {
    const std::string name = name_at(pointer);
    const bool may_be_one = node.is_string() || (node.is_number() && Variables::looks_secret(name, "?"));
    const auto hole = may_be_one ? variables.hole_for(name, text_of(node)) : std::nullopt;
    return hole && !hole->starts_with('$') ? std::optional(json::serialize(json::string_view(*hole))) : hole;
  });
}

std::string target_of(const RecordedRequest& request, Variables& variables) {
  std::vector<std::string> segments;
  boost::split(segments, request.path, [](char letter) { return letter == '/'; });
  for (std::string& segment : segments)
    segment = variables.hole_for("path", percent_decoded(segment)).value_or(segment);
  return fmt::format("{}{}{}", fmt::join(segments, "/"), request.query.empty() ? "" : "?",
                     query_of(request.query, variables));
}

std::string headers_of(const RecordedRequest& request, Variables& variables, bool cookies_are_set) {
  std::string toml;
  for (const auto& [name, value] : request.headers) {
    if (!is_the_games(name) && (name != "cookie" || cookies_are_set)) continue;
    toml += fmt::format("headers.{} = {}\n", toml_key(name),
                        toml_value(json::string(variables.hole_for(name, value).value_or(value))));
  }
  return toml;
}

class JoinDrafter {
 public:
  JoinDrafter(Recording& recording, const StateGuess& state, Variables& variables)
      : recording_(recording), state_(state), variables_(variables) {}

  JoiningDraft draft() {
    std::string toml;
    for (auto request = recording_.requests.begin(); request != recording_.requests.end(); ++request) {
      std::string later = all_that_it_says(recording_.socket);
      for (auto next = request + 1; next != recording_.requests.end(); ++next) later += all_that_it_says(*next);
      for (const RecordedMessage& message : recording_.messages)
        later += message.sent ? json::serialize(message.body) : "";
      toml += http_step(*request, later);
    }
    const bool socketio =
        std::ranges::any_of(recording_.socket.query, [](const auto& param) { return param.first == "EIO"; });
    std::string base = socketio ? socketio_definitions() : "";
    toml += socketio ? "" : connect_step();
    toml += greeting(socketio);
    return {std::move(base), std::move(toml)};
  }

 private:
  // A request is a step if it set a cookie, or if its answer holds a credential or something that was sent later.
  std::string http_step(const RecordedRequest& request, const std::string& later) {
    constexpr std::size_t shortest = 6;
    const bool writes = request.method == "POST" || request.method == "PUT";
    std::vector<std::pair<std::string, std::string>> captures;
    for_each_leaf(request.response, [&](const std::string& pointer, const json::value& node) {
      const std::string value = text_of(node);
      const bool credential = writes && hints_at(name_at(pointer), {"token", "ticket", "credential", "jwt", "session"});
      const bool used = value.size() >= shortest && later.find(value) != std::string::npos &&
                        all_that_it_says(request).find(value) == std::string::npos;
      if (node.is_string() && !value.empty() && !variables_.knows(value) && (used || credential) && captures.size() < 8)
        captures.emplace_back(pointer, value);
    });
    if ((captures.empty() && !request.sets_cookie) || (!writes && request.method != "GET")) return "";

    std::string toml = fmt::format("\n[[join]]\n{} = {}", boost::to_lower_copy(request.method),
                                   toml_value(json::string(target_of(request, variables_))));
    toml += request.origin == recording_.socket.origin
                ? "\n"
                : " # guess: it went to another host or port, which needs a whole URL here\n";
    toml += headers_of(request, variables_, cookies_are_set_);
    if (writes && !request.form.empty()) {
      toml += "headers.content-type = \"application/x-www-form-urlencoded\"\nbody = " +
              toml_value(json::string(query_of(request.form, variables_))) + '\n';
    } else if (writes && !request.body.is_null()) {
      toml += "body = " + toml_value(json::string(body_of(request.body, variables_))) + '\n';
    }
    json::array secrets;
    for (const auto& [pointer, value] : captures) {
      const std::string name = variables_.add(name_at(pointer), value);
      toml += fmt::format("capture.{} = {}\n", name, toml_value(json::string(pointer)));
      if (!Variables::looks_secret(name, value) || hints_at(name, {"room", "match", "game"})) continue;
      secrets.emplace_back(name);
      if (later.find(value) == std::string::npos && unused_secret_.empty()) unused_secret_ = name;
    }
    cookies_are_set_ |= request.sets_cookie;
    return toml + (secrets.empty() ? "" : "secret = " + json::serialize(secrets) + '\n');
  }

  std::string connect_step() {
    std::string toml =
        "\n[[join]]\nconnect = " + toml_value(json::string(target_of(recording_.socket, variables_))) + '\n';
    const std::string headers = headers_of(recording_.socket, variables_, cookies_are_set_);
    if (headers.empty() && !unused_secret_.empty())
      toml += "headers.authorization = \"Bearer ${" + unused_secret_ +
              "}\" # guess: browsers leave this header out of a HAR\n";
    return toml + headers;
  }

  std::string socketio_definitions() {
    RecordedRequest::Pairs query = recording_.socket.query;
    std::erase_if(query, [](const auto& param) {
      return std::set<std::string>{"EIO", "transport", "sid", "t"}.contains(param.first);
    });
    std::string toml =
        "extends = \"socketio\"\n\n[define]\npath = " + toml_value(json::string(recording_.socket.path)) + '\n';
    if (!query.empty()) toml += "query = " + toml_value(json::string('&' + query_of(query, variables_))) + '\n';
    const auto first_with = [&](std::string_view start) {
      return std::ranges::find_if(recording_.messages, [&](const RecordedMessage& message) {
        return message.sent && message.head.starts_with(start);
      });
    };
    if (const auto event = first_with("42/"); event != recording_.messages.end())
      toml += "namespace = " + toml_value(json::string(event->head.substr(2, event->head.find(',') - 1))) + '\n';
    if (const auto hello = first_with("40"); hello != recording_.messages.end()) {
      toml += "auth = " + toml_value(json::string(body_of(hello->body, variables_))) + '\n';
      hello->greeting = true;
    }
    return toml;
  }

  // What the client said before it was welcomed, or else a first message with a credential in it.
  std::string greeting(bool socketio) {
    std::string toml;
    bool needs_step = socketio;
    for (RecordedMessage& message : recording_.messages) {
      if (&message == state_.welcome) break;
      if (!message.sent || message.greeting) continue;
      const std::string text = body_of(message.body, variables_);
      if (state_.welcome == nullptr && text.find("${") == std::string::npos) break;
      toml +=
          (std::exchange(needs_step, true) ? "\n[[join]]\nsend = " : "send = ") + toml_value(json::string(text)) + '\n';
      message.greeting = true;
      if (state_.welcome == nullptr) break;
    }
    if (state_.welcome == nullptr) return toml;
    std::vector<const json::value*> received;
    for (const RecordedMessage& message : recording_.messages) {
      if (!message.sent) received.push_back(&message.body);
    }
    variables_.add("me", state_.me);
    return fmt::format(
        "{}{}await = {} # guess\ncapture.me = {} # guess\n", toml, socketio && toml.empty() ? "\n[[join]]\n" : "",
        pattern_for(state_.welcome->body, guess_tag(received)), toml_value(json::string(state_.me_pointer)));
  }

  Recording& recording_;
  const StateGuess& state_;
  Variables& variables_;
  bool cookies_are_set_ = false;
  std::string unused_secret_;
};

}  // namespace

JoiningDraft draft_joining(Recording& recording, const StateGuess& state, Variables& variables) {
  return JoinDrafter(recording, state, variables).draft();
}

}  // namespace foulplay

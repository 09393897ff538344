#include "harness/draft/join_values.hpp"

#include <fmt/format.h>

#include <boost/algorithm/string/case_conv.hpp>
#include <boost/algorithm/string/replace.hpp>
#include <boost/algorithm/string/split.hpp>
#include <boost/json/serialize.hpp>

#include "harness/model/address.hpp"
#include "harness/model/examples.hpp"
#include "harness/model/toml_text.hpp"

namespace foulplay {
namespace {

// The headers that a game sets, as against those of any browser.
bool is_the_games(const std::string& name) {
  return name == "sec-websocket-protocol" || name.starts_with("x-") ||
         (names_a_credential(name) && name != "cookie" && !name.starts_with("sec-"));
}

}  // namespace

std::string JoinValues::variable_for(const std::string& key, const Trail& trail) {
  const std::vector<std::string> words = words_of(trail.origin->pointer);
  std::string name = name_at(trail.origin->pointer);
  if (name == "id" && words.size() > 1) name = singular(words[words.size() - 2]) + "Id";
  if (std::set<std::string>{"seq", "index", "seats", "seed", "match", "unique", "me", "password"}.contains(name))
    name += '_';
  wanted_[trail.origin->request != nullptr ? static_cast<const void*>(trail.origin->request) : trail.origin->message]
         [name] = &trail;
  return study_.variables[key] = name;
}

std::string JoinValues::supplied(std::string name, bool fresh) {
  boost::to_lower(name);
  supplied_.try_emplace(name, fresh);
  study_.has_credential = true;
  return "${" + name + '}';
}

std::optional<std::string> JoinValues::hole_for(const std::string& pointer, const json::value& value, bool in_body) {
  const std::string name = name_at(pointer);
  const std::string text = text_of(value);
  if (study_.me && study_.me->request != nullptr && study_.names.contains(text) &&
      hints_at(name, {"id", "player", "user"}))
    return "${me}";
  const auto key = identifier_key(pointer, value);
  if (const Trail* trail = study_.trail(pointer, value);
      trail != nullptr && trail->origin && is_in_reach(*trail->origin))
    return "${" + variable_for(*key, *trail) + '}';
  if (value.is_bool() || is_blank(value) || text.empty()) return std::nullopt;
  if (hints_at(name, {"email"}) && signs_up_) return "\"${unique}@example.com\"";
  // An argument with no name may be a password.
  const bool is_unnamed = name == "value" && greeting_ != nullptr && value.is_string() &&
                          hints_at(greeting_->kind, {"login", "auth", "signin", "register"});
  if (is_unnamed) return supplied("login" + pointer.substr(pointer.rfind('/') + 1), false);
  if (names_a_credential(pointer) || text.starts_with("eyJ") || (!in_body && looks_random(text) && !names_a_room(name)))
    return supplied(name, signs_up_ && in_body);
  if (!value.is_string()) return std::nullopt;
  // All players gave it, and the server never handed it out.
  const bool is_a_code = greeting_ != nullptr && hints_at(greeting_->kind, {"room", "join"}) &&
                         (name == "value" || names_a_room(name)) && guest_ != 0 && !study_.greetings[0].empty() &&
                         !study_.greetings[guest_].empty() &&
                         std::ranges::all_of(std::array{0, guest_}, [&](int connection) {
                           const json::value* given = find_at(study_.greetings[connection].back()->body, pointer);
                           return given != nullptr && *given == value;
                         });
  const bool is_in_both_urls = guest_ != 0 && !in_body && is_word(value) && text.size() > 3 &&
                               !hints_at(name, {"v", "version", "lang", "locale", "format", "encoding", "protocol",
                                                "client", "game", "mode", "type", "app", "platform", "compress"}) &&
                               text != "true" && text != "false" && value_named(socket_->query, name) == text &&
                               value_named(recording_.connections[guest_].request.query, name) == text;
  if (is_a_code || is_in_both_urls || hints_at(name, {"room", "match", "lobby"})) {
    study_.variables[key.value_or(text)] = "match";
    // A name that is all digits or all capitals is likely to have to be.
    for (const auto& [letters, shape] : {std::pair("0123456789", '9'), {"0123456789ABCDEFGHIJKLMNOPQRSTUVWXYZ", 'A'}}) {
      if (match_name_.empty() && text.size() > 3 && text.size() < 16 &&
          text.find_first_not_of(letters) == std::string::npos)
        match_name_.assign(text.size(), shape);
    }
    return "${match}";
  }
  if (!hints_at(name, {"name", "nick", "user"}) && !looks_random(text)) return std::nullopt;
  return logs_in_ && !looks_random(text) ? supplied(name, false) : "${unique}";
}

bool JoinValues::is_in_reach(const Sighting& origin) const {
  if (origin.message != nullptr)
    return origin.message->connection == 0 && !origin.message->tag.empty() && origin.message->at <= seated_by(0);
  return std::ranges::count(study_.logins[0], origin.request) +
             std::ranges::count(study_.logins[guest_], origin.request) >
         0;
}

double JoinValues::seated_by(int connection) const {
  for (const RecordedMessage& message : recording_.messages) {
    if (message.sent && message.connection == connection &&
        std::ranges::count(study_.greetings[connection], &message) == 0)
      return message.at;
  }
  return HUGE_VAL;
}

std::string JoinValues::body_of(const json::value& body) {
  bool has_password = false;
  for_each_leaf(body, [&](const std::string& pointer, const json::value& value) {
    has_password |= hints_at(name_at(pointer), {"pass", "pwd", "pw"}) && !is_blank(value);
  });
  logs_in_ = has_password && !signs_up_;
  std::string text = json_template(body, [&](const std::string& pointer, const json::value& node) {
    const bool is_a_tag = greeting_ != nullptr && greeting_->tag.contains(pointer);
    return node.is_primitive() && !is_a_tag ? hole_for(pointer, node, true) : std::nullopt;
  });
  logs_in_ = false;
  return text;
}

std::string JoinValues::query_of(const RecordedRequest::Pairs& pairs, bool in_body) {
  std::vector<std::string> parts;
  const auto encoded = [](const std::string& text) {
    return Template::written(json::string(text), Template::Syntax::url, false);
  };
  for (const auto& [name, value] : pairs)
    parts.push_back(encoded(name) + '=' + hole_for('/' + name, json::string(value), in_body).value_or(encoded(value)));
  return fmt::format("{}", fmt::join(parts, "&"));
}

std::string JoinValues::target_of(const RecordedRequest& request) {
  std::vector<std::string> steps;
  boost::split(steps, request.path, [](char letter) { return letter == '/'; });
  for (std::string before; std::string & step : steps) {
    const json::string value(percent_decoded(step));
    const Trail* trail = study_.trail("/code", value);
    // After /rooms/ comes the name of a room, unless it is a verb.
    const bool is_room = hints_at(std::exchange(before, step), {"room", "match", "lobby"}) && &request == socket_;
    step = hole_for(trail != nullptr && trail->origin ? "/code"
                    : is_room                         ? "/room"
                                                      : "/path",
                    value, false)
               .value_or(escaped_target(step));
  }
  return fmt::format("{}{}{}", fmt::join(steps, "/"), request.query.empty() ? "" : "?", query_of(request.query));
}

void JoinValues::add_headers(const RecordedRequest& request, DraftTable& step) {
  bool has_credential = false;
  for (const auto& [name, value] : request.headers) {
    if (!is_the_games(name)) continue;
    std::vector<std::string> words;
    boost::split(words, value, [](char letter) { return letter == ' '; });
    for (std::string& word : words) {
      // Such as "Bearer TOKEN", or the subprotocols "TOKEN, v1".
      const std::string comma = word.ends_with(',') ? "," : "";
      const bool is_a_scheme = words.size() > 1 && &word == words.data() && name == "authorization";
      const json::string bare(word.substr(0, word.size() - comma.size()));
      const auto hole =
          is_a_scheme ? std::nullopt : hole_for(names_a_credential(name) ? "/token" : '/' + name, bare, false);
      word = hole ? std::string(*hole).append(comma) : boost::replace_all_copy(word, "${", "");
      has_credential |= hole.has_value();
    }
    step.set("headers." + toml_key(name), json::string(fmt::format("{}", fmt::join(words, " "))));
  }
  for (const auto& [name, value] : request.cookies) {
    const Trail* trail = study_.trail("/cookie", json::string(value));
    if (trail != nullptr && trail->origin) {
      wanted_[trail->origin->request]["cookie." + name] = trail;
      has_credential = true;
    } else if (hints_at(name, {"session", "auth", "token", "sid", "jwt"}) && !std::exchange(has_credential, true)) {
      step.set("headers.cookie", json::string(fmt::format("{}={}", name, supplied("cookie", false))));
    }
  }
}

void JoinValues::add_captures(const void* source, DraftTable& step) {
  std::vector<std::string> secrets;
  for (const auto& [name, trail] : wanted_[source]) {
    const bool is_cookie = name.starts_with("cookie.");
    if (!is_cookie) step.set("capture." + name, json::string(trail->origin->pointer));
    if (is_personal(*trail) && (is_cookie || names_a_credential(name) || looks_random(key_of(*trail))))
      secrets.push_back(name);
  }
  if (study_.me && (study_.me->request == source || study_.me->message == source)) {
    step.set("capture.me", json::string(study_.me->pointer));
    captured_me_ = true;
  }
  if (!secrets.empty()) step.set("secret", one_or_more(secrets), "only one player had it");
  study_.has_credential |= !secrets.empty();
}

std::string JoinValues::key_of(const Trail& trail) const {
  const Sighting& origin = *trail.origin;
  const json::value* value =
      find_at(origin.request != nullptr ? origin.request->response : origin.message->body, origin.pointer);
  return value == nullptr ? "" : text_of(*value);
}

bool JoinValues::is_personal(const Trail& trail) const {
  std::set<int> players;
  for (const int connection : trail.sent_by) players.insert(study_.player_of[connection]);
  for (const auto& [connection, place] : trail.shown) players.insert(study_.player_of[connection]);
  return players.size() <= 1;
}

}  // namespace foulplay

// Which messages and requests log a connection in, what the server calls it, and which connections are one player.
#include "harness/draft/study.hpp"
#include "harness/model/scenario.hpp"

namespace foulplay {
namespace {

using Said = std::vector<const RecordedMessage*>;

std::vector<Said> sent_by_connection(const Recording& recording) {
  std::vector<Said> sent(recording.connections.size());
  for (const RecordedMessage& message : recording.messages) {
    if (message.sent && message.type == RecordedPacket::Type::message) sent[message.connection].push_back(&message);
  }
  return sent;
}

// Every connection says it at this point, and it either shows a credential or sounds like a login.
bool is_greeting(const Study& study, const std::vector<Said>& sent, std::size_t nth) {
  const RecordedMessage* first = nullptr;
  for (const Said& each : sent) {
    if (each.size() <= nth) continue;
    if (first == nullptr) first = each[nth];
    if (each[nth]->kind != first->kind) return false;
  }
  if (first == nullptr) return false;
  bool shows_a_pass = false;
  for_each_leaf(first->body, [&](const std::string& pointer, const json::value& value) {
    const Trail* trail = study.trail(pointer, value);
    shows_a_pass |= trail != nullptr && nth == 0 &&
                    (names_a_credential(name_at(pointer)) || (trail->origin && trail->origin->request != nullptr));
  });
  return shows_a_pass || hints_at(first->kind, {"login", "auth", "join", "init", "hello", "connect", "identify",
                                                "register", "handshake", "subscribe", "enter", "signin"});
}

void add_origins(const Study& study, const std::string& pointer, const json::value& value,
                 std::set<const RecordedRequest*>& found) {
  constexpr std::size_t most_steps = 8;
  const Trail* trail = study.trail(pointer, value);
  const RecordedRequest* request = trail == nullptr || !trail->origin ? nullptr : trail->origin->request;
  if (request == nullptr || found.size() == most_steps || !found.insert(request).second) return;
  for_each_sent(*request,
                [&](const std::string& within, const json::value& each) { add_origins(study, within, each, found); });
}

// Browsers leave credentials out of a HAR, so the last login before the connection may be all that there is to go by.
const RecordedRequest* last_login_before(const Recording& recording, double time) {
  const RecordedRequest* last = nullptr;
  for (const RecordedRequest& request : recording.requests) {
    for_each_leaf(request.response, [&](const std::string& pointer, const json::value& value) {
      if (request.writes() && request.at <= time && value.is_string() && names_a_credential(name_at(pointer)))
        last = &request;
    });
  }
  return last;
}

std::vector<const RecordedRequest*> login_of(const Study& study, int index) {
  const RecordedConnection& connection = study.recording.connections[index];
  std::set<const RecordedRequest*> found;
  const auto add = [&](const std::string& pointer, const json::value& value) {
    add_origins(study, pointer, value, found);
  };
  for_each_sent(connection.request, add);
  for_each_leaf(connection.auth, add);
  for (const RecordedMessage* greeting : study.greetings[index]) for_each_leaf(greeting->body, add);
  if (const RecordedRequest* login =
          found.empty() ? last_login_before(study.recording, connection.request.at) : nullptr)
    found.insert(login);
  // A request that hands out nothing may still be what seats the player.
  for (const RecordedRequest& request : study.recording.requests) {
    if (!request.writes() || request.at > connection.request.at || !hints_at(request.path, {"join", "enter", "seat"}))
      continue;
    for_each_sent(request, [&](const std::string& pointer, const json::value& value) {
      const Trail* trail = study.trail(pointer, value);
      if (trail != nullptr && trail->origin && trail->sent_by == std::set{index}) found.insert(&request);
    });
  }
  return {found.begin(), found.end()};
}

// A place that may hold each player's own name.
struct NamePlace {
  Sighting first;
  std::map<int, std::vector<std::string>> values;  // By connection, as they changed.
  double at = 0;
};

bool may_name_the_reader(const std::string& pointer, const json::value& value) {
  const std::vector<std::string> words = words_of(pointer);
  if (words.empty() || is_blank(value) || (!value.is_string() && !value.is_int64()) || any_item(pointer) != pointer)
    return false;
  const auto is_self = [](const std::string& word) {
    return hints_at(word, {"you", "your", "me", "my", "self", "player", "seat", "user", "client", "socket"});
  };
  const bool is_label = hints_at(words.back(), {"id", "name", "nick", "index", "number"});
  return is_self(words.back()) || (is_label && (words.size() == 1 || is_self(words[words.size() - 2])));
}

std::optional<NamePlace> find_name_place(const Study& study) {
  std::map<std::string, NamePlace> places;
  std::map<std::string, std::set<int>> shown;  // Those who were shown a value in a list or a table.
  const auto note = [&](const std::string& source, const Sighting& sighting, double at, int connection,
                        const json::value& value) {
    if (!may_name_the_reader(sighting.pointer, value)) return;
    auto& values =
        places.try_emplace(source + sighting.pointer, NamePlace{sighting, {}, at}).first->second.values[connection];
    if (values.empty() || values.back() != text_of(value)) values.push_back(text_of(value));
  };
  for (int index = 0; index < std::ssize(study.logins); ++index) {
    for (const RecordedRequest* request : study.logins[index]) {
      for_each_leaf(request->response, [&](const std::string& pointer, const json::value& value) {
        note("", {request, nullptr, pointer}, request->at, index, value);
      });
    }
  }
  for (const RecordedMessage& message : study.recording.messages) {
    if (message.sent || message.tag.empty()) continue;
    for_each_leaf(message.body, [&](const std::string& pointer, const json::value& value) {
      note(message.kind, {nullptr, &message, pointer}, message.at, message.connection, value);
      if (value.is_string() || value.is_int64())
        shown[text_of(value)].insert(std::ranges::count(pointer, '/') > 2 ? none : message.connection);
    });
  }
  std::erase_if(places, [&](const auto& entry) {
    constexpr std::size_t most_renamings = 4;
    std::set<std::string> distinct;
    for (const auto& [connection, values] : entry.second.values) {
      if (values.size() > most_renamings) return true;
      distinct.insert(values.back());
    }
    const std::set<int>& readers = shown[entry.second.values.begin()->second.back()];
    const bool is_public = readers.size() > 1 || readers.contains(none);
    return !is_public || !entry.second.values.contains(0) || distinct.size() * 2 <= study.recording.connections.size();
  });
  const auto best = std::ranges::min_element(places, {}, [](const auto& entry) {
    return std::pair(hints_at(name_at(entry.second.first.pointer), {"name", "nick"}), entry.second.at);
  });
  return best == places.end() ? std::nullopt : std::optional(best->second);
}

// What a connection showed on its way in that the server had handed out.
std::set<const Trail*> passes_of(const Study& study, int index) {
  std::set<const Trail*> passes;
  const auto add = [&](const std::string& pointer, const json::value& value) {
    if (const Trail* trail = study.trail(pointer, value); trail != nullptr && trail->origin) passes.insert(trail);
  };
  for_each_sent(study.recording.connections[index].request, add);
  for (const RecordedMessage* greeting : study.greetings[index]) for_each_leaf(greeting->body, add);
  return passes;
}

void seat_connections(Study& study, const std::optional<NamePlace>& place) {
  const int connections = static_cast<int>(study.recording.connections.size());
  const bool guests_need_a_pass = connections > 1 && !passes_of(study, 1).empty();
  for (int index = 0; index < connections; ++index) {
    const auto names = place && place->values.contains(index) ? place->values.at(index) : std::vector<std::string>();
    int player = static_cast<int>(study.first_connections.size());
    if (!names.empty() && study.names.contains(names.front())) {
      player = study.names.at(names.front());
    } else if ((index > 1 && guests_need_a_pass && passes_of(study, index).empty()) || player == max_players) {
      player = none;
    } else {
      study.first_connections.push_back(index);
      study.last_names.emplace_back();
    }
    study.player_of.push_back(player);
    for (const std::string& name : player == none ? std::vector<std::string>() : names)
      study.names[study.last_names[player] = name] = player;
  }
}

}  // namespace

void find_players(Study& study) {
  constexpr std::size_t most_greetings = 3;
  const std::vector<Said> sent = sent_by_connection(study.recording);
  study.greetings.resize(sent.size());
  for (std::size_t nth = 0; nth < most_greetings && is_greeting(study, sent, nth); ++nth) {
    for (std::size_t index = 0; index < sent.size(); ++index) {
      if (nth < sent[index].size()) study.greetings[index].push_back(sent[index][nth]);
    }
  }
  for (int index = 0; index < std::ssize(sent); ++index) study.logins.push_back(login_of(study, index));
  const auto place = find_name_place(study);
  seat_connections(study, place);
  if (place) study.me = place->first;
}

}  // namespace foulplay

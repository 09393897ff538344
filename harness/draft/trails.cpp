// Where each id and token came from, and who had it.
#include <boost/algorithm/string/split.hpp>

#include "harness/draft/study.hpp"
#include "harness/model/examples.hpp"

namespace foulplay {

void for_each_sent(const RecordedRequest& request,
                   const std::function<void(const std::string&, const json::value&)>& visit) {
  std::vector<std::string> steps;
  boost::split(steps, request.path, [](char letter) { return letter == '/'; });
  // A step of a path has no name, and one of plain letters may still be a room's code.
  for (const std::string& step : steps) visit("/code", json::string(percent_decoded(step)));
  for (const auto* pairs : {&request.query, &request.form}) {
    for (const auto& [name, value] : *pairs) visit('/' + name, json::string(value));
  }
  for (const auto& [name, value] : request.cookies) visit("/cookie", json::string(value));
  // Such as "Bearer TOKEN".
  for (const auto& [name, value] : request.headers) {
    if (name != "cookie") visit('/' + name, json::string(value.substr(value.rfind(' ') + 1)));
  }
  for_each_leaf(request.body, visit);
}

void follow_values(Study& study) {
  const Recording& recording = study.recording;
  const auto note = [&](const Sighting& place, const json::value& value, bool sent, int connection) {
    const auto key = identifier_key(place.pointer, value);
    if (!key) return;
    const auto [trail, is_new] = study.trails.try_emplace(*key);
    if (is_new && !sent) trail->second.origin = place;
    if (connection == none) return;
    sent ? static_cast<void>(trail->second.sent_by.insert(connection))
         : static_cast<void>(trail->second.shown.try_emplace(connection, place));
  };
  const auto noting = [&](Sighting place, bool sent, int connection) {
    return [=](const std::string& pointer, const json::value& value) {
      note({place.request, place.message, pointer}, value, sent, connection);
    };
  };

  std::multimap<double, std::function<void()>> events;
  for (const RecordedRequest& request : recording.requests) {
    events.emplace(request.at, [&] {
      for_each_sent(request, noting({&request}, true, none));
      for_each_leaf(request.response, noting({&request}, false, none));
      for (const auto& [name, value] : request.cookies_set)
        note({&request, nullptr, "cookie:" + name}, json::string(value), false, none);
    });
  }
  for (int index = 0; const RecordedConnection& connection : recording.connections) {
    events.emplace(connection.request.at, [&, visit = noting({}, true, index++)] {
      for_each_sent(connection.request, visit);
      for_each_leaf(connection.auth, visit);
    });
  }
  for (const RecordedMessage& message : recording.messages)
    events.emplace(message.at,
                   [&] { for_each_leaf(message.body, noting({nullptr, &message}, message.sent, message.connection)); });
  for (const auto& [time, event] : events) event();
}

}  // namespace foulplay

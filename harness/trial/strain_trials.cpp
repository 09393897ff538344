#include <fmt/core.h>

#include <boost/algorithm/string/replace.hpp>
#include <charconv>

#include "harness/model/strain.hpp"
#include "harness/trial/bytes.hpp"
#include "harness/trial/catalogue.hpp"

namespace foulplay {
namespace {

// The headers that a server or its middleware takes apart, and how each must begin for the handshake to go on.
constexpr auto strained_headers =
    std::to_array<std::pair<std::string_view, std::string_view>>({{"Sec-WebSocket-Protocol", ""},
                                                                  {"Sec-WebSocket-Extensions", "x; "},
                                                                  {"Sec-WebSocket-Key", ""},
                                                                  {"Connection", "Upgrade, "},
                                                                  {"Upgrade", "websocket, "},
                                                                  {"Origin", "http://"},
                                                                  {"Host", ""},
                                                                  {"Cookie", "a="},
                                                                  {"Authorization", "Bearer "},
                                                                  {"User-Agent", ""},
                                                                  {"X-Forwarded-For", ""},
                                                                  {"Accept-Language", ""},
                                                                  {"Accept-Encoding", ""}});

}  // namespace

std::vector<Step> strain_trials(bool in_messages) {
  // Node takes 16 KiB of headers, and most other servers 8 KiB in each.
  constexpr int most_for_node = 15'000;
  constexpr int most_for_others = 7'900;
  constexpr int in_a_message = 60'000;
  std::vector<Step> steps;
  const auto add = [&](std::string_view strain, std::string_view place, int size) {
    steps.push_back({.action = Action::trial,
                     .name = fmt::format("{} bytes of {} in {}", size_hole, strain, place),
                     .greetings = 0,
                     .size = size});
  };
  std::vector<std::string_view> places{"the path", "the query"};
  for (const auto& [name, head] : strained_headers) places.push_back(name);
  for (const std::string_view place : places) {
    for (const TextStrain& strain : text_strains) add(strain.name, place, most_for_node);
    for (const TextStrain& strain : std::span(text_strains).first(2)) add(strain.name, place, most_for_others);
  }
  if (!in_messages) return steps;
  for (const TextStrain& strain : text_strains) add(strain.name, "a message", in_a_message);
  for (const std::string_view strain : json_strains) add(strain, "a message", in_a_message);
  return steps;
}

std::optional<Trial> strain_trial(std::string_view name) {
  constexpr std::string_view of = " bytes of ";
  constexpr std::string_view in = " in ";
  std::size_t size = 0;
  std::string_view rest(std::from_chars(name.begin(), name.end(), size).ptr, name.end());
  if (!rest.starts_with(of) || rest.find(in) == std::string_view::npos) return std::nullopt;
  rest.remove_prefix(of.size());
  const std::string_view strain = rest.substr(0, rest.find(in));
  const std::string place(rest.substr(std::min(strain.size() + in.size(), rest.size())));
  Trial trial{.name = std::string(name), .family = "long values in " + place};
  const auto text = strained_text(strain, size);
  if (place == "a message") {
    const auto payload = text ? text : strained_json(strain, size);
    if (payload) trial.frames = bytes::message(*payload);
    return payload ? std::optional(trial) : std::nullopt;
  }
  if (!text) return std::nullopt;
  const auto* known = std::ranges::find(strained_headers, place, &decltype(strained_headers)::value_type::first);
  if (known != strained_headers.end()) {
    trial.corrupt_handshake = bytes::header(place, std::string(known->second) + *text);
  } else if (place == "the path" || place == "the query") {
    trial.corrupt_handshake = [in_query = place == "the query",
                               value = boost::replace_all_copy(*text, " ", "+")](std::string& request) {
      const std::size_t end = request.find(" HTTP/");
      const std::size_t query = std::min(request.find('?'), end);
      request.insert(in_query ? end : query, (!in_query ? "/" : query < end ? "&q=" : "?q=") + value);
    };
  }
  return trial.corrupt_handshake ? std::optional(trial) : std::nullopt;
}

}  // namespace foulplay

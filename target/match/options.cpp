#include "target/match/options.hpp"

#include <boost/json/parse.hpp>

#include "target/commands/commands.hpp"
#include "target/match/demand.hpp"

namespace target::match {
namespace {

// A seat is named as on the wire ("p2") or by its number (2).
int seat_index(const boost::json::value& seat) {
  const auto& names = commands::seat_names;
  if (seat.is_string())
    return static_cast<int>(std::ranges::find(names, std::string_view(seat.get_string())) - names.begin());
  return seat.is_int64() ? static_cast<int>(std::clamp<std::int64_t>(seat.get_int64(), 0, names.size() + 1)) - 1 : -1;
}

}  // namespace

MatchOptions parse_options(std::string_view json) {
  MatchOptions options;
  if (json.empty()) return options;
  boost::json::error_code error;
  const boost::json::value body = boost::json::parse(json, error);
  demand(!error && body.is_object(), "the body must be a JSON object");
  for (const auto& [key, value] : body.get_object()) {
    if (key == "seats") {
      demand(value.is_int64() && value.get_int64() >= 2 && value.get_int64() <= std::ssize(commands::seat_names),
             "seats must be an integer from 2 to 8");
      options.seats = static_cast<int>(value.get_int64());
    } else if (key == "seed") {
      demand(value.is_int64(), "seed must be an integer");
      options.seed = value.get_int64();
    } else if (key == "fog") {
      demand(value.is_bool(), "fog must be true or false");
      options.fog = value.get_bool();
    } else {
      demand(key == "ai", "unknown option: " + std::string(key));
      demand(value.is_array(), "ai must be a list of seats");
      for (const auto& seat : value.get_array()) options.ai_seats.push_back(seat_index(seat));
    }
  }
  for (const int seat : options.ai_seats) {
    demand(seat >= 0 && seat < options.seats && std::ranges::count(options.ai_seats, seat) == 1,
           "ai must list seats of this match, each once, such as \"p2\"");
  }
  return options;
}

}  // namespace target::match

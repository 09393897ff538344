#pragma once

#include "harness/drive/table.hpp"

// The parts of a profile's join steps that seats and guests share.
namespace foulplay {

// A header whose variable is missing is left out.
Request request_for(const JoinStep& step, const json::object& variables);
std::optional<std::string> greeting_for(const JoinStep& step, const json::object& variables);

// Returns the name of a capture that the document does not have, if any. Secrets are noted for redaction.
std::optional<std::string> capture(const std::map<std::string, Template>& captures, const json::value& document,
                                   json::object& variables, Table& table);

// The message as JSON, if it is the one that the step awaits.
std::optional<json::value> awaited(const JoinStep& step, std::string_view payload);

// Throws BrokeOff unless the answer is a 2xx. The document is null if the body is not JSON.
Task fetch(Table& table, const JoinStep& step, const json::object& variables, json::value& document);

// A match as the [[match]] steps made it, from which each seat takes its own captures.
class MatchTicket {
 public:
  Task open(Table& table, int seats, std::int64_t seed);
  // Also runs the HTTP steps of [[join]].
  Task enrol(Table& table, int index, bool spectator, json::object& variables) const;

 private:
  json::object shared_;
  std::vector<json::value> documents_;
};

// The HTTP steps of [[join]], from the one at `first`.
Task log_in(Table& table, std::size_t first, json::object& variables);

}  // namespace foulplay

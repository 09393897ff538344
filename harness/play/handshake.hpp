#pragma once

#include "harness/play/requests.hpp"
#include "harness/transport/task_context.hpp"

// A profile's HTTP steps, which seats, guests and bots share.
namespace foulplay {

// Something to capture from: a response, or a message with no headers.
struct Document {
  json::value body;  // Its text, if it is not JSON.
  Headers headers;
  int status = 0;
  std::string unfollowed;  // Why, if it is a redirect that could not be followed.
};

// Returns the name of a capture that the document does not have, if any. Secrets are noted for redaction.
std::optional<std::string> capture(const Captures& captures, const Document& document, json::object& variables,
                                   TaskContext& context);
// Throws BrokeOff unless the answer is a 2xx or a redirect.
Task fetch(TaskContext& context, const JoinStep& step, const json::object& variables, Document& document,
           Time limit = patience);

// Eight letters, which any server takes for a name.
std::string unique_name(TaskContext& context);

// One who comes to a match in a role of our choosing, and with some variables changed, or with null, left out.
struct Newcomer {
  Roles cast = 0;
  json::object changes;
};

// A match as the [[match]] steps made it, from which each seat takes its own captures.
class MatchTicket {
 public:
  Task open(TaskContext& context, int seats, std::int64_t seed);
  // Also runs the HTTP steps of [[join]].
  Task enrol(TaskContext& context, int index, bool spectator, json::object& variables, Newcomer newcomer = {});
  // Only the steps that are for anyone, and with nothing known of the match.
  Task enrol_stranger(TaskContext& context, int index, json::object& variables);

  // Keeps what a seat has captured for all, for those who enrol after it.
  void share(const Profile& profile, const json::object& variables);
  // What anyone may have learnt of the match, such as its code.
  json::object public_variables(const Profile& profile) const;

 private:
  void give_secrets(TaskContext& context, int seat, json::object& variables);

  json::object shared_;
  std::vector<Document> documents_;
  std::map<std::pair<const GivenSecret*, int>, std::shared_ptr<const std::string>> leases_;
};

// The HTTP steps of [[join]], from the one at `first`.
Task log_in(TaskContext& context, std::size_t first, Roles cast, json::object& variables);
// Those that every connection repeats.
Task log_in_again(TaskContext& context, Roles cast, json::object& variables);

}  // namespace foulplay

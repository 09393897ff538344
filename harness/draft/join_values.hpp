#pragma once

#include "harness/draft/study.hpp"

namespace foulplay {

// Writes the parts of a join step, with a variable for each id, name and secret, and notes what must be captured for
// them.
class JoinValues {
 protected:
  explicit JoinValues(Study& study)
      : study_(study),
        recording_(study.recording),
        guest_(study.first_connections.size() > 1 ? study.first_connections[1] : 0) {}

  // What stands in the draft for a value that a client sent, if not the value itself.
  std::optional<std::string> hole_for(const std::string& pointer, const json::value& value, bool in_body);
  // The time of its first command.
  double seated_by(int connection) const;
  std::string body_of(const json::value& body);
  std::string query_of(const RecordedRequest::Pairs& pairs, bool in_body = false);
  std::string target_of(const RecordedRequest& request);
  void add_headers(const RecordedRequest& request, DraftTable& step);
  void add_captures(const void* source, DraftTable& step);
  bool is_personal(const Trail& trail) const;

  Study& study_;
  const Recording& recording_;
  int guest_;  // The second player's connection; or the first's, if there was but one.
  const RecordedRequest* socket_ = &recording_.connections[0].request;
  const RecordedMessage* greeting_ = nullptr;                          // The one being written.
  std::map<const void*, std::map<std::string, const Trail*>> wanted_;  // From each request or message, by name.
  std::map<std::string, bool> supplied_;                               // Secrets, and whether each can be made up.
  std::string match_name_;
  bool signs_up_ = false;
  bool captured_me_ = false;

 private:
  std::string variable_for(const std::string& key, const Trail& trail);
  std::string supplied(std::string name, bool fresh);
  // A step can capture from a request, or from what the first player is told on joining.
  bool is_in_reach(const Sighting& origin) const;
  std::string key_of(const Trail& trail) const;

  bool logs_in_ = false;
};

}  // namespace foulplay

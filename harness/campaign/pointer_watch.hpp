#pragma once

#include "harness/model/result.hpp"

namespace foulplay {

// Looks in the server's messages for what the profile points at. A misspelt pointer reads nothing, and a rule that
// reads nothing would hold.
class PointerWatch {
 public:
  struct Miss {
    const ProfilePointer* pointer = nullptr;
    std::string error;  // With its line, and the nearest pointer that was seen.
  };

  explicit PointerWatch(const Profile& profile);

  void see(std::string_view text, std::string_view me);
  Batch overhearing(Batch batch = {});
  // The pointers that never matched, though what they lead into came.
  std::vector<Miss> misses() const;
  // The plain fields of the first messages, each with a value of its type.
  json::object fields() const { return {fields_.begin(), fields_.end()}; }
  // And the words that each field has held, or has had as keys.
  const std::map<std::string, Fields, std::less<>>& words() const { return words_; }

 private:
  using Scope = std::pair<ProfilePointer::Scope, int>;
  struct Sightings {
    std::vector<const ProfilePointer*> unmatched;
    std::int64_t count = 0;
    Fields pointers;
  };

  void note_fields(const json::value& message);
  void note_words(std::string_view field, const json::value& node);
  void see_state(const json::value& message, std::string_view me);
  void see_event(const json::value& message, int index, std::string_view me);
  void see_entities(const json::value* holder, int group, std::string_view me);
  void see_in(Scope scope, const json::value& node, std::string_view me);

  const Profile& profile_;
  std::map<Scope, Sightings> scopes_;  // Those with a pointer that has yet to match.
  std::map<std::string, json::value> fields_;
  std::map<std::string, Fields, std::less<>> words_;
  std::size_t bytes_ = 0;
  std::size_t messages_ = 0;
};

}  // namespace foulplay

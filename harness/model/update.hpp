#pragma once

#include "harness/model/view.hpp"

namespace foulplay {

struct Answer {
  std::int64_t seq = 0;
  std::optional<bool> accepted;
  std::string reason;
};

using Counts = std::array<std::int64_t, count_names.size()>;

// One message from the server, as far as the profile can read it.
struct Update {
  std::vector<Answer> answers;
  std::optional<std::int64_t> through;
  std::optional<std::int64_t> tick;
  std::optional<Counts> counts;

  bool answers_query = false;
  std::vector<std::pair<std::string_view, json::value>> captures;

  bool has_state = false;
  bool state_has_canary = false;
  std::optional<std::string> turn;
  std::vector<std::shared_ptr<const Entity>> entities;
  std::vector<std::string> gone;
  std::vector<std::optional<json::value>> balances;
  std::vector<std::optional<json::value>> values;

  // Where state comes as events: the profile's folds, with their paths and values filled in.
  struct Folding {
    const Fold* fold = nullptr;
    std::vector<std::string> path;
    json::value value;
    std::vector<std::shared_ptr<const Entity>> entities;
  };
  std::vector<Folding> foldings;

  std::shared_ptr<const json::value> whole;  // If the profile keeps messages.
};

}  // namespace foulplay

#pragma once

#include "harness/model/json.hpp"

namespace foulplay {

// One table of a draft, in the order of writing. A key may be dotted, and is written as it is given.
class DraftTable {
 public:
  DraftTable() = default;
  explicit DraftTable(std::string header) : header_(std::move(header)) {}

  DraftTable& set(const std::string& key, const json::value& value, std::string_view why = "");
  // Also lists the key's first part in the table's `guessed`.
  DraftTable& guess(const std::string& key, const json::value& value, std::string_view why = "");
  // With a line for each item.
  DraftTable& list(const std::string& key, const json::array& items);
  std::string text() const;

  std::vector<std::string> guessed;

 private:
  std::string header_;
  std::string lines_;
};

// A list of one is written as that one.
json::value one_or_more(const std::vector<std::string>& names);

}  // namespace foulplay

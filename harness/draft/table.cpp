#include "harness/draft/table.hpp"

#include <fmt/format.h>

#include "harness/model/printable.hpp"
#include "harness/model/toml_text.hpp"

namespace foulplay {

DraftTable& DraftTable::set(const std::string& key, const json::value& value, std::string_view why) {
  lines_ += fmt::format("{} = {}{}{}\n", key, toml_value(value), why.empty() ? "" : " # ", printable(why));
  return *this;
}

DraftTable& DraftTable::guess(const std::string& key, const json::value& value, std::string_view why) {
  const std::string first = key.substr(0, key.find('.'));
  if (std::ranges::count(guessed, first) == 0) guessed.push_back(first);
  return set(key, value, why);
}

DraftTable& DraftTable::list(const std::string& key, const json::array& items) {
  lines_ += key + " = [\n";
  for (const json::value& item : items) lines_ += fmt::format("  {},\n", toml_value(item));
  lines_ += "]\n";
  return *this;
}

std::string DraftTable::text() const {
  if (lines_.empty()) return "";
  const json::array keys(guessed.begin(), guessed.end());
  return fmt::format("{}{}{}", header_.empty() ? "" : '\n' + header_ + '\n', lines_,
                     keys.empty() ? "" : "guessed = " + toml_value(keys) + '\n');
}

json::value one_or_more(const std::vector<std::string>& names) {
  return names.size() == 1 ? json::value(names.front()) : json::value(json::array(names.begin(), names.end()));
}

}  // namespace foulplay

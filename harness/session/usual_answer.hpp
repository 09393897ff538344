#pragma once

#include <charconv>
#include <optional>
#include <string>

#include "harness/model/history.hpp"

namespace foulplay {

// Most of a server's answers are the same bytes around another sequence number, and such a one needs no parsing.
class UsualAnswer {
 public:
  // From a text message that has been read in full.
  void learn(std::string_view payload, const Update& update) {
    if (update.answers.size() != 1 || update.answers.front().seq < 1 || update.has_state || update.through ||
        update.answers_query || !update.captures.empty())
      return;
    const std::string digits = std::to_string(update.answers.front().seq);
    const std::size_t at = payload.find(digits);
    if (at == std::string_view::npos || at != payload.rfind(digits)) return;
    before_ = payload.substr(0, at);
    after_ = payload.substr(at + digits.size());
    answer_ = update.answers.front();
  }

  // Null if the message differs in anything else.
  const Answer* recognise(std::string_view payload) {
    if (!answer_ || payload.size() <= before_.size() + after_.size() || !payload.starts_with(before_) ||
        !payload.ends_with(after_))
      return nullptr;
    const char* first = payload.data() + before_.size();
    const char* last = payload.data() + payload.size() - after_.size();
    const auto [end, error] = std::from_chars(first, last, answer_->seq);
    return error == std::errc() && end == last && *first > '0' ? &*answer_ : nullptr;
  }

 private:
  std::string before_;
  std::string after_;
  std::optional<Answer> answer_;
};

}  // namespace foulplay

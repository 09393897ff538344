#include "harness/session/usual_state.hpp"

#include <algorithm>

namespace foulplay {
namespace {

// What the first members of a message say of a pattern, whatever follows them.
std::optional<bool> decided_by(const json::value& start, const Pattern& pattern) {
  std::optional<bool> matches = true;
  for (const Pattern::Clause& clause : pattern.clauses) {
    const json::value* found = clause.pointer.empty() ? nullptr : find_at(start, clause.pointer);
    if (found != nullptr && !clause.admits(found)) return false;
    if (found == nullptr) matches.reset();
  }
  return matches;
}

// Nothing, if no key would give an answer away.
std::optional<std::string> key_of_an_answer(const Profile& profile, const json::value& start, std::string_view head) {
  const ReplyFormat& reply = profile.reply;
  if (!reply.numbered() || decided_by(start, reply.when) == false) return "";
  if (!reply.seq)
    return number_after(profile.dialect.answer_prefix.value_or(""), head) ? std::nullopt : std::optional("");
  const std::string key = reply.seq->substr(reply.seq->rfind('/') + 1);
  const bool is_a_name = !key.empty() && std::ranges::all_of(key, [](unsigned char letter) {
    return std::isalpha(letter) != 0 || letter == '_';
  });
  return is_a_name ? std::optional('"' + key + '"') : std::nullopt;
}

}  // namespace

void UsualState::learn(const Profile& profile, const Unwrapped& message) {
  constexpr int most_lessons = 16;
  constexpr std::size_t longest_start = 128;
  // Each delta and each watermark counts.
  if (lessons_ == most_lessons || profile.state.gone || profile.reply.style == ReplyFormat::Style::watermark) return;
  ++lessons_;
  const std::string_view text = message.text;
  for (std::size_t cut = text.find(','); cut < longest_start; cut = text.find(',', cut + 1)) {
    const auto start = read_json(std::string(text.substr(0, cut)) + (text.starts_with('[') ? ']' : '}'));
    if (!start || decided_by(*start, *profile.state.when) != true) continue;
    const auto& query = profile.query;
    const auto key = key_of_an_answer(profile, *start, message.head);
    if (!key || (query && (message.head.empty() ? text : message.head).starts_with(query->await.prefix) &&
                 decided_by(*start, query->await.pattern) != false))
      return;
    std::tie(head_, start_, answer_key_) = std::tuple(message.head, text.substr(0, cut + 1), *key);
    return;
  }
}

}  // namespace foulplay

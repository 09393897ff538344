#include "harness/draft/words.hpp"

#include <fmt/format.h>

#include <boost/algorithm/string/replace.hpp>
#include <boost/algorithm/string/split.hpp>
#include <boost/json/serialize.hpp>
#include <set>

namespace foulplay {
namespace {

bool is_digit(unsigned char letter) { return std::isdigit(letter) != 0; }
bool is_upper(unsigned char letter) { return std::isupper(letter) != 0; }
bool is_lower(unsigned char letter) { return std::islower(letter) != 0; }
bool is_word_letter(unsigned char letter) { return std::isalnum(letter) != 0 || letter == '_'; }

}  // namespace

std::vector<std::string> words_of(std::string_view name) {
  std::vector<std::string> words;
  for (unsigned char before = ' '; const unsigned char letter : name) {
    if (std::isalpha(letter) != 0) {
      if (std::isalpha(before) == 0 || (is_upper(letter) && is_lower(before))) words.emplace_back();
      words.back() += static_cast<char>(std::tolower(letter));
    }
    before = letter;
  }
  return words;
}

bool hints_at(std::string_view name, std::initializer_list<std::string_view> hints) {
  return std::ranges::any_of(words_of(name), [&](const std::string& word) {
    return std::ranges::any_of(
        hints, [&](std::string_view hint) { return hint.size() < 4 ? word == hint : word.starts_with(hint); });
  });
}

std::string name_at(std::string_view pointer) {
  constexpr std::size_t longest = 40;
  while (!pointer.empty()) {
    const std::size_t slash = pointer.rfind('/');
    std::string name(pointer.substr(slash + 1, longest));
    std::ranges::replace_if(name, std::not_fn(is_word_letter), '_');
    if (!std::ranges::all_of(name, is_digit)) return name;
    pointer = pointer.substr(0, slash == std::string_view::npos ? 0 : slash);
  }
  return "value";
}

std::string any_item(std::string_view pointer) {
  std::vector<std::string> steps;
  boost::split(steps, pointer, [](char letter) { return letter == '/'; });
  for (std::size_t depth = 2; depth < steps.size(); ++depth) {
    if (!steps[depth].empty() && std::ranges::all_of(steps[depth], is_digit)) steps[depth] = "*";
  }
  return fmt::format("{}", fmt::join(steps, "/"));
}

std::string singular(std::string name) {
  if (name.ends_with("ies")) return name.replace(name.size() - 3, 3, "y");
  if (name.size() > 1 && name.ends_with('s') && !name.ends_with("ss")) name.pop_back();
  return name;
}

bool looks_random(std::string_view text) {
  constexpr std::size_t shortest = 16;
  if (text.size() < shortest || text.find(' ') != std::string_view::npos) return false;
  const auto digits = std::ranges::count_if(text, is_digit);
  const auto capitals = std::ranges::count_if(text, is_upper);
  const bool is_mixed = std::ranges::count_if(text, is_lower) > 2 && capitals * 4 > std::ssize(text);
  return digits > 1 || is_mixed || (text.size() >= 2 * shortest && text.find_first_of("_./") == std::string_view::npos);
}

bool names_a_credential(std::string_view name) {
  if (hints_at(name, {"author"}) && !hints_at(name, {"authoriz"})) return false;
  return std::ranges::count(words_of(name), "pass") > 0 ||
         hints_at(name, {"pw", "token", "ticket", "auth", "session", "secret", "key", "apikey", "credential", "jwt",
                         "passw", "passp", "passc", "pwd", "pin", "otp", "cookie", "signature", "email"});
}

bool names_a_room(std::string_view name) {
  return hints_at(name, {"room", "match", "lobby", "game", "table", "code", "invite", "join"});
}

bool is_a_usual_tag(const std::string& pointer) {
  static const std::set<std::string> usual{"type",   "t",    "op",     "cmd",    "command", "action", "event", "ev",
                                           "method", "kind", "opcode", "packet", "msgType", "e",      "topic"};
  return pointer == "/0" || usual.contains(name_at(pointer));
}

bool names_a_phase(std::string_view name) { return hints_at(name, {"state", "status", "phase", "stage"}); }

bool sounds_like_a_no(std::string_view name) {
  return hints_at(name,
                  {"error", "err", "fail", "invalid", "denied", "reject", "refus", "bad", "illegal", "forbidden"});
}

bool is_word(const json::value& value) {
  constexpr std::size_t longest = 48;
  const json::string* text = value.if_string();
  return text != nullptr && !text->empty() && text->size() <= longest && !looks_random(*text) &&
         std::ranges::all_of(*text, [](unsigned char letter) {
           return is_word_letter(letter) ||
                  std::string_view("-:./").find(static_cast<char>(letter)) != std::string::npos;
         });
}

std::optional<std::string> identifier_key(std::string_view pointer, const json::value& value) {
  const std::string name = name_at(pointer);
  if (const json::string* text = value.if_string()) {
    const bool is_one =
        std::ranges::any_of(*text, is_digit) || looks_random(*text) || names_a_credential(name) || names_a_room(name);
    return is_one && !text->empty() && text->find(' ') == json::string::npos ? std::optional(text_of(value))
                                                                             : std::nullopt;
  }
  if (!value.is_int64() && !value.is_uint64()) return std::nullopt;
  // Small numbers are alike by chance, so one is known together with what it numbers: tradeId, or /trade/id.
  const std::vector<std::string> words = words_of(pointer);
  if (words.size() < 2 || (words.back() != "id" && words.back() != "code")) return std::nullopt;
  return singular(words[words.size() - 2]) + ' ' + text_of(value);
}

std::string json_template(const json::value& node, const HoleFor& hole, const std::string& pointer) {
  if (auto text = hole(pointer, node)) return *std::move(text);
  const auto plain = [](const std::string& text) { return boost::replace_all_copy(text, "${", "$\\u007B"); };
  std::vector<std::string> parts;
  if (const auto* members = node.if_object()) {
    for (const auto& [key, member] : *members)
      parts.push_back(plain(json::serialize(key)) + ':' + json_template(member, hole, child_pointer(pointer, key)));
    return fmt::format("{{{}}}", fmt::join(parts, ","));
  }
  if (!node.is_array()) return plain(json::serialize(node));
  for (const json::value& item : node.get_array())
    parts.push_back(json_template(item, hole, child_pointer(pointer, std::to_string(parts.size()))));
  return fmt::format("[{}]", fmt::join(parts, ","));
}

std::string without_random_words(std::string_view text) {
  std::string kept;
  while (!text.empty()) {
    const auto* end = std::ranges::find_if(text, [](char letter) { return !is_word_letter(letter) && letter != '-'; });
    const std::string_view word = text.substr(0, std::max<std::size_t>(end - text.begin(), 1));
    const bool is_number = word.find_first_not_of("0123456789-") == word.find("e-");
    kept += looks_random(word) && !is_number ? "redacted" : word;
    text.remove_prefix(word.size());
  }
  return kept;
}

}  // namespace foulplay

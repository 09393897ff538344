#include "harness/exhibit/pairing.hpp"

#include <fmt/format.h>

#include <boost/algorithm/string/case_conv.hpp>
#include <boost/algorithm/string/predicate.hpp>
#include <boost/algorithm/string/split.hpp>
#include <deque>

#include "harness/model/printable.hpp"

namespace foulplay {
namespace {

bool is_name_letter(unsigned char letter) { return std::isalnum(letter) != 0 || letter == '_'; }

// As node/client.js has it.
json::value document_of(const WireEvent& event) {
  if (event.type == WireEvent::Type::closed) return {{"closed", event.number}};
  if (event.type == WireEvent::Type::response) {
    json::object cookies;
    json::object headers;
    for (const auto& [name, value] : event.headers) {
      headers[boost::to_lower_copy(name)] = value;
      const std::string pair = value.substr(0, value.find(';'));
      if (boost::iequals(name, "set-cookie")) cookies[pair.substr(0, pair.find('='))] = pair.substr(pair.find('=') + 1);
    }
    return json::object{{"status", event.number},
                        {"cookies", cookies},
                        {"headers", headers},
                        {"body", read_json(event.text).value_or(nullptr)}};
  }
  const std::size_t start = std::min(event.text.find_first_of("[{"), event.text.size());
  const json::value body = read_json(event.text.substr(start)).value_or(nullptr);
  json::object document = body.is_object() ? body.get_object() : json::object();
  for (std::size_t index = 0; body.is_array() && index < body.get_array().size(); ++index)
    document[std::to_string(index)] = body.at(index);
  if (start > 0 || body.is_null())
    document["#"] = is_utf8(event.text) ? event.text.substr(0, body.is_null() ? std::string::npos : start) : "";
  return document;
}

json::object kind_of(const json::value& document) {
  static const Fields tags{"#",   "0",      "type",   "t",  "op",  "ev",  "event", "action",
                           "cmd", "status", "closed", "re", "ack", "ref", "seq"};
  json::object kind;
  for (const auto& [key, member] : document.get_object()) {
    if (tags.contains(key) && member.is_primitive() && kind.size() < 2 && (kind.empty() || kind.contains("/#")))
      kind[child_pointer("", key)] = member;
  }
  if (const json::value* prefix = find_at(document, "/#"); prefix != nullptr && document.get_object().size() > 1)
    kind["/#"] = *prefix;
  return kind;
}

std::vector<Reception> answers_in(const Take& take) {
  std::vector<Reception> answers;
  for (std::size_t index = 0; index < take.tape.size(); ++index) {
    if (!take.tape[index].is_heard()) continue;
    Reception& answer = answers.emplace_back(Reception{index, take.tape[index].link, document_of(take.tape[index])});
    answer.kind = kind_of(answer.document);
  }
  return answers;
}

class UnknownFinder {
 public:
  explicit UnknownFinder(std::span<const std::string> secrets) : secrets_(secrets.begin(), secrets.end()) {}

  void add(Unknown unknown, std::string name) {
    constexpr std::size_t most = 300;
    if (unknowns.size() == most || !values_.insert(unknown.value).second) return;
    std::erase_if(name, std::not_fn(is_name_letter));
    if (name.empty() || std::isdigit(static_cast<unsigned char>(name[0])) != 0 ||
        without_secrets(name, std::vector(secrets_.begin(), secrets_.end())) != name)
      name = "value";
    unknown.name = fmt::format("v.{}_{}", name, ++uses_[name]);
    unknown.in_a_url = Template::written(json::string(unknown.value), Template::Syntax::url, false);
    unknowns.push_back(std::move(unknown));
  }

  void compare(const Reception& answer, const json::value& ours, const json::value* theirs,
               const std::string& pointer) {
    const std::string name = pointer.substr(pointer.rfind('/') + 1);
    if (const json::object* members = ours.if_object()) {
      const json::object* others = theirs == nullptr ? nullptr : theirs->if_object();
      for (std::size_t nth = 0; const auto& [key, member] : *members) {
        const json::value* like = others == nullptr ? nullptr : others->if_contains(key);
        if (like == nullptr && others != nullptr && others->size() == members->size()) {
          like = &others->begin()[nth].value();
          add({key, "", "", &answer, fmt::format("{}/#{}", pointer, nth), key.size() < 2}, name);
        }
        compare(answer, member, like, child_pointer(pointer, key));
        ++nth;
      }
    } else if (const json::array* items = ours.if_array()) {
      for (std::size_t nth = 0; nth < items->size(); ++nth) {
        const std::string step = '/' + std::to_string(nth);
        compare(answer, (*items)[nth], theirs == nullptr ? nullptr : find_at(*theirs, step), pointer + step);
      }
    } else if (const std::string text = text_of(ours);
               secrets_.contains(text) || (theirs != nullptr && *theirs != ours)) {
      const bool may_be_an_id = ours.is_string() ? text.size() > 1 && text.find(' ') == std::string::npos
                                                 : ours.is_number() && boost::iends_with(name, "id");
      if (may_be_an_id) add({text, "", "", &answer, pointer, ours.is_number()}, name);
    }
  }

  // A name that the client made up is new in each take, and was in no answer.
  void compare_sent(const WireEvent& ours, const WireEvent& theirs) {
    constexpr std::size_t shortest = 8;
    std::vector<std::string> words;
    boost::split(words, ours.target + ' ' + ours.text,
                 [](char letter) { return !is_name_letter(letter) && letter != '-'; });
    for (const std::string& word : words) {
      const auto resembles = [&](const Unknown& known) {
        return known.value.find(word.substr(0, shortest)) != std::string::npos;
      };
      if (word.size() >= shortest && word.size() <= 200 &&
          (theirs.target + theirs.text).find(word) == std::string::npos && std::ranges::none_of(unknowns, resembles))
        add({word, "", fmt::format("madeUp({})", word.size())}, "name");
    }
  }

  std::vector<Unknown> unknowns;

 private:
  std::set<std::string> secrets_;
  std::set<std::string> values_;
  std::map<std::string, int> uses_;
};

// The expression for the unknown that the text begins with, and its length there. A forged token begins like the true
// one.
std::pair<std::string, std::size_t> unknown_at(std::string_view text, std::string_view before, std::size_t index,
                                               std::vector<Unknown>& unknowns) {
  constexpr std::size_t long_enough = 8;
  Unknown* best = nullptr;
  std::size_t length = 0;
  for (Unknown& each : unknowns) {
    if (each.answer != nullptr && each.answer->index >= index) continue;
    const auto shared = static_cast<std::size_t>(std::ranges::mismatch(text, each.value).in1 - text.begin());
    const bool is_whole = shared == each.value.size() && (shared == text.size() || !is_name_letter(text[shared]));
    const bool is_in_place = !each.is_number || shared > 3 || boost::iends_with(before, "id\":");
    if (shared > length && is_in_place && (is_whole || shared >= std::max(long_enough, each.value.size() / 2)))
      std::tie(best, length) = std::pair(&each, shared);
    const std::string& escaped = each.in_a_url;
    if (escaped.size() > each.value.size() && text.starts_with(escaped))
      return each.is_used = true, std::pair("encodeURIComponent(" + each.name + ')', escaped.size());
  }
  if (best == nullptr) return {};
  best->is_used = true;
  return {length == best->value.size() ? best->name : fmt::format("{}.slice(0, {})", best->name, length), length};
}

}  // namespace

std::vector<Reception> paired_receptions(const Take& take, const Take& other) {
  std::map<std::pair<int, std::string>, std::deque<json::value>> theirs;
  for (Reception& answer : answers_in(other))
    theirs[{answer.link, text_of(answer.kind)}].push_back(std::move(answer.document));
  std::vector<Reception> answers = answers_in(take);
  for (Reception& answer : answers) {
    auto& alike = theirs[{answer.link, text_of(answer.kind)}];
    if (!alike.empty()) answer.in_other = alike.front();
    // A server may send its state more often in one take than in the other.
    if (alike.size() > 1) alike.pop_front();
  }
  return answers;
}

std::vector<Unknown> find_unknowns(const Profile& profile, const Take& take, const Take& other,
                                   std::span<const Reception> answers) {
  UnknownFinder finder(take.result.secrets);
  for (const GivenSecret& secret : profile.given_secrets) {
    for (int nth = 0; const auto& value : secret.values) {
      const std::string variable =
          secret.variable.empty() ? fmt::format("{}_{}", boost::to_upper_copy(secret.name), nth + 1) : secret.variable;
      if (std::ranges::count(take.result.secrets, *value) == 0) continue;
      finder.add({*value, "", fmt::format("given({})", text_of(json::array{variable}).substr(1, variable.size() + 2))},
                 secret.name);
      ++nth;
    }
  }
  for (int nth = 0; const std::string& value : profile.constant_secrets) {
    if (std::ranges::count(finder.unknowns, value, &Unknown::value) == 0)
      finder.add({value, "", fmt::format("given(\"SECRET_{}\")", ++nth)}, "secret");
  }
  std::map<int, std::deque<const WireEvent*>> theirs;
  for (const WireEvent& event : other.tape) {
    if (!event.is_heard()) theirs[event.link].push_back(&event);
  }
  for (const Reception* answer = answers.data(); const WireEvent& event : take.tape) {
    if (event.is_heard()) {
      finder.compare(*answer, answer->document, answer->in_other ? &*answer->in_other : nullptr, "");
      ++answer;
    } else if (auto& alike = theirs[event.link]; !alike.empty()) {
      if (alike.front()->type == event.type && event.type != WireEvent::Type::frames &&
          (&event < take.tape.data() + take.case_begins || event.type != WireEvent::Type::send))
        finder.compare_sent(event, *alike.front());
      alike.pop_front();
    }
  }
  return std::move(finder.unknowns);
}

std::string as_javascript(std::string_view text, std::size_t index, std::vector<Unknown>& unknowns) {
  constexpr std::size_t long_run = 40;
  std::string code;
  for (std::size_t at = 0; at < text.size();) {
    const auto letter = static_cast<unsigned char>(text[at]);
    const std::size_t run = std::min(text.find_first_not_of(text[at], at), text.size()) - at;
    const auto [expression, length] = is_name_letter(letter) && at > 0 && is_name_letter(text[at - 1])
                                          ? std::pair<std::string, std::size_t>()
                                          : unknown_at(text.substr(at), text.substr(0, at), index, unknowns);
    const bool is_plain = letter >= ' ' && letter != 0x7F && letter != '`' && letter != '\\' && letter != '$';
    if (length > 0) {
      code += "${" + expression + '}';
    } else if (run >= long_run && letter < 0x80) {
      code += fmt::format("${{\"{}\".repeat({})}}",
                          is_plain && letter != '"' ? std::string(1, text[at]) : fmt::format("\\x{:02x}", letter), run);
      at += run - 1;
    } else {
      code += is_plain ? std::string(1, text[at]) : fmt::format("\\x{:02x}", letter);
    }
    at += std::max<std::size_t>(length, 1);
  }
  return '`' + code + '`';
}

}  // namespace foulplay

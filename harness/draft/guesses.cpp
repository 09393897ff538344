#include "harness/draft/guesses.hpp"

#include <fmt/format.h>

#include <boost/algorithm/string/case_conv.hpp>
#include <boost/algorithm/string/predicate.hpp>
#include <boost/algorithm/string/replace.hpp>
#include <boost/json/serialize.hpp>

namespace foulplay {
namespace {

bool is_word_letter(unsigned char letter) { return std::isalnum(letter) != 0 || letter == '_'; }

}  // namespace

bool hints_at(std::string_view name, std::initializer_list<std::string_view> words) {
  return std::ranges::any_of(words, [&](std::string_view word) { return boost::icontains(name, word); });
}

std::string name_at(std::string_view pointer) {
  pointer = pointer.substr(0, pointer.find_last_not_of("/0123456789") + 1);
  std::string name(pointer.substr(pointer.rfind('/') + 1));
  std::ranges::replace_if(name, std::not_fn(is_word_letter), '_');
  return name.empty() ? "value" : name;
}

std::string json_template(
    const json::value& root,
    const std::function<std::optional<std::string>(const std::string&, const json::value&)>& hole) {
  const std::function<std::string(const std::string&, const json::value&)> write = [&](const std::string& pointer,
                                                                                       const json::value& node) {
    if (auto text = hole(pointer, node)) return *std::move(text);
    std::vector<std::string> parts;
    if (const auto* members = node.if_object()) {
      for (const auto& [key, member] : *members)
        parts.push_back(json::serialize(key) + ':' + write(child_pointer(pointer, key), member));
      return fmt::format("{{{}}}", fmt::join(parts, ","));
    }
    if (!node.is_array()) return boost::replace_all_copy(json::serialize(node), "${", "");
    for (const json::value& item : node.get_array())
      parts.push_back(write(child_pointer(pointer, std::to_string(parts.size())), item));
    return fmt::format("[{}]", fmt::join(parts, ","));
  };
  return write("", root);
}

bool Variables::looks_secret(std::string_view name, std::string_view value) {
  constexpr std::size_t long_enough = 16;
  const auto digits = std::ranges::count_if(value, [](unsigned char letter) { return std::isdigit(letter) != 0; });
  const bool random =
      value.size() >= long_enough && value.find(' ') == std::string_view::npos && (digits > 0 || value.size() >= 32);
  return !value.empty() &&
         (random || hints_at(name, {"token", "ticket", "auth", "session", "secret", "key", "credential", "jwt", "pass",
                                    "pwd", "pin", "otp", "cookie", "signature", "mail"}));
}

std::string Variables::add(std::string name, const std::string& value) {
  while (!taken_.insert(name).second) name += '2';
  names_.emplace(value, name);
  return name;
}

std::optional<std::string> Variables::hole_for(std::string_view name, const std::string& value) {
  if (const auto known = names_.find(value); known != names_.end()) return "${" + known->second + '}';
  // Such as "Bearer TOKEN".
  if (const std::size_t space = value.find(' ');
      space != std::string::npos && (knows(value.substr(space + 1)) || hints_at(name, {"authorization"})))
    return value.substr(0, space + 1) + hole_for("token", value.substr(space + 1)).value_or("");
  if (hints_at(name, {"room", "match", "lobby"}) && !hints_at(name, {"token", "pass", "key"}) &&
      !taken_.contains("match"))
    return "${" + add("match", value) + '}';
  const auto inside = [&](const auto& entry) {
    return entry.first.size() >= 8 && value.find(entry.first) != std::string::npos;
  };
  if (!looks_secret(name, value) && std::ranges::none_of(names_, inside)) return std::nullopt;
  return "${" + from_environment.emplace_back(add(boost::to_lower_copy(name_at(name)), value)) + '}';
}

std::optional<std::string> guess_tag(const std::vector<const json::value*>& messages) {
  // A usual name counts for most, then how many have it, then how near the top it is.
  std::map<std::string, std::pair<std::size_t, std::set<std::string>>> seen;
  for (const json::value* message : messages) {
    for_each_leaf(*message, [&](const std::string& pointer, const json::value& node) {
      if (!node.is_string() || Variables::looks_secret(name_at(pointer), node.get_string())) return;
      ++seen[pointer].first;
      seen[pointer].second.insert(text_of(node));
    });
  }
  const auto best = std::ranges::max_element(seen, {}, [](const auto& entry) {
    static const std::set<std::string> usual{"type",  "t",  "op",     "cmd",  "command", "action",
                                             "event", "ev", "method", "kind", "name"};
    const auto depth = std::ranges::count(entry.first, '/');
    const bool named = entry.first == "/0" || usual.contains(name_at(entry.first));
    return std::tuple(named && entry.second.second.size() > 1 && depth <= 3, named && depth == 1, -depth,
                      entry.second.first);
  });
  return best == seen.end() ? std::nullopt : std::optional(best->first);
}

std::string pattern_for(const json::value& message, const std::optional<std::string>& tag) {
  const json::value* kind = tag ? find_at(message, *tag) : nullptr;
  return kind == nullptr || !kind->is_string() ? "{}" : fmt::format("{{ {} = {} }}", toml_key(*tag), toml_value(*kind));
}

}  // namespace foulplay

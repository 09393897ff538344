// Telling kinds of message apart.
#include <map>
#include <set>

#include "harness/draft/recording.hpp"
#include "harness/draft/words.hpp"

namespace foulplay {
namespace {

std::string shape_of(const json::value& body) {
  std::string shape;
  walk(body, "", [&](const std::string& pointer, const json::value& /*node*/) {
    if (std::ranges::count(pointer, '/') <= 2) shape += pointer;
  });
  return shape;
}

// A second word within one kind, as when one event carries every command, or chat has channels.
std::optional<std::string> guess_subtag(const std::vector<RecordedMessage*>& messages, const std::string& tag) {
  std::optional<std::string> found;
  for_each_leaf(messages.front()->body, [&](const std::string& pointer, const json::value& /*node*/) {
    const bool is_channel = hints_at(name_at(pointer), {"channel", "scope"});
    if (found || pointer == tag || any_item(pointer) != pointer || std::ranges::count(pointer, '/') > 2 ||
        (!is_channel && !is_a_usual_tag(pointer) && pointer != "/1"))
      return;
    std::map<std::string, std::string> shapes;
    for (const RecordedMessage* message : messages) {
      const json::value* word = find_at(message->body, pointer);
      if (word == nullptr || !is_word(*word)) return;
      if (!shapes.contains(text_of(*word))) shapes[text_of(*word)] = shape_of(message->body);
    }
    const auto differs = [&](const auto& entry) { return entry.second != shapes.begin()->second; };
    if (is_channel || std::ranges::any_of(shapes, differs)) found = pointer;
  });
  return found;
}

void sort_direction(const std::vector<RecordedMessage*>& messages) {
  const auto tag = guess_tag(std::vector<const RecordedMessage*>(messages.begin(), messages.end()));
  std::map<std::string, std::vector<RecordedMessage*>> kinds;
  for (RecordedMessage* message : messages) {
    const json::value* name = tag ? find_at(message->body, *tag) : nullptr;
    const json::object* members = message->body.if_object();
    if (name != nullptr && (is_word(*name) || name->is_int64())) {
      message->kind = text_of(*name);
      message->tag[*tag] = *name;
      kinds[message->kind].push_back(message);
    } else if (members != nullptr && !members->empty()) {
      message->kind = name_at(members->begin()->key());
      message->tag[child_pointer("", members->begin()->key())] = {{"exists", true}};
    }
  }
  for (const auto& [kind, alike] : kinds) {
    const auto subtag = guess_subtag(alike, *tag);
    for (RecordedMessage* message : subtag ? alike : std::vector<RecordedMessage*>()) {
      const std::string word = text_of(message->tag[*subtag] = *find_at(message->body, *subtag));
      message->kind = kinds.size() == 1 ? word : message->kind.append(1, '_').append(word);
    }
  }
}

}  // namespace

std::optional<std::string> guess_tag(std::span<const RecordedMessage* const> messages) {
  std::map<std::string, std::pair<std::size_t, std::set<std::string>>> seen;
  for (const RecordedMessage* message : messages) {
    for_each_leaf(message->body, [&](const std::string& pointer, const json::value& node) {
      const bool may_be_one = is_word(node) && !names_a_credential(name_at(pointer)) && !identifier_key("", node);
      if (std::ranges::count(pointer, '/') > 3 ||
          (!may_be_one && !(is_a_usual_tag(pointer) && (is_word(node) || node.is_int64()))))
        return;
      ++seen[pointer].first;
      seen[pointer].second.insert(text_of(node));
    });
  }
  // One that few messages have tells nothing apart, and a number that is new each time is a count or a time.
  std::erase_if(seen, [&](const auto& entry) {
    const auto& [count, values] = entry.second;
    return (count * 2 < messages.size() && (!is_a_usual_tag(entry.first) || entry.first.rfind('/') > 0)) ||
           values.size() > 256;
  });
  const auto best = std::ranges::max_element(seen, {}, [](const auto& entry) {
    const auto depth = std::ranges::count(entry.first, '/');
    const bool named = is_a_usual_tag(entry.first);
    return std::tuple(named && depth == 1, named && entry.second.second.size() > 1, -depth, entry.second.first);
  });
  return best == seen.end() ? std::nullopt : std::optional(best->first);
}

void sort_into_kinds(std::vector<RecordedMessage>& messages) {
  for (const bool sent : {true, false}) {
    std::vector<RecordedMessage*> direction;
    for (RecordedMessage& message : messages) {
      if (message.sent == sent && message.type == RecordedPacket::Type::message) direction.push_back(&message);
    }
    sort_direction(direction);
  }
  // An acknowledgement has no name. One that carries a whole document is known by that document's first member.
  constexpr std::size_t a_document = 4;
  for (RecordedMessage& message : messages) {
    const json::value* first = message.type == RecordedPacket::Type::ack ? find_at(message.body, "/0") : nullptr;
    if (first == nullptr || !first->is_object() || first->get_object().size() < a_document) continue;
    message.kind = "with_" + name_at(first->get_object().begin()->key());
    message.tag[child_pointer("/0", first->get_object().begin()->key())] = {{"exists", true}};
  }
}

}  // namespace foulplay

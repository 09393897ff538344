#include "harness/campaign/pointer_watch.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <boost/algorithm/string/replace.hpp>

#include "harness/model/edit_distance.hpp"
#include "harness/state/entities.hpp"

namespace foulplay {
namespace {

using enum ProfilePointer::Scope;

// Whether an event writes that field of the entity by itself, so that it need never come with the whole.
bool is_folded_in(const Profile& profile, const ProfilePointer& pointer) {
  return pointer.scope == entity && std::ranges::any_of(profile.state.events, [&](const EventRule& rule) {
           return std::ranges::any_of(rule.folds, [&](const Fold& fold) {
             return fold.part == Fold::Part::group && fold.index == pointer.index && !fold.path.empty() &&
                    (fold.path.size() == 1 || fold.path[1] == top_field(pointer.text));
           });
         });
}

bool is_refusal(const ReplyFormat& reply, const json::value& message) {
  if (reply.refused && reply.refused->matches(message)) return true;
  return reply.style == ReplyFormat::Style::each && reply.seq && reply.accepted && reply.when.matches(message) &&
         find_at(message, *reply.seq) != nullptr && !reply.accepted->matches(message);
}

}  // namespace

PointerWatch::PointerWatch(const Profile& profile) : profile_(profile) {
  for (const ProfilePointer& pointer : profile.pointers) {
    if (!is_folded_in(profile, pointer)) scopes_[{pointer.scope, pointer.index}].unmatched.push_back(&pointer);
  }
}

Batch PointerWatch::overhearing(Batch batch) {
  batch.overhear = [this](std::string_view text, std::string_view me) { see(text, me); };
  return batch;
}

void PointerWatch::see(std::string_view text, std::string_view me) {
  // An event that never comes keeps the watch open, so in a long run it reads only a sample.
  constexpr std::size_t bytes_read_whole = std::size_t{32} << 20U;
  constexpr std::size_t bytes_read_for_fields = std::size_t{1} << 20U;
  constexpr std::size_t sample = 31;
  bytes_ += text.size();
  ++messages_;
  const bool for_fields = bytes_ < bytes_read_for_fields;
  if (!for_fields && (scopes_.empty() || (bytes_ > bytes_read_whole && messages_ % sample != 0))) return;
  const json::value message = read_json(text).value_or(nullptr);
  if (for_fields) note_fields(message);
  if (for_fields) note_words("", message);
  if (profile_.state.when && profile_.state.when->matches(message)) see_state(message, me);
  const json::object holes{{"me", me}};
  for (int index = 0; index < std::ssize(profile_.state.events); ++index) {
    if (profile_.state.events[index].when.matches(message, &holes)) see_event(message, index, me);
  }
  if (is_refusal(profile_.reply, message)) see_in({refusal, 0}, message, me);
  const json::value* refusals = profile_.reply.refusals.empty() ? nullptr : find_at(message, profile_.reply.refusals);
  if (refusals != nullptr && refusals->is_array() && !refusals->get_array().empty())
    see_in({refusal, 0}, refusals->get_array().front(), me);
}

void PointerWatch::note_fields(const json::value& message) {
  constexpr std::size_t most_fields = 128;
  constexpr std::size_t longest_name = 24;
  walk(message, "", [&](const std::string& pointer, const json::value& node) {
    const std::string name = pointer.substr(pointer.rfind('/') + 1);
    // A name with anything else in it is likelier to be an id.
    const auto is_letter = [](unsigned char letter) { return std::isalpha(letter) != 0 || letter == '_'; };
    if (node.is_primitive() && !node.is_null() && !name.empty() && name.size() <= longest_name && name.front() != '_' &&
        std::ranges::all_of(name, is_letter) && fields_.size() < most_fields)
      fields_.emplace(name, node.is_string() ? json::value("") : node);
  });
}

void PointerWatch::note_words(std::string_view field, const json::value& node) {
  constexpr std::size_t most_fields = 256;
  constexpr std::size_t most_words = 64;
  constexpr std::size_t longest_word = 24;
  // Anything with a digit in it, but at its very end, is likelier to be an id.
  const auto is_word = [](std::string_view text) {
    return !text.empty() && text.size() <= longest_word &&
           std::isalpha(static_cast<unsigned char>(text.front())) != 0 &&
           std::ranges::all_of(text.substr(0, text.size() - 1), [](unsigned char letter) {
             return std::isalpha(letter) != 0 || letter == '_' || letter == '-' || letter == ' ';
           });
  };
  const auto note = [&](std::string_view word) {
    if (!is_word(field) || !is_word(word) || (words_.size() == most_fields && !words_.contains(field))) return;
    if (Fields& words = words_[std::string(field)]; words.size() < most_words) words.emplace(word);
  };
  if (node.is_string()) note(node.get_string());
  if (node.is_array())
    std::ranges::for_each(node.get_array(), [&](const json::value& item) { note_words(field, item); });
  if (!node.is_object()) return;
  for (const auto& [key, member] : node.get_object()) {
    note(key);
    note_words(key, member);
  }
}

void PointerWatch::see_state(const json::value& message, std::string_view me) {
  const json::value* root = profile_.state.roots.empty() ? &message : nullptr;
  for (const std::string& pointer : profile_.state.roots) {
    const json::value* found = find_at(message, pointer);
    if (root == nullptr && found != nullptr && found->is_object()) root = found;
  }
  if (root == nullptr) return;
  see_in({state, 0}, *root, me);
  for (int index = 0; const Group& group : profile_.state.groups)
    see_entities(find_at(*root, personal(group.at, me)), index++, me);
}

void PointerWatch::see_event(const json::value& message, int index, std::string_view me) {
  see_in({event, index}, message, me);
  for (const Fold& fold : profile_.state.events[index].folds) {
    const json::value* given = fold.constant ? nullptr : find_at(message, personal(fold.source, me));
    if (given == nullptr || fold.part != Fold::Part::group || !fold.path.empty() || fold.verb == Fold::Verb::remove)
      continue;
    see_entities(given, fold.index, me);
    if (given->is_object() ? !given->get_object().empty() : is_lone_entity(profile_.state.groups[fold.index], *given))
      see_in({entity, fold.index}, *given, me);
  }
}

void PointerWatch::see_entities(const json::value* holder, int group, std::string_view me) {
  const auto each = [&](const json::value& item) {
    if (item.is_structured()) see_in({entity, group}, item, me);
  };
  if (holder != nullptr && holder->is_array()) std::ranges::for_each(holder->get_array(), each);
  if (holder == nullptr || !holder->is_object()) return;
  for (const auto& member : holder->get_object()) each(member.value());
}

void PointerWatch::see_in(Scope scope, const json::value& node, std::string_view me) {
  constexpr std::size_t most_pointers = 2000;
  constexpr std::size_t longest_pointer = 200;
  const auto found = scopes_.find(scope);
  if (found == scopes_.end()) return;
  Sightings& sightings = found->second;
  std::erase_if(sightings.unmatched, [&](const ProfilePointer* pointer) {
    const json::value* value = find_at(node, personal(pointer->text, me));
    return value != nullptr && (pointer->use != ProfilePointer::Use::balance || value->is_number());
  });
  if (sightings.unmatched.empty()) return static_cast<void>(scopes_.erase(found));
  ++sightings.count;
  if ((sightings.count > 64 && sightings.count % 61 != 0) || sightings.pointers.size() >= most_pointers) return;
  walk(node, "", [&](const std::string& pointer, const json::value& /*value*/) {
    if (pointer.empty() || pointer.size() > longest_pointer || sightings.pointers.size() >= most_pointers) return;
    std::string general = pointer + '/';
    if (!me.empty()) boost::replace_first(general, child_pointer("", me) + '/', '/' + std::string(me_hole) + '/');
    general.pop_back();
    sightings.pointers.insert({pointer, general});
  });
}

std::vector<PointerWatch::Miss> PointerWatch::misses() const {
  std::vector<Miss> misses;
  for (const auto& [scope, sightings] : scopes_) {
    if (sightings.count == 0) continue;
    for (const ProfilePointer* pointer : sightings.unmatched) {
      const auto nearest = std::ranges::min_element(
          sightings.pointers, {}, [&](const std::string& seen) { return edit_distance(pointer->text, seen); });
      const std::string hint = nearest == sightings.pointers.end() ? ""
                               : *nearest == pointer->text         ? " a number"
                                                                   : "; the nearest pointer seen is " + *nearest;
      misses.push_back({pointer, fmt::format("{}: {} never matched{}", pointer->place, pointer->text, hint)});
    }
  }
  std::ranges::sort(misses, {}, [](const Miss& miss) { return std::pair(miss.pointer->use, miss.pointer); });
  return misses;
}

}  // namespace foulplay

#include "harness/state/updates.hpp"

#include <algorithm>
#include <boost/json/monotonic_resource.hpp>
#include <boost/json/serialize.hpp>
#include <charconv>

#include "harness/model/examples.hpp"
#include "harness/model/json_reader.hpp"
#include "harness/state/entities.hpp"
#include "harness/state/events.hpp"

namespace foulplay {
namespace {

using simdjson::SUCCESS;
using simdjson::dom::element;

std::optional<json::value> value_at(element root, std::string_view pointer) {
  element found;
  return root.at_pointer(pointer).get(found) == SUCCESS ? std::optional(to_json(found)) : std::nullopt;
}

std::optional<std::int64_t> integer_at(element root, std::string_view pointer) {
  // Bounded, so that no sum of a server's numbers overflows.
  constexpr std::int64_t bound = std::int64_t{1} << 54U;
  const auto node = root.at_pointer(pointer);
  std::int64_t found = 0;
  std::string_view digits;
  const auto number = node.get(found) == SUCCESS    ? found
                      : node.get(digits) == SUCCESS ? number_after("", digits)
                                                    : std::nullopt;
  return number ? std::optional(std::clamp(*number, -bound, bound)) : std::nullopt;
}

bool matches(const Pattern& pattern, element root) {
  return std::ranges::all_of(pattern.clauses, [&](const Pattern::Clause& clause) {
    const auto found = value_at(root, clause.pointer);
    return clause.admits(found ? &*found : nullptr);
  });
}

template <class Visit>
void for_each_item(element root, std::string_view pointer, Visit visit) {
  simdjson::dom::array items;
  if (root.at_pointer(pointer).get(items) != SUCCESS) return;
  for (const element item : items) visit(item);
}

void read_captures(const std::vector<Named>& captures, element root, std::string_view me, Update& update) {
  for (const Named& capture : captures) {
    if (auto value = value_at(root, personal(capture.pointer, me)))
      update.captures.emplace_back(capture.name, std::move(*value));
  }
}

void read_answer(const ReplyFormat& format, element node, std::optional<std::int64_t> seq, std::optional<bool> accepted,
                 Update& update) {
  if (format.seq) seq = integer_at(node, *format.seq);
  if (!seq) return;
  const auto reason = format.reason && accepted != true ? value_at(node, *format.reason) : std::nullopt;
  update.answers.push_back({*seq, accepted, reason ? text_of(*reason) : ""});
}

void read_reply(const ReplyFormat& format, element root, std::optional<std::int64_t> seq_in_prefix, Update& update) {
  if (format.tick) update.tick = integer_at(root, *format.tick);
  if (format.style == ReplyFormat::Style::each) {
    return read_answer(format, root, seq_in_prefix,
                       format.accepted ? std::optional(matches(*format.accepted, root)) : std::nullopt, update);
  }
  update.through = integer_at(root, format.through);
  for_each_item(root, format.refusals,
                [&](element refusal) { read_answer(format, refusal, std::nullopt, false, update); });
  if (!format.counts.front()) return;
  Counts& counts = update.counts.emplace();
  std::ranges::transform(format.counts, counts.begin(),
                         [&](const auto& pointer) { return pointer ? integer_at(root, *pointer).value_or(0) : 0; });
}

// Calls `visit(key, node)` for each item of the group's list, or each member of its object.
template <class Visit>
void for_each_entity(const Group& group, element root, std::string_view me, Visit visit) {
  const std::string at = personal(group.at, me);
  std::size_t position = 0;
  for_each_item(root, at, [&](element node) { visit(group.id ? "" : std::to_string(position++), node); });
  simdjson::dom::object members;
  if (root.at_pointer(at).get(members) != SUCCESS) return;
  for (const auto [key, node] : members) visit(key, node);
}

void read_group(const Group& group, int index, element root, std::string_view me, std::vector<Entity>& entities) {
  for_each_entity(group, root, me, [&](std::string_view key, element node) {
    if (entities.size() == max_entities_in_a_message) return;
    // One block for the whole body, where each key would otherwise be an allocation.
    if (auto entity =
            read_entity(group, index, key, to_json(node, json::make_shared_resource<json::monotonic_resource>()), me))
      entities.push_back(std::move(*entity));
  });
}

// `own`, `rival`, or for what is nobody's, `entity`.
Slot::Type whose_is(const Group& group, element node, std::string_view me) {
  if (!group.owner) return group.ownerless ? Slot::Type::entity : Slot::Type::own;
  element owner;
  if (node.at_pointer(*group.owner).get(owner) != SUCCESS || owner.is_null()) return Slot::Type::entity;
  const bool mine = owner.is_string() ? owner.get_string().value_unsafe() == me : text_of(to_json(owner)) == me;
  return mine ? Slot::Type::own : Slot::Type::rival;
}

// Empty if it has none.
std::string id_as_json(const Group& group, std::string_view key, element node) {
  if (!group.id) return node.is_null() ? "" : json::serialize(id_from_key(group, key));
  element id;
  if (node.at_pointer(*group.id).get(id) != SUCCESS) return "";
  if (id.is_int64()) return std::to_string(id.get_int64().value_unsafe());
  const std::string_view text = id.is_string() ? id.get_string().value_unsafe() : "";
  const auto needs_no_escape = [](unsigned char letter) { return letter >= ' ' && letter != '"' && letter != '\\'; };
  return !text.empty() && std::ranges::all_of(text, needs_no_escape) ? std::string(1, '"').append(text) += '"'
                                                                     : simdjson::minify(id);
}

void shortlist_group(const Group& group, int index, bool delta, element state, std::string_view me,
                     const Shortlists& lists) {
  constexpr std::size_t most_ids = 32;
  constexpr std::size_t longest_id = 256;
  for_each_entity(group, state, me, [&](std::string_view key, element node) {
    const Slot::Type whose = whose_is(group, node, me);
    std::string id;
    for (std::size_t nth = 0; nth < lists.slots.size(); ++nth) {
      const Slot& slot = *lists.slots[nth];
      std::vector<std::string>& ids = lists.ids[nth];
      if (slot.group != index || (slot.type != whose && slot.type != Slot::Type::entity) || ids.size() == most_ids)
        continue;
      if (id.empty()) id = id_as_json(group, key, node);
      if (id.empty() || id.size() > longest_id) return;
      if ((!delta || std::ranges::count(ids, id) == 0) && matches(slot.where, node)) ids.push_back(id);
    }
  });
}

void shortlist(const StateFormat& format, element state, std::string_view me, const Update& update,
               const Shortlists& lists) {
  lists.ids.resize(lists.slots.size());
  for (std::vector<std::string>& ids : lists.ids) {
    if (!format.gone) ids.clear();
    for (const std::string& id : update.gone)
      std::erase_if(ids, [&](const std::string& held) { return held == id || held == '"' + id + '"'; });
  }
  for (int index = 0; index < std::ssize(format.groups); ++index) {
    if (std::ranges::count(lists.slots, index, &Slot::group) > 0)
      shortlist_group(format.groups[index], index, format.gone.has_value(), state, me, lists);
  }
}

void read_holdings(const StateFormat& format, element root, std::string_view me, std::size_t bytes, Update& update) {
  std::vector<Entity> entities;
  for (int index = 0; const Group& group : format.groups) read_group(group, index++, root, me, entities);
  share_out(std::move(entities), bytes, update.entities);
  for (const Named& balance : format.balances) update.balances.push_back(value_at(root, personal(balance.pointer, me)));
  for (const Named& value : format.values) update.values.push_back(value_at(root, personal(value.pointer, me)));
}

// Returns where the state begins, if the message has any.
std::optional<element> skim(const Profile& profile, const Unwrapped& message, std::string_view me, Update& update) {
  element root;
  const auto& query = profile.query;
  const std::string_view start = message.head.empty() ? message.text : message.head;
  const bool may_answer = query && !message.reduced && start.starts_with(query->await.prefix);
  // An answer that is known by its beginning need hold no JSON.
  update.answers_query = may_answer && !query->await.prefix.empty();
  if (!parse_json(message.text, root)) return std::nullopt;
  update.answers_query = may_answer && matches(query->await.pattern, root);
  // In one block, which is about four times the text.
  if (profile.keeps_messages && !message.reduced)
    update.whole = std::make_shared<const json::value>(
        to_json(root, json::make_shared_resource<json::monotonic_resource>(4 * message.text.size())));
  if (profile.reply.numbered() && !message.reduced && matches(profile.reply.when, root)) {
    const auto& prefix = profile.dialect.answer_prefix;
    read_reply(profile.reply, root, prefix ? number_after(*prefix, message.head) : std::nullopt, update);
    read_captures(profile.reply.captures, root, me, update);
  }
  const StateFormat& format = profile.state;
  if (!format.when || !matches(*format.when, root)) return std::nullopt;
  element state = root;
  const auto holds_it = [&](const std::string& pointer) {
    return root.at_pointer(pointer).get(state) == SUCCESS && state.is_object();
  };
  if (!format.roots.empty() && std::ranges::none_of(format.roots, holds_it)) return std::nullopt;
  update.has_state = true;
  if (format.gone) for_each_item(state, *format.gone, [&](element id) { update.gone.push_back(text_of(to_json(id))); });
  read_captures(format.captures, state, me, update);
  if (const auto turn = profile.turns ? value_at(state, profile.turns->current) : std::nullopt)
    update.turn = text_of(*turn);
  return state;
}

}  // namespace

Update read_update(const Profile& profile, const Unwrapped& message, std::string_view me) {
  Update update;
  const auto state = skim(profile, message, me, update);
  if (update.whole && profile.state.evented()) read_events(profile.state, me, message.text.size(), update);
  if (state) {
    // The state may be the first to say who its reader is.
    const std::string reader = named_in(update, me);
    read_holdings(profile.state, *state, reader, message.text.size(), update);
    // Not in the rest of the message, where a framework may well pass on its log of moves.
    update.state_has_canary = message.text.find(canary) != std::string_view::npos &&
                              simdjson::minify(*state).find(canary) != std::string::npos;
  }
  return update;
}

void skim_update(const Profile& profile, const Unwrapped& message, std::string_view me, Update& update,
                 const Shortlists* shortlists) {
  update.whole.reset();
  update.answers.clear();
  update.captures.clear();
  update.gone.clear();
  update.through = update.tick = std::nullopt;
  update.counts.reset();
  update.turn.reset();
  update.answers_query = update.has_state = false;
  const auto state = skim(profile, message, me, update);
  if (state && shortlists != nullptr) shortlist(profile.state, *state, named_in(update, me), update, *shortlists);
}

}  // namespace foulplay

#include "harness/codec/compose.hpp"

#include <algorithm>
#include <boost/json/serialize.hpp>

#include "harness/codec/dialect.hpp"
#include "harness/model/examples.hpp"

namespace foulplay {
namespace {

// A JSON tree cannot hold a key twice, so the second copy waits under a marked key.
constexpr char before_mark = '\x03';
constexpr char after_mark = '\x04';

void write(const json::value& node, std::string& out);

void write_string(std::string_view text, std::string& out) {
  const bool plain =
      std::ranges::none_of(text, [](unsigned char letter) { return letter < ' ' || letter == '"' || letter == '\\'; });
  if (plain) {
    out.append(1, '"').append(text).append(1, '"');
  } else {
    out += json::serialize(json::string_view(text));
  }
}

void write_members(const json::object& members, std::string& out) {
  const std::size_t start = out.size();
  for (const bool early : {true, false}) {
    for (const auto& [key, member] : members) {
      if (key.starts_with(before_mark) != early) continue;
      if (out.size() > start) out += ',';
      write_string(early || key.starts_with(after_mark) ? key.substr(1) : key, out);
      out += ':';
      write(member, out);
    }
  }
}

void write(const json::value& node, std::string& out) {
  if (const auto* members = node.if_object()) {
    out += '{';
    write_members(*members, out);
    out += '}';
  } else if (const auto* items = node.if_array()) {
    out += '[';
    for (const json::value& item : *items) {
      if (&item != items->begin()) out += ',';
      write(item, out);
    }
    out += ']';
  } else if (!node.is_string()) {
    out += text_of(node);
  } else if (node.get_string().starts_with(raw_mark)) {
    out += node.get_string().subview(1);
  } else {
    write_string(node.get_string(), out);
  }
}

void edit_array(json::array& items, const std::string& key, Edit::Op op, json::value value) {
  auto* place = items.begin() + std::min<std::size_t>(std::strtoul(key.c_str(), nullptr, 10), items.size());
  if (op == Edit::Op::remove) {
    if (place != items.end()) items.erase(place);
  } else if (op == Edit::Op::set && place != items.end()) {
    *place = std::move(value);
  } else {
    items.insert(place, std::move(value));
  }
}

// An edit whose parent is not there does nothing.
void edit_tree(json::value& root, const Edit& edit, json::value value) {
  const std::size_t slash = edit.at.rfind('/');
  if (slash == std::string::npos) {
    root = std::move(value);
    return;
  }
  json::error_code error;
  json::value* parent = root.find_pointer(std::string_view(edit.at).substr(0, slash), error);
  const std::string key = edit.at.substr(slash + 1);
  if (parent != nullptr && parent->is_array()) edit_array(parent->get_array(), key, edit.op, value);
  if (parent == nullptr || !parent->is_object()) return;
  if (edit.op == Edit::Op::remove) {
    parent->get_object().stable_erase(key);
  } else if (edit.op == Edit::Op::set) {
    parent->get_object()[key] = std::move(value);
  } else {
    parent->get_object()[(edit.op == Edit::Op::repeat_before ? before_mark : after_mark) + key] = std::move(value);
  }
}

const Slot* slot_under(std::string_view pointer, const Step& step, const Profile& profile) {
  const int command = step.calls.empty() ? none : profile.command_index(step.calls.front().command);
  if (command == none) return nullptr;
  for (const Slot& slot : profile.commands[command].slots) {
    if (pointer.starts_with(profile.first_command_pointer() + slot.pointer)) return &slot;
  }
  return nullptr;
}

// MessagePack has no whitespace, so there the padding is a member that no server has a use for.
std::string padded_with_a_member(const Dialect& dialect, json::value message, std::size_t size) {
  std::string pointer;
  walk(message, "",
       [&](const std::string& place, const json::value& node) { pointer = node.is_object() ? place : pointer; });
  json::object* holder = message.at_pointer(pointer).if_object();
  std::string payload;
  // A longer string takes a longer header, so it may take a few tries to get the size exact.
  for (std::size_t tries = 0, length = 0; tries < 4 && payload.size() != size; ++tries) {
    if (holder != nullptr) (*holder)["padding"] = std::string(length, ' ');
    std::string text;
    write(message, text);
    payload = wrap(dialect, dialect.prefix, text);
    length = std::max(length + size, payload.size()) - payload.size();
  }
  return payload;
}

std::optional<std::string> finish(json::value message, const Step& step, const Situation& situation, std::int64_t seq) {
  const Dialect& dialect = situation.profile.dialect;
  for (const Edit& edit : step.edits) {
    if (edit.op == Edit::Op::splice) continue;
    auto value = resolve(edit.value, situation, slot_under(edit.at, step, situation.profile));
    if (!value) return std::nullopt;
    edit_tree(message, edit, std::move(*value));
  }
  std::string text;
  write(message, text);
  for (const Edit& edit : step.edits) {
    if (edit.op != Edit::Op::splice) continue;
    const auto offset = std::clamp<std::int64_t>(edit.offset < 0 ? std::ssize(text) + 1 + edit.offset : edit.offset, 0,
                                                 std::ssize(text));
    text.replace(offset, edit.erase, percent_decoded(text_of(edit.value)));
  }
  if (dialect.binary() && step.pad_to > 0) return padded_with_a_member(dialect, std::move(message), step.pad_to);
  const std::string prefix =
      dialect.numbered && !step.without_ack ? dialect.prefix + std::to_string(seq) : dialect.prefix;
  // Inside the outermost bracket, where whitespace is legal and no server trims it away.
  if (const auto missing = step.pad_to - std::ssize(prefix) - std::ssize(text); missing > 0)
    text.insert(std::min<std::size_t>(1, text.size()), missing, ' ');
  return wrap(dialect, prefix, text);
}

}  // namespace

std::vector<std::string> compose(const Step& step, const Situation& situation, std::int64_t first_seq) {
  const Profile& profile = situation.profile;
  json::object variables = situation.variables.at(situation.seat);
  // A spectator has no name to give, and null in its place would be a schema fault.
  if (const json::value* me = variables.if_contains("me"); me != nullptr && me->is_null()) variables.erase("me");
  json::array messages;
  for (const Call& call : step.calls) {
    const int index = profile.command_index(call.command);
    auto args = index == none ? std::nullopt : resolve_args(call, profile.commands[index], situation);
    if (!args) return {};
    for (const auto& [name, value] : variables) {
      if (profile.commands[index].slot(name) == nullptr) args->emplace(name, value);
    }
    (*args)["seq"] = first_seq + std::ssize(messages);
    messages.push_back(fill_shape(profile.commands[index].shape, *args));
  }
  if (profile.envelope) {
    json::value envelope = fill_shape(*profile.envelope, variables);
    envelope.at_pointer(profile.batch_pointer) = std::exchange(messages, {});
    messages.push_back(std::move(envelope));
  } else if (messages.empty()) {
    messages.emplace_back(json::object());
  }
  std::vector<std::string> payloads;
  for (json::value& message : messages) {
    auto text = finish(std::move(message), step, situation, first_seq++);
    if (!text) return {};
    payloads.push_back(std::move(*text));
  }
  return payloads;
}

}  // namespace foulplay

#include "harness/codec/compose.hpp"

#include <algorithm>

#include "harness/codec/dialect.hpp"
#include "harness/codec/functions.hpp"
#include "harness/codec/writing.hpp"
#include "harness/model/examples.hpp"

namespace foulplay {
namespace {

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

std::optional<Message> finish(json::value message, const Step& step, const Situation& situation, std::int64_t seq) {
  for (const Edit& edit : step.edits) {
    if (edit.op == Edit::Op::splice || edit.on_bytes()) continue;
    auto value = resolve(edit.value, situation, slot_under(edit.at, step, situation.profile));
    if (!value) return std::nullopt;
    edit_tree(message, edit, std::move(*value));
  }
  return write_out(std::move(message), step, situation, seq);
}

}  // namespace

std::optional<std::string> edited_text(json::value document, std::span<const Edit> edits, std::string_view root,
                                       const Situation& situation) {
  for (Edit edit : edits) {
    if (!edit.at.starts_with(root) || edit.op >= Edit::Op::splice) continue;
    auto value = resolve(edit.value, situation, nullptr);
    if (!value) return std::nullopt;
    edit.at.erase(0, root.size());
    edit_tree(document, edit, std::move(*value));
  }
  return write_json(document);
}

std::optional<Message> compose_edited(const Utterance& utterance, const Step& step, const Situation& situation) {
  const Dialect& dialect = situation.profile.dialect;
  const json::object& variables = situation.variables.at(situation.seat);
  const auto text = edited_text(fill_shape(utterance.shape.value_or(nullptr), variables), step.edits, "", situation);
  if (!text) return std::nullopt;
  Message message = utter(dialect, situation.adapter, {utterance.prefix}, variables);
  message.payload += encode_message(dialect, situation.adapter, *text);
  if (!dialect.sends_json()) message.legible = *text;
  return message;
}

std::vector<Message> compose_packets(const Step& step, const Situation& situation) {
  const std::string bytes_mark = raw_symbol("");
  const bool binary = situation.profile.dialect.binary();
  std::vector<Message> messages;
  for (const std::string& packet : step.packets) {
    if (packet.starts_with(bytes_mark)) {
      messages.push_back({.payload = percent_decoded(packet.substr(bytes_mark.size())),
                          .framing = binary ? Framing::text : Framing::binary});
    } else if (const auto shape = packet_shape(packet)) {
      if (auto message = compose_edited({.shape = shape}, step, situation)) messages.push_back(std::move(*message));
    } else {
      messages.push_back(
          {.payload = Template(packet).fill(situation.variables.at(situation.seat), Template::Syntax::json),
           .framing = binary ? Framing::binary : Framing::text});
    }
  }
  return messages;
}

std::vector<Message> compose(const Step& step, const Situation& situation, std::int64_t first_seq) {
  const Profile& profile = situation.profile;
  json::object variables = situation.variables.at(situation.seat);
  // A spectator has no name to give, and null in its place would be a schema fault.
  if (const json::value* me = variables.if_contains("me"); me != nullptr && me->is_null()) variables.erase("me");
  json::array messages;
  for (const Call& call : step.calls) {
    const int index = profile.command_index(call.command);
    auto args = index == none ? std::nullopt : choose_args(call, profile.commands[index], situation, step.unmet);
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
  std::vector<Message> composed;
  for (json::value& message : messages) {
    auto finished = finish(std::move(message), step, situation, first_seq++);
    if (!finished) return {};
    composed.push_back(std::move(*finished));
  }
  return composed;
}

}  // namespace foulplay

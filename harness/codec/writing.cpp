#include "harness/codec/writing.hpp"

#include <algorithm>
#include <boost/json/serialize.hpp>

#include "harness/codec/dialect.hpp"
#include "harness/model/examples.hpp"
#include "harness/model/hex.hpp"

namespace foulplay {
namespace {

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
    payload = dialect.prefix + encode_message(dialect, nullptr, text);
    length = std::max(length + size, payload.size()) - payload.size();
  }
  return payload;
}

void splice(const Step& step, std::string& bytes) {
  for (const Edit& edit : step.edits) {
    if (edit.op != Edit::Op::splice) continue;
    const auto offset = std::clamp<std::int64_t>(edit.offset < 0 ? std::ssize(bytes) + 1 + edit.offset : edit.offset, 0,
                                                 std::ssize(bytes));
    bytes.replace(offset, edit.erase, percent_decoded(text_of(edit.value)));
  }
}

// A secret that was cut or altered would no longer be known for one, and so would reach a report.
bool is_within_a_secret(std::string_view bytes, std::size_t at, const Situation& situation) {
  const auto covers = [&](const std::string& form) {
    const std::size_t start = form.empty() ? std::string::npos : bytes.rfind(form, at);
    return start != std::string::npos && at < start + form.size();
  };
  return std::ranges::any_of(situation.profile.secrets, [&](const std::string& name) {
    const json::value* value = situation.variables.at(situation.seat).if_contains(name);
    const std::string text = value == nullptr ? "" : secret_text(*value);
    return covers(text) || covers(from_hex(text).value_or(""));
  });
}

void corrupt_bytes(const Step& step, const Situation& situation, std::string& bytes) {
  for (const Edit& edit : step.edits) {
    if (!edit.on_bytes()) continue;
    const std::int64_t at = edit.offset < 0 ? std::ssize(bytes) + edit.offset : edit.offset;
    if (at < 0 || at >= std::ssize(bytes)) throw Untranslatable("the message has no such byte");
    if (is_within_a_secret(bytes, at, situation)) throw Untranslatable("that byte is part of a secret");
    if (edit.op == Edit::Op::cut) {
      bytes.resize(at);
    } else {
      bytes[at] = static_cast<char>(edit.value.as_int64() + (edit.op == Edit::Op::add_to_byte ? bytes[at] : 0));
    }
  }
}

// What is no JSON goes through a lossy encoder as a word that stands in for it, and takes that word's place after.
class StandIns {
 public:
  json::value put_into(const json::value& node) {
    if (const auto* items = node.if_array()) {
      json::array plain;
      for (const json::value& item : *items) plain.push_back(put_into(item));
      return plain;
    }
    if (node.is_object()) return put_into_members(node.get_object());
    if (!node.is_string() || !node.get_string().starts_with(raw_mark)) return node;
    const std::string_view raw = node.get_string().subview(1);
    // An adapter's parser may recurse.
    constexpr std::ptrdiff_t deepest = 100;
    auto value = std::ranges::count(raw, '[') + std::ranges::count(raw, '{') <= deepest ? read_json(raw) : std::nullopt;
    return value ? std::move(*value) : json::value(word_for(std::string(raw)));
  }

  void swap_in(std::string& bytes) const {
    for (const auto& [word, raw] : swaps_) {
      const std::size_t at = bytes.find(word);
      if (at == std::string::npos) throw Untranslatable("the encoder left out what was to be corrupted");
      const bool quoted = at > 0 && bytes[at - 1] == '"' && bytes[at + word.size()] == '"';
      bytes.replace(at - (quoted ? 1 : 0), word.size() + (quoted ? 2 : 0), raw);
    }
  }

  bool repeats_key = false;

 private:
  json::object put_into_members(const json::object& members) {
    json::object plain;
    for (const bool early : {true, false}) {
      for (const auto& [key, member] : members) {
        if (key.starts_with(before_mark) != early) continue;
        const bool twice = early || key.starts_with(after_mark);
        repeats_key |= twice;
        plain[twice ? word_for(json::serialize(key.substr(1))) : std::string(key)] = put_into(member);
      }
    }
    return plain;
  }

  std::string word_for(std::string raw) {
    return swaps_.emplace_back("foulplay" + std::to_string(swaps_.size()) + "x", std::move(raw)).first;
  }

  std::vector<std::pair<std::string, std::string>> swaps_;
};

void pad_lossy(const Dialect& dialect, std::size_t size, std::string& bytes) {
  if (size <= bytes.size()) return;
  const std::size_t missing = size - bytes.size();
  if (dialect.hooks.encode) {
    dialect.binary() ? bytes.append(missing, '\0') : bytes.insert(std::min<std::size_t>(1, bytes.size()), missing, ' ');
  } else if (dialect.schema) {
    bytes += dialect.schema->padding(missing);
  } else {
    bytes.append(dialect.separators.front()).resize(size, ' ');
  }
}

Message encode_lossy(const json::value& tree, const Step& step, const Situation& situation) {
  const Dialect& dialect = situation.profile.dialect;
  StandIns stand_ins;
  std::string text;
  std::string clean;
  if (tree.is_string()) {
    write(tree, text);
  } else {
    write(stand_ins.put_into(tree), text);
    clean = encode_message(dialect, situation.adapter, text);
  }
  std::string bytes = tree.is_string() ? text : clean;
  stand_ins.swap_in(bytes);
  splice(step, bytes);
  corrupt_bytes(step, situation, bytes);
  pad_lossy(dialect, step.pad_to - std::min<std::size_t>(step.pad_to, dialect.prefix.size()), bytes);
  const bool intact = bytes == clean && !tree.is_string();
  return {.payload = dialect.prefix + bytes, .legible = intact ? text : "", .repeats_key = stand_ins.repeats_key};
}

}  // namespace

std::string write_json(const json::value& tree) {
  std::string text;
  write(tree, text);
  return text;
}

Message write_out(json::value message, const Step& step, const Situation& situation, std::int64_t seq) {
  const Dialect& dialect = situation.profile.dialect;
  if (dialect.lossy()) return encode_lossy(message, step, situation);
  std::string text;
  write(message, text);
  splice(step, text);
  if (dialect.binary() && step.pad_to > 0)
    return Message{.payload = padded_with_a_member(dialect, std::move(message), step.pad_to)};
  const std::string prefix =
      dialect.numbered && !step.without_ack ? dialect.prefix + std::to_string(seq) : dialect.prefix;
  // Inside the outermost bracket, where whitespace is legal and no server trims it away.
  if (const auto missing = step.pad_to - std::ssize(prefix) - std::ssize(text); missing > 0)
    text.insert(std::min<std::size_t>(1, text.size()), missing, ' ');
  if (dialect.binary()) text = encode_message(dialect, nullptr, text);
  corrupt_bytes(step, situation, text);
  return Message{.payload = prefix + text};
}

}  // namespace foulplay

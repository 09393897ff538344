#include "harness/codec/reading.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <boost/json/parse.hpp>
#include <cmath>

#include "harness/codec/dialect.hpp"
#include "harness/codec/functions.hpp"
#include "harness/codec/lossy.hpp"
#include "harness/codec/shape_match.hpp"
#include "harness/model/printable.hpp"

namespace foulplay {
namespace {

// Parsers differ in how deep they go, so past this a message is neither sound nor certainly malformed.
constexpr std::size_t deepest_nesting = 64;

std::size_t count_members(const json::value& node) {
  std::size_t count = 0;
  if (const auto* members = node.if_object()) {
    for (const auto& member : *members) count += 1 + count_members(member.value());
  } else if (const auto* items = node.if_array()) {
    for (const json::value& item : *items) count += count_members(item);
  }
  return count;
}

// The tree keeps one of each key, while the text has a colon for every copy.
bool repeats_a_key(std::string_view text, const json::value& tree) {
  std::size_t colons = 0;
  bool quoted = false;
  for (std::size_t index = 0; index < text.size(); ++index) {
    if (text[index] == '"') quoted = !quoted;
    if (text[index] == ':' && !quoted) ++colons;
    if (text[index] == '\\') ++index;
  }
  return colons != count_members(tree);
}

bool has_type(const json::value* value, std::string_view type) {
  if (value == nullptr) return false;
  const auto number = number_of(*value);
  if (type == "integer") return number && *number == std::floor(*number) && std::abs(*number) < 9007199254740992.0;
  if (type == "number") return number.has_value();
  return type == "boolean" ? value->is_bool() : type == to_string(value->kind());
}

class Reader {
 public:
  Reader(Message& message, const Situation& situation)
      : message_(message), situation_(situation), profile_(situation.profile), promises_(profile_.promises) {}

  std::vector<Order> read() {
    read_frame();
    if (message_.framing != Framing::binary && !is_fault(message_.framing)) read_text();
    // A text frame is best shown as it is.
    if (!profile_.dialect.binary()) message_.legible.clear();
    if (message_.fault != Fault::sound || orders_.empty()) {
      Invocation within{.doubtful = opaque_};
      // A server that closes on a mistyped field or a claim has withstood it, so the case keeps its name.
      if (orders_.size() == 1 && message_.fault == Fault::malformed) {
        const Invocation& inside = orders_.front().call();
        within.command = inside.command;
        within.claims_rival = inside.claims_rival;
        if (inside.foul == Foul::type) std::tie(within.foul, within.slot) = std::tie(inside.foul, inside.slot);
      }
      orders_.assign(1, {.kind = Order::Kind::noise, .invocation = std::move(within), .expects_answer = false});
    }
    for (Order& order : orders_) {
      order.expects_answer &= !message_.irregular;
      if (order.kind == Order::Kind::command) consult_adapter(*order.invocation, situation_);
    }
    return std::move(orders_);
  }

 private:
  // With several faults in one message, the server may act on any of them.
  void fault(Fault kind, std::string defect, const Endings& allowed) {
    // What was only meant may have been mended by the encoder.
    if (unread_ && kind == Fault::malformed) return static_cast<void>(message_.irregular = opaque_ = true);
    message_.irregular |= allowed.empty();
    message_.allowed.insert(message_.allowed.end(), allowed.begin(), allowed.end());
    if (message_.fault != Fault::sound || allowed.empty()) return;
    message_.fault = kind;
    message_.defect = std::move(defect);
  }

  void schema_fault(std::string defect) {
    fault(Fault::malformed, std::move(defect), promises_.strict_schema ? promises_.malformed : Endings());
  }

  void read_frame() {
    const Framing framing = message_.framing;
    const std::string name(framing_names.at(index_of(framing)));
    if (is_fault(framing)) fault(Fault::framing, name, promises_.framing);
    if (framing == Framing::declared_huge ||
        (promises_.size_bytes > 0 && message_.payload.size() > promises_.size_bytes)) {
      fault(Fault::oversize, name, promises_.oversize);
    }
    if (framing == Framing::binary) {
      if (profile_.dialect.binary() && !is_utf8(message_.payload)) message_.allowed = promises_.bad_utf8;
      fault(Fault::binary, name, promises_.binary);
      opaque_ = promises_.binary.empty();
    }
  }

  void read_text() {
    if (!profile_.dialect.binary() && !is_utf8(message_.payload))
      return fault(Fault::malformed, "bad UTF-8", promises_.bad_utf8);
    if (!(profile_.dialect.sends_json() ? take_off_prefix() : translate())) {
      opaque_ = message_.fault != Fault::malformed;
      message_.irregular |= opaque_;
      return;
    }
    json::error_code error;
    json::value root = json::parse(text_, error, {}, {.max_depth = deepest_nesting});
    if (error) return read_unparsed(error);
    // That parser says why a text is bad, but it rounds fractions, and one of them may be an id.
    if (!profile_.dialect.sends_json() || text_.find('.') != std::string_view::npos)
      root = read_json(text_).value_or(root);
    const json::value& model = profile_.envelope ? *profile_.envelope : profile_.commands.front().shape;
    if (root.kind() != model.kind()) return fault(Fault::malformed, "JSON of the wrong kind", promises_.malformed);
    const bool repeats = message_.repeats_key || repeats_a_key(text_, root);
    if (repeats) schema_fault("a repeated field");
    for (const auto& [pointer, type] : promises_.required) {
      if (!repeats && !has_type(find_at(root, pointer), type))
        fault(Fault::malformed, fmt::format("no {} at {}", type, pointer), promises_.malformed);
    }
    if (read_other_message(root)) return;
    profile_.envelope ? read_envelope(root, *profile_.envelope) : read_command(root);
    if (profile_.dialect.numbered && !orders_.empty()) {
      orders_.front().seq = seq_in_prefix_;
      message_.irregular |= !seq_in_prefix_;
    }
    for (Order& order : orders_) {
      if (order.invocation && (repeats || (unread_ && !spells_out(message_.payload, order.call(), situation_))))
        give_benefit_of_doubt(*order.invocation);
    }
  }

  static void give_benefit_of_doubt(Invocation& call) {
    call.ambiguous = call.doubtful = true;
    call.foul = Foul::fair;
  }

  // Returns whether the bytes have a reading as JSON.
  bool translate() {
    const Dialect& dialect = profile_.dialect;
    unread_ = dialect.hooks.encode && !dialect.hooks.readback;
    Readback reading = read_back(dialect, situation_.adapter, message_);
    if (reading.kind == Readback::Kind::malformed)
      fault(Fault::malformed, "bytes that are no message", promises_.malformed);
    if (!unread_) message_.legible = reading.kind == Readback::Kind::read ? std::move(reading.text) : "";
    return !(text_ = message_.legible).empty();
  }

  // Returns whether it is plain where the prefix ends, and there is anything behind it.
  bool take_off_prefix() {
    const Dialect& dialect = profile_.dialect;
    text_ = message_.payload;
    if (dialect.prefix.empty()) return true;
    if (!text_.starts_with(dialect.prefix)) return false;
    const std::size_t end = std::min(text_.find_first_not_of("0123456789", dialect.prefix.size()), text_.size());
    seq_in_prefix_ = number_after(dialect.prefix, text_.substr(0, end));
    text_.remove_prefix(end);
    return text_.starts_with('[') || text_.starts_with('{');
  }

  // RFC 8259 lets a parser choose on depth, on the size of numbers and on lone surrogates.
  void read_unparsed(const json::error_code& error) {
    using enum json::error;
    const bool arguable = error == too_deep || error == exponent_overflow || error == illegal_leading_surrogate ||
                          error == illegal_trailing_surrogate || text_.starts_with("\xEF\xBB\xBF") ||
                          (text_.find("\\u") != std::string::npos && error == syntax);
    if (error == too_deep && promises_.strict_schema) return schema_fault("deep nesting");
    opaque_ = arguable;
    fault(Fault::malformed, "bad JSON", arguable ? Endings() : promises_.malformed);
  }

  // A ping, or the greeting of the join.
  bool read_other_message(const json::value& root) {
    const auto resembles = [&](const std::optional<json::value>& shape) {
      if (!shape || !shape->is_object() || !root.is_object()) return false;
      return std::ranges::all_of(shape->get_object(), [&](const auto& member) {
        const json::value* given = root.get_object().if_contains(member.key());
        return given != nullptr &&
               (member.value().is_structured() || hole_name(member.value()) || *given == member.value());
      });
    };
    for (const Greeting& greeting : profile_.greetings) {
      if (greeting.send && resembles(greeting.send->shape)) return message_.irregular = true;
    }
    // A ping that is an array has no members to know it by.
    if (profile_.ping && root.is_array() && profile_.ping->is_array() &&
        ShapeMatch(situation_, nullptr, *profile_.ping, root).departures == 0) {
      orders_.push_back({.kind = Order::Kind::ping, .expects_answer = false});
      return true;
    }
    if (!profile_.ping || !resembles(profile_.ping)) return false;
    take(matched(nullptr, *profile_.ping, root));
    orders_.push_back({.kind = Order::Kind::ping, .expects_answer = false});
    return true;
  }

  ShapeMatch matched(const Command* command, const json::value& shape, const json::value& value) const {
    const Dialect& dialect = profile_.dialect;
    if (!dialect.lossy() || dialect.hooks.encode) return {situation_, command, shape, value};
    json::value fitted = value;
    if (dialect.encoding == Dialect::Encoding::delimited) restore_types(shape, command, situation_, fitted);
    const bool whole = !dialect.schema || settle_defaults(shape, command, fitted);
    ShapeMatch match(situation_, command, shape, fitted);
    if (!whole) give_benefit_of_doubt(match.call);
    return match;
  }

  void take(const ShapeMatch& match) {
    if (!match.schema_fault.empty()) schema_fault(match.schema_fault);
    message_.irregular |= match.unclear || (match.departures > 0 && !promises_.strict_schema);
  }

  void read_envelope(const json::value& root, const json::value& shape) {
    const ShapeMatch envelope = matched(nullptr, shape, root);
    take(envelope);
    const json::value* batch = find_at(root, profile_.batch_pointer);
    if (batch == nullptr || !batch->is_array() || batch->get_array().empty()) return schema_fault("no commands");
    for (const json::value& command : batch->get_array()) {
      read_command(command);
      orders_.back().invocation->claims_rival |= envelope.call.claims_rival;
      orders_.back().invocation->doubtful |= envelope.call.doubtful;
    }
  }

  void read_command(const json::value& value) {
    std::optional<ShapeMatch> best;
    int best_index = none;
    for (int index = 0; index < std::ssize(profile_.commands); ++index) {
      const Command& command = profile_.commands[index];
      if (!command.tag.matches(value)) continue;
      ShapeMatch match = matched(&command, command.shape, value);
      if (best && best->departures <= match.departures) continue;
      best.emplace(std::move(match));
      best_index = index;
    }
    if (!best) return read_unknown_command(value);
    take(*best);
    best->call.command = best_index;
    orders_.push_back(
        {.invocation = std::move(best->call), .seq = best->seq, .expects_answer = profile_.commands[best_index].acked});
  }

  // A name that the profile does not list may still be one of the server's. Anything but a name cannot be.
  void read_unknown_command(const json::value& value) {
    schema_fault("an unknown command");
    const Command& model = profile_.commands.front();
    const std::string& pointer = model.tag.clauses.front().pointer;
    const json::value* tag = find_at(value, pointer);
    // JavaScript reads a list of one name as that name, which is as good as a legal message.
    if (tag != nullptr && tag->is_array() && tag->get_array().size() == 1) tag = &tag->get_array().front();
    const bool named = tag != nullptr && tag->kind() == model.tag.clauses.front().any_of.front().kind();
    orders_.push_back(
        {.invocation = Invocation{.foul = named ? Foul::fair : Foul::type, .slot = pointer, .doubtful = named},
         .seq = ShapeMatch(situation_, &model, model.shape, value).seq});
  }

  Message& message_;
  const Situation& situation_;
  const Profile& profile_;
  const Promises& promises_;
  std::string_view text_;
  std::optional<std::int64_t> seq_in_prefix_;
  std::vector<Order> orders_;
  bool unread_ = false;  // Nothing reads its bytes back, so all that is known is what they were meant to say.
  bool opaque_ = false;  // The server may find a command in it where we cannot.
};

}  // namespace

std::vector<Order> read_outgoing(Message& message, const Situation& situation) {
  return Reader(message, situation).read();
}

}  // namespace foulplay

#include "load/repertoire.hpp"

#include <fmt/compile.h>

#include <boost/algorithm/string/replace.hpp>
#include <boost/json/serialize.hpp>

#include "harness/codec/dialect.hpp"

namespace foulplay {
namespace {

void append(std::string& text, std::int64_t number) {
  const fmt::format_int digits(number);
  text.append(digits.data(), digits.size());
}

// The message's template again, with the command in its envelope.
std::string text_of_message(const Profile& profile, const Command& command) {
  json::value shape = profile.envelope.value_or(command.shape);
  shape.at_pointer(profile.first_command_pointer()) = command.shape;
  std::string text = json::serialize(shape);
  walk(shape, "", [&](const std::string&, const json::value& node) {
    if (const auto name = hole_name(node))
      boost::replace_all(text, json::serialize(node), fmt::format("${{{}}}", *name));
  });
  return !profile.dialect.sends_json() ? text
                                       : profile.dialect.prefix + (profile.dialect.numbered ? "${seq}" : "") + text;
}

}  // namespace

struct Repertoire::Context {
  const json::value* rival;
  const Holdings& holdings;
  Dice& dice;
};

Repertoire::Repertoire(const Profile& profile) : profile_(profile) {
  const std::vector<Kind> kinds = kinds_of(profile, std::nullopt);
  for (const Command& command : profile.commands) {
    std::vector<Piece>& pieces = commands_.emplace_back();
    if (!is_played(kinds, static_cast<int>(commands_.size()) - 1)) continue;
    const Template text(text_of_message(profile, command));
    for (const Template::Piece& written : text.pieces()) pieces.push_back(compile(command, written));
  }
}

Repertoire::Piece Repertoire::compile(const Command& command, const Template::Piece& written) {
  Piece piece{
      .literal = written.literal, .quoted = written.quoted, .name = written.name, .slot = command.slot(written.name)};
  if (!piece.name.empty())
    piece.hole = piece.name == "seq"     ? Piece::Hole::seq
                 : piece.slot != nullptr ? Piece::Hole::slot
                                         : Piece::Hole::variable;
  if (piece.slot == nullptr) return piece;
  const Slot& slot = *piece.slot;
  piece.priced = std::ranges::count(command.costs, slot.name, &Amount::times) > 0;
  for (const json::value& choice : slot.type == Slot::Type::boolean ? json::array{false, true} : slot.choices)
    piece.choices.push_back(json::serialize(choice));
  if (!slot.names_entity()) return piece;
  const auto alike = [&](const Slot* other) {
    return other->type == slot.type && other->group == slot.group && other->where == slot.where;
  };
  piece.pool = static_cast<int>(std::ranges::find_if(pools_, alike) - pools_.begin());
  if (piece.pool == std::ssize(pools_)) pools_.push_back(&slot);
  return piece;
}

bool Repertoire::write_item(const Piece& piece, const Context& context, std::string& text) {
  const Slot& slot = *piece.slot;
  if (piece.pool != none) {
    if (context.holdings.pools.empty() || context.holdings.pools[piece.pool].empty()) return false;
    text += context.dice.pick(context.holdings.pools[piece.pool]);
  } else if (!piece.choices.empty()) {
    text += context.dice.pick(piece.choices);
  } else if (slot.type == Slot::Type::seat) {
    if (context.rival == nullptr) return false;
    text += json::serialize(*context.rival);
  } else if (slot.type == Slot::Type::text) {
    text.append(1, '"').append(static_cast<std::size_t>(std::min(slot.range.low + 3, slot.range.high)), 'x') += '"';
  } else {
    // Few of what has a price, or a bot would be broke at once.
    const double low = piece.priced ? std::clamp(1.0, slot.range.low, slot.range.high) : slot.range.low;
    const double span = std::floor(std::min(slot.range.high - low, piece.priced ? 2 : slot.range.high - low)) + 1;
    if (slot.tuple > 0) text += '[';
    for (std::size_t part = 0; part < std::max<std::size_t>(slot.tuple, 1); ++part) {
      if (part > 0) text += ',';
      const double number = low + std::floor(context.dice.fraction() * span);
      number == std::floor(number) ? append(text, static_cast<std::int64_t>(number))
                                   : static_cast<void>(text += fmt::to_string(number));
    }
    if (slot.tuple > 0) text += ']';
  }
  return true;
}

bool Repertoire::write_slot(const Piece& piece, const Context& context, std::string& text) {
  const auto& list = piece.slot->list;
  if (!list) return write_item(piece, context, text);
  text += '[';
  for (auto left = static_cast<int>(std::min(std::max(list->low, 1.0) + context.dice.below(3), list->high)); left > 0;
       --left) {
    if (!write_item(piece, context, text)) return false;
    text += left > 1 ? ',' : ']';
  }
  return true;
}

bool Repertoire::write(int command, std::int64_t seq, const json::object& variables, const json::value* rival,
                       const Holdings& holdings, Dice& dice, std::string& payload) const {
  payload.clear();
  for (const Piece& piece : commands_[command]) {
    payload += piece.literal;
    if (piece.hole == Piece::Hole::seq) {
      append(payload, seq);
    } else if (piece.hole == Piece::Hole::slot) {
      if (!write_slot(piece, {rival, holdings, dice}, payload)) return false;
    } else if (piece.hole == Piece::Hole::variable) {
      const json::value* value = variables.if_contains(piece.name);
      if (value == nullptr) return false;
      payload += Template::written(*value, Template::Syntax::json, piece.quoted);
    }
  }
  return true;
}

}  // namespace foulplay

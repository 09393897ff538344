// Pairing each command with what came of it, and [reply].
#include "harness/draft/study.hpp"
#include "harness/model/scenario.hpp"

namespace foulplay {
namespace {

// An integer that rises with every command of a connection.
std::optional<std::string> guess_seq(const std::vector<RecordedMove>& moves) {
  std::optional<std::string> found;
  for_each_leaf(moves.front().sent->body, [&](const std::string& pointer, const json::value& /*node*/) {
    if (found || moves.size() < 2 ||
        !hints_at(name_at(pointer), {"id", "seq", "sequence", "ref", "req", "nonce", "n", "rid"}))
      return;
    std::map<int, std::int64_t> last;
    const auto rises = [&](const RecordedMove& move) {
      const json::value* number = find_at(move.sent->body, pointer);
      return number != nullptr && number->is_int64() &&
             std::exchange(last.try_emplace(move.sent->connection, -1).first->second, number->get_int64()) <
                 number->get_int64();
    };
    if (std::ranges::all_of(moves, rises) && moves.size() > last.size()) found = pointer;
  });
  return found;
}

using Numbered = std::pair<int, std::string>;  // A connection, and a number.

// The place in the server's messages that gives back most of those numbers, each once.
std::optional<std::string> guess_answer_seq(const Recording& recording,
                                            const std::map<Numbered, RecordedMove*>& asked) {
  std::map<std::string, std::pair<std::ptrdiff_t, std::set<Numbered>>> given;
  for (const RecordedMessage& message : recording.messages) {
    for_each_leaf(message.body, [&](const std::string& pointer, const json::value& node) {
      if (message.sent || !node.is_int64() || std::ranges::count(pointer, '/') > 2) return;
      auto& [count, answered] = given[pointer];
      ++count;
      const auto move = asked.find({message.connection, text_of(node)});
      if (move != asked.end() && move->second->sent < &message) answered.insert(move->first);
    });
  }
  const auto score = [](const auto& entry) { return 2 * std::ssize(entry.second.second) - entry.second.first; };
  const auto best = std::ranges::max_element(given, {}, score);
  return best != given.end() && score(*best) * 2 >= std::ssize(asked) ? std::optional(best->first) : std::nullopt;
}

// The pointer to the member that says yes or no.
std::optional<std::pair<std::string, json::value>> verdict_in(const json::value& reply) {
  std::optional<std::pair<std::string, json::value>> found;
  for_each_leaf(reply, [&](const std::string& pointer, const json::value& node) {
    if (found || std::ranges::count(pointer, '/') > 2) return;
    if (node.is_bool() && hints_at(name_at(pointer), {"ok", "success", "accepted", "done"})) found = {pointer, true};
    if (node == "ok" || node == "success") found = {pointer, node};
    if (!is_blank(node) && sounds_like_a_no(name_at(pointer))) found = {pointer, json::object{{"exists", false}}};
  });
  return found;
}

void draft_reason(const RecordedMessage& refusal, DraftTable& reply) {
  std::map<int, std::string> places;
  for_each_leaf(refusal.body, [&](const std::string& pointer, const json::value& node) {
    if (node.is_string() && !refusal.tag.contains(pointer) &&
        hints_at(name_at(pointer), {"error", "err", "reason", "code", "message", "value"}))
      places.try_emplace(is_word(node) ? 0 : 1, pointer);
  });
  if (!places.empty()) reply.set("reason", json::string(places.begin()->second));
}

// Returns one of them that refuses.
const RecordedMessage* draft_numbered_replies(Study& study, DraftTable& table) {
  std::map<Numbered, RecordedMove*> asked;
  for (RecordedMove& move : study.moves) {
    const std::string number = study.seq ? text_of(*find_at(move.sent->body, *study.seq)) : move.sent->number;
    if (!number.empty()) asked[{move.sent->connection, number}] = &move;
  }
  const auto place = study.seq ? guess_answer_seq(study.recording, asked) : std::nullopt;
  std::optional<std::pair<std::string, json::value>> yes;
  for (const RecordedMessage& message : study.recording.messages) {
    const json::value* number = place ? find_at(message.body, *place) : nullptr;
    const auto move = asked.find({message.connection, number != nullptr ? text_of(*number) : message.number});
    if (message.sent || move == asked.end() || (number == nullptr && message.type != RecordedPacket::Type::ack))
      continue;
    move->second->reply = &message;
    if (!yes) yes = verdict_in(message.body);
  }
  study.numbered = place || yes;
  if (place) table.set("seq", json::string(*place));
  if (!yes) return nullptr;
  table.set("accepted", json::object{{yes->first, yes->second}});
  const RecordedMessage* refusal = nullptr;
  for (RecordedMove& move : study.moves) {
    const json::value* verdict = move.reply == nullptr ? nullptr : find_at(move.reply->body, yes->first);
    move.refused = move.reply != nullptr && (yes->second.is_object() ? verdict != nullptr && !is_blank(*verdict)
                                                                     : verdict == nullptr || *verdict != yes->second);
    if (move.refused) refusal = move.reply;
  }
  return refusal;
}

const RecordedMessage* draft_refusals(Study& study, DraftTable& table) {
  const RecordedMessage* refusal = nullptr;
  std::set<std::string> kinds;
  for (RecordedMove& move : study.moves) {
    for (const RecordedMessage* effect : move.effects) {
      if (effect == move.reply || effect->connection != move.sent->connection || effect->tag.empty() ||
          !sounds_like_a_no(effect->kind))
        continue;
      move.refused = true;
      refusal = effect;
      kinds.insert(effect->kind);
    }
  }
  const auto tagged = std::ranges::find_if(study.recording.messages, [](const RecordedMessage& message) {
    return !message.sent && !message.tag.empty() && message.tag.begin()->value().is_string();
  });
  if (refusal != nullptr) {
    json::object pattern = refusal->tag;
    if (pattern.size() == 1 && pattern.begin()->value().is_string())
      pattern.begin()->value() = one_or_more({kinds.begin(), kinds.end()});
    table.set("refused", pattern);
  } else if (!study.numbered && tagged != study.recording.messages.end()) {
    table.set("refused", json::object{{tagged->tag.begin()->key(), "error"}},
              "the recording has no refusal, so this is the usual name");
  }
  return refusal;
}

// Where a command nearly always brings its sender something, silence is the server's no.
void find_ignored(Study& study) {
  const auto was_answered = [](const RecordedMove& move) {
    return std::ranges::count(move.effects, move.sent->connection, &RecordedMessage::connection) > 0;
  };
  std::map<std::string, int> margins;
  for (const RecordedMove& move : study.moves) margins[move.kind()] += was_answered(move) ? 1 : -4;
  for (RecordedMove& move : study.moves)
    move.refused |= margins[move.kind()] > 0 && !was_answered(move) && move.reply == nullptr;
}

}  // namespace

void pair_moves(Study& study) {
  // What comes later than this after a command is taken to have come by itself.
  constexpr double prompt = 0.5;
  const auto is_a_move = [&](const RecordedMessage& message) {
    return message.sent && message.type == RecordedPacket::Type::message && study.player(message) != none &&
           std::ranges::count(study.greetings[message.connection], message.kind, &RecordedMessage::kind) == 0;
  };
  study.moves.reserve(std::ranges::count_if(study.recording.messages, is_a_move));
  for (RecordedMove* last = nullptr; const RecordedMessage& message : study.recording.messages) {
    if (is_a_move(message)) {
      last = &study.moves.emplace_back(RecordedMove{&message, study.player(message)});
    } else if (message.sent) {
      last = nullptr;
    } else if (last != nullptr && study.player(message) != none && message.at - last->sent->at < prompt) {
      last->effects.push_back(&message);
      study.causes[&message] = last;
    }
  }
  if (study.moves.empty()) return;
  study.seq = guess_seq(study.moves);
  DraftTable table("[reply]");
  const RecordedMessage* numbered = draft_numbered_replies(study, table);
  const RecordedMessage* named = draft_refusals(study, table);
  if (numbered != nullptr || named != nullptr) draft_reason(numbered != nullptr ? *numbered : *named, table);
  find_ignored(study);
  if (!table.text().empty()) study.guessed("reply");
  study.sections += table.text();
}

}  // namespace foulplay

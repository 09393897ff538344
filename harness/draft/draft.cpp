#include "harness/draft/draft.hpp"

#include <fmt/format.h>

#include <boost/algorithm/string/replace.hpp>

#include "harness/draft/study.hpp"

namespace foulplay {

std::string_view draft_template(std::string_view file);

namespace {

// Only first bytes are copied, as there is no telling where in a frame a token lies.
void draft_skeleton(Study& study, Draft& draft, const std::string& adapter_file) {
  std::map<int, std::size_t> kinds;
  bool binary = false;
  for (const RecordedConnection& connection : study.recording.connections) {
    for (const RecordedFrame& frame : connection.request.frames) {
      if (frame.sent && !frame.bytes.empty()) ++kinds[static_cast<unsigned char>(frame.bytes.front())];
      binary |= frame.sent && frame.binary;
    }
  }
  const std::string why =
      binary ? "The players sent binary frames that are not MessagePack" : "The players sent text that is not JSON";
  draft.adapter = boost::replace_first_copy(std::string(draft_template("adapter.js")), "BINARY = true",
                                            fmt::format("BINARY = {}", binary));
  draft.remarks.push_back(fmt::format(
      "{}, so no command or state could be read. {} is the skeleton of an adapter: give it the game's own decoder "
      "and encoder. For Protobuf or delimited text, [wire] does without one.",
      why, adapter_file));
  study.sections += DraftTable("[adapter] # " + why + '.').set("command", json::array{"node", adapter_file}).text();
  if (kinds.empty()) kinds[0] = 1;
  for (const auto& [kind, count] : kinds) {
    DraftTable command(fmt::format("[commands.kind{}]", kind));
    command.set("send", json::string(fmt::format(R"({{"kind":{},"rest":""}})", kind)),
                fmt::format("{} frames began with this byte", count));
    study.sections += command.guess("evidence", "none").text();
  }
}

void draft_play(Study& study, Draft& draft) {
  pair_moves(study);
  if (std::ranges::all_of(study.moves, &RecordedMove::refused)) {
    study.sections += "\n# The recording has no command that was obeyed. Add a [commands.NAME] for each.\n";
    draft.remarks.emplace_back(
        "The recording has no command that was obeyed, so the draft needs one before it can be checked.");
    return;
  }
  for (const auto step : {find_state, follow_state, find_lobby, find_commands, draft_sync, draft_state, draft_lobby,
                          draft_movement, draft_workflows, draft_prices, draft_commands})
    step(study);
  draft.remarks.push_back(fmt::format("Players: {}. Messages: {}. Commands: {}. Parts of state: {}.",
                                      study.first_connections.size(), study.recording.messages.size(),
                                      study.commands.size(), study.parts.size()));
  if (study.first_connections.size() == 1)
    draft.remarks.emplace_back(
        "With one player, it cannot tell roles or secrets. Record two, or give --from-har for each browser.");
}

// No recording shows these. They are usual, and what comes of them is a lead.
void draft_promises(Study& study) {
  constexpr int internal_error = 1011;
  study.promises.set("errors", json::object{{"close", internal_error}}, "RFC 6455's code for a server's own fault");
  study.guessed("promises.errors");
  if (!study.has_credential || !study.me) {
    study.top.set("reconnects", false, "nothing shows whose seat a returning client has");
    return;
  }
  study.promises.set("takeover",
                     json::object{{"close", json::array{1000, 1001, 1008, 4000, 4001, 4002, 4003, "no-code", "drop"}}},
                     "a second login ends the first");
  study.guessed("promises.takeover");
}

}  // namespace

Draft draft_profile(std::vector<RecordedRequest> entries, const std::string& source, const std::string& adapter_file) {
  const Recording recording = assemble_recording(std::move(entries), source);
  Study study{recording};
  Draft draft;
  study.top.set("version", 1);
  follow_values(study);
  find_players(study);
  if (recording.wire == RecordedWire::msgpack) study.sections = DraftTable("[wire]").set("encoding", "msgpack").text();
  draft_joining(study);
  if (recording.wire == RecordedWire::unknown) {
    if (study.has_rooms()) draft_lobby(study);
    draft_skeleton(study, draft, adapter_file);
  } else {
    draft_play(study, draft);
  }
  draft_promises(study);
  // Whatever way a token may have come this far.
  draft.profile = without_random_words(
      "# Drafted from a recording. Each `guessed` lists the keys that are guesses. What rests on one is a lead, and "
      "not a\n"
      "# finding: once you have confirmed or corrected a key, take it off its list.\n" +
      study.top.text() + study.definitions.text() + study.secrets.text() + study.sections + study.promises.text());
  return draft;
}

}  // namespace foulplay

#include "harness/generate/asides.hpp"

#include <fmt/core.h>

#include <boost/algorithm/string/split.hpp>

namespace foulplay {
namespace {

std::vector<std::string> split_on(const std::string& text, char separator) {
  std::vector<std::string> parts;
  return boost::split(parts, text, [&](char letter) { return letter == separator; });
}

// With a mark for each hole.
std::string marked(const Template& text) {
  std::string shown;
  for (const Template::Piece& piece : text.pieces()) shown += piece.literal + (piece.name.empty() ? "" : "$");
  return shown;
}

void add_nodes(const std::string& part, const std::string& root, const json::value& shape,
               std::vector<JoinField>& fields) {
  walk(shape, root, [&](const std::string& pointer, const json::value& node) {
    fields.push_back({part, pointer, true, !node.is_structured()});
  });
}

void add_fields(const std::string& part, const JoinStep& step, std::vector<JoinField>& fields) {
  const auto add_pairs = [&](const std::string& root, const std::string& text) {
    for (const std::string& pair : split_on(text, '&')) {
      if (pair.find('=') != std::string::npos)
        fields.push_back({part, child_pointer(root, pair.substr(0, pair.find('='))), false});
    }
  };
  const std::string target = marked(step.target);
  const std::size_t query = std::min(target.find('?'), target.size());
  for (int nth = 0; const std::string& segment : split_on(target.substr(0, query), '/')) {
    if (target.starts_with('/') && segment.find('$') != std::string::npos)
      fields.push_back({part, fmt::format("/path/{}", nth), false});
    ++nth;
  }
  add_pairs("/query", target.substr(std::min(query + 1, target.size())));
  for (const auto& [name, value] : step.headers) fields.push_back({part, child_pointer("/headers", name), false});
  if (step.sends_a_form()) return add_pairs("/form", marked(step.body));
  if (step.method == "GET") return;
  try {
    add_nodes(part, "/body", step.body.shape(), fields);
  } catch (const std::invalid_argument&) {
    add_nodes(part, "/body", json::object(), fields);
  }
}

}  // namespace

Scenario standing_by(const Profile& profile, Steps steps) {
  Scenario scenario{.players = profile.players, .steps = std::move(steps)};
  if (!profile.script.empty() && !profile.script.front().cues.empty())
    scenario.before = profile.script.front().cues.front().call.command;
  return scenario;
}

void add_aside(Script& script, Rule rule, std::string_view title, const Steps& steps, bool optional) {
  constexpr std::size_t per_match = 12;
  // Dealt round, so that the slow ones of a kind do not share a match.
  std::vector<Steps> hands((steps.size() + per_match - 1) / per_match);
  for (std::size_t nth = 0; nth < steps.size(); ++nth) hands[nth % hands.size()].push_back(steps[nth]);
  for (Steps& hand : hands) script.add_staged(rule, "", title, standing_by(script.profile, std::move(hand)), optional);
}

std::vector<int> stages_before_the_seat(const Profile& profile) {
  std::vector<int> stages;
  for (int done = 0; const Greeting& greeting : profile.greetings) {
    if (greeting.send && is_for(greeting.by, profile.cast_of(0)) && greeting.occasion != Greeting::Occasion::again)
      stages.push_back(done);
    ++done;
  }
  return stages;
}

std::vector<Edit> omissions(const json::value& shape) {
  std::vector<Edit> edits;
  walk(shape, "", [&](const std::string& pointer, const json::value& node) {
    if (pointer.empty() || (!node.is_structured() && !hole_name(node))) return;
    // Taking an item out of the middle of a list would only shift the others.
    const json::value& parent = shape.at_pointer(pointer.substr(0, pointer.rfind('/')));
    const bool can_go = parent.is_object() || &parent.get_array().back() == &node;
    if (can_go) edits.push_back({Edit::Op::remove, pointer});
    if (!can_go || node.is_structured()) edits.push_back({.at = pointer, .value = json::string(raw_symbol("null"))});
  });
  return edits;
}

std::vector<JoinField> join_fields(const Profile& profile) {
  std::vector<JoinField> fields;
  for (int nth = 0; const JoinStep& step : profile.match_steps)
    add_fields(fmt::format("match {}", ++nth), step, fields);
  for (int nth = 0; const JoinStep& step : profile.join_steps) add_fields(fmt::format("join {}", ++nth), step, fields);
  for (int nth = 0; const Greeting& greeting : profile.greetings) {
    const std::string part = fmt::format("greeting {}", ++nth);
    if (greeting.send && greeting.send->shape && greeting.occasion != Greeting::Occasion::again)
      add_nodes(part, "", *greeting.send->shape, fields);
  }
  return fields;
}

Step misjoin(const Script& script, const std::string& part, std::vector<Edit> edits) {
  // A name that was let in may first be used when a room is made, or in play.
  std::vector<Call> calls{{script.carrier().name}};
  if (const std::string first = standing_by(script.profile, {}).before; !first.empty())
    calls.insert(calls.begin(), script.profile.cue_of(first)->call);
  return {.action = Action::misjoin, .calls = std::move(calls), .edits = std::move(edits), .name = part};
}

}  // namespace foulplay

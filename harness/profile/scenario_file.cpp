#include "harness/profile/scenario_file.hpp"

#include <fmt/format.h>

#include <boost/json/serialize.hpp>

#include "harness/model/examples.hpp"
#include "harness/model/files.hpp"
#include "harness/model/toml_text.hpp"
#include "harness/profile/document.hpp"
#include "harness/profile/sections.hpp"

namespace foulplay {
namespace {

constexpr int format_version = 1;
constexpr int max_steps = 10'000;

json::object fields_of(const Step& step) {
  const Step usual;
  json::object fields{{"do", action_names.at(index_of(step.action))}};
  const auto unless_usual = [&](std::string_view key, auto Step::* member) {
    if (step.*member != usual.*member) fields[key] = step.*member;
  };
  if (step.seat == spectator_seat) {
    fields["seat"] = "spectator";
  } else if (step.seat != 0) {
    fields["seat"] = step.seat + 1;
  }
  json::array calls;
  for (const Call& call : step.calls) {
    json::object entry{{"command", call.command}};
    if (!call.args.empty()) entry["args"] = call.args;
    if (!call.arguments.empty()) entry["arguments"] = call.arguments;
    calls.push_back(entry.size() == 1 ? json::value(call.command) : entry);
  }
  if (!calls.empty()) fields["calls"] = calls;
  json::array edits;
  for (const Edit& edit : step.edits) {
    json::object entry{{"op", edit_names.at(index_of(edit.op))}};
    if (edit.op == Edit::Op::splice) {
      entry.insert({{"offset", edit.offset}, {"erase", edit.erase}});
    } else if (edit.on_bytes()) {
      entry["offset"] = edit.offset;
    } else {
      entry["at"] = edit.at;
    }
    if (edit.op != Edit::Op::remove && edit.op != Edit::Op::cut) entry["value"] = edit.value;
    edits.push_back(entry);
  }
  if (!edits.empty()) fields["edits"] = edits;
  if (step.framing != usual.framing) fields["framing"] = framing_names.at(index_of(step.framing));
  if (step.action == Action::intrude) fields["forgery"] = forgery_names.at(index_of(step.forgery));
  unless_usual("name", &Step::name);
  unless_usual("spare", &Step::spare);
  unless_usual("pad_to", &Step::pad_to);
  unless_usual("rush", &Step::rush);
  unless_usual("out_of_turn", &Step::out_of_turn);
  unless_usual("without_ack", &Step::without_ack);
  unless_usual("unmet", &Step::unmet);
  unless_usual("as", &Step::as);
  unless_usual("pinned", &Step::pinned);
  unless_usual("again", &Step::again);
  if (step.like) fields["like"] = *step.like + 1;
  unless_usual("distance", &Step::distance);
  unless_usual("times", &Step::times);
  unless_usual("span", &Step::span);
  unless_usual("ms", &Step::ms);
  unless_usual("greetings", &Step::greetings);
  unless_usual("size", &Step::size);
  if (!step.packets.empty()) fields["packets"] = json::array(step.packets.begin(), step.packets.end());
  return fields;
}

Call read_unchecked_call(const Node& node) {
  if (node.is_text()) return {node.text()};
  const Section table = node.table({"command", "args", "arguments"});
  Call call{table.at("command").text()};
  table.read("arguments", call.arguments, &Node::text);
  for (const auto& [name, value] : table.members_at("args")) call.args[name] = value.to_json();
  return call;
}

Edit read_edit(const Node& node) {
  const Section table = node.table({"op", "at", "value", "offset", "erase"});
  Edit edit{.op = static_cast<Edit::Op>(table.at("op").choice(edit_names))};
  table.read("at", edit.at, &Node::pointer);
  if (edit.op > Edit::Op::cut) table.at("value").integer(0, 255);
  if (edit.op != Edit::Op::remove && edit.op != Edit::Op::cut) edit.value = table.at("value").to_json();
  if (const auto offset = table.find("offset")) edit.offset = offset->integer(-(1 << 26), 1 << 26);
  if (const auto erase = table.find("erase")) edit.erase = erase->integer(0, 1 << 26);
  return edit;
}

Step read_step(const Node& node, const Profile* profile) {
  const Section table =
      node.table({"do",     "seat",   "calls",       "edits", "framing",  "forgery",   "name",        "spare",
                  "pad_to", "rush",   "out_of_turn", "times", "span",     "ms",        "without_ack", "as",
                  "unmet",  "pinned", "again",       "like",  "distance", "greetings", "size",        "packets"});
  Step step{.action = static_cast<Action>(table.at("do").choice(action_names))};
  const auto integer = [&](std::string_view key, int& into, int least, int most) {
    if (const auto found = table.find(key)) into = found->integer(least, most);
  };
  if (const auto seat = table.find("seat"))
    step.seat =
        seat->is_text() && seat->choice({"spectator"}) == 0 ? spectator_seat : seat->integer(1, max_players) - 1;
  for (const Node& call : table.items_at("calls"))
    step.calls.push_back(profile != nullptr ? read_call(call, *profile) : read_unchecked_call(call));
  for (const Node& edit : table.items_at("edits")) step.edits.push_back(read_edit(edit));
  if (const auto framing = table.find("framing")) step.framing = static_cast<Framing>(framing->choice(framing_names));
  if (const auto forgery = table.find("forgery")) step.forgery = static_cast<Forgery>(forgery->choice(forgery_names));
  table.read("name", step.name, &Node::text);
  // A check is rushed only by the live fuzzer, which does not trust what it then sees.
  if (step.action != Action::check) table.read("rush", step.rush, &Node::flag);
  table.read("out_of_turn", step.out_of_turn, &Node::flag);
  table.read("without_ack", step.without_ack, &Node::flag);
  table.read("as", step.as, &Node::text);
  if (profile != nullptr && !step.as.empty() && !enum_named<Outsider>(outsider_names, step.as))
    table.at("as").reference(profile->roles, "role");
  if (step.action == Action::enter) table.at("name").choice(bar_names);
  if (step.action == Action::census) table.at("name").choice(departure_names);
  if (step.action == Action::race) table.at("name").choice(race_names);
  if (step.action == Action::haunt) table.at("name").choice(haunt_names);
  for (const Node& packet : table.items_at("packets")) step.packets.push_back(read_packet(packet));
  integer("greetings", step.greetings, 0, all_greetings);
  integer("size", step.size, 0, INT32_MAX);
  table.read("pinned", step.pinned, &Node::flag);
  table.read("again", step.again, &Node::flag);
  if (const auto like = table.find("like")) step.like = like->integer(1, max_players) - 1;
  integer("distance", step.distance, on_the_spot, 1000);
  integer("spare", step.spare, -1'000'000, 1'000'000);
  integer("pad_to", step.pad_to, 0, 1 << 26);
  integer("unmet", step.unmet, 0, 64);
  integer("times", step.times, 0, 100'000);
  integer("span", step.span, 1, max_steps);
  integer("ms", step.ms, 0, 3'600'000);
  return step;
}

json::object fields_of(const BackgroundLoad& load) {
  const auto duration = [](int ms) { return fmt::format("{}ms", ms); };
  json::object fields{{"bots", load.bots}, {"seats", load.seats}, {"rate", json_number(load.rate)}};
  if (load.in_flight > 0) fields["in_flight"] = load.in_flight;
  if (load.most_think_ms > 0)
    fields["think"] = json::array{duration(load.least_think_ms), duration(load.most_think_ms)};
  for (const auto& [key, ms] : {std::pair("churn", load.churn_ms), {"stay", load.stay_ms}, {"duration", load.ms}}) {
    if (ms > 0) fields[key] = duration(ms);
  }
  return fields;
}

BackgroundLoad read_load(const Node& node) {
  const Section table = node.table({"bots", "seats", "rate", "in_flight", "think", "churn", "stay", "duration"});
  BackgroundLoad load{.bots = table.at("bots").integer(1, 1'000'000)};
  if (const auto seats = table.find("seats")) load.seats = seats->integer(1, max_players);
  table.read("rate", load.rate, &Node::positive);
  if (!Range{0.001, 100'000}.contains(load.rate)) table.at("rate").fail("expected from 0.001 to 100,000");
  if (const auto in_flight = table.find("in_flight")) load.in_flight = in_flight->integer(1, 10'000);
  if (const auto think = table.find("think")) {
    const Range range = read_think(*think);
    load.least_think_ms = static_cast<int>(range.low);
    load.most_think_ms = static_cast<int>(range.high);
  }
  table.read("churn", load.churn_ms, &Node::duration_ms);
  table.read("stay", load.stay_ms, &Node::duration_ms);
  table.read("duration", load.ms, &Node::duration_ms);
  return load;
}

}  // namespace

std::string write_scenario(const ScenarioFile& file) {
  const Scenario& scenario = file.scenario;
  std::string text = fmt::format("version = {}\n", format_version);
  for (const auto& [key, value] : {std::pair("title", &scenario.title),
                                   {"profile", &file.profile},
                                   {"rule", &file.rule},
                                   {"phase", &scenario.phase},
                                   {"before", &scenario.before}}) {
    if (!value->empty()) text += fmt::format("{} = {}\n", key, toml_value(json::string(*value)));
  }
  if (scenario.load) text += fmt::format("load = {}\n", toml_value(fields_of(*scenario.load)));
  text += fmt::format("players = {}\nseed = {}\nsteps = [\n", scenario.players, scenario.seed);
  for (const Step& step : scenario.steps) text += fmt::format("  {},\n", toml_value(fields_of(step)));
  return text + "]\n";
}

ScenarioFile parse_scenario(std::string_view text, const std::string& file, const Profile* profile) {
  const toml::table document = parse_document(text, file, format_version);
  const Section root =
      Node(document, "")
          .table({"version", "title", "profile", "rule", "players", "seed", "steps", "phase", "before", "load"});
  ScenarioFile result;
  root.read("title", result.scenario.title, &Node::text);
  root.read("profile", result.profile, &Node::text);
  root.read("rule", result.rule, &Node::text);
  if (const auto players = root.find("players")) result.scenario.players = players->integer(1, max_players);
  root.read("phase", result.scenario.phase, &Node::text);
  root.read("before", result.scenario.before, &Node::text);
  if (const auto phase = root.find("phase"); phase && profile != nullptr) phase->reference(profile->phases, "phase");
  if (const auto before = root.find("before"); before && profile != nullptr)
    before->reference(profile->commands, "command");
  if (const auto seed = root.find("seed")) result.scenario.seed = seed->integer(0, INT32_MAX);
  root.read("load", result.scenario.load, read_load);
  const std::vector<Node> steps = root.at("steps").items();
  if (steps.size() > max_steps) root.at("steps").fail(fmt::format("more than {} steps", max_steps));
  for (const Node& step : steps) result.scenario.steps.push_back(read_step(step, profile));
  return result;
}

ScenarioFile load_scenario(const std::filesystem::path& path, const Profile* profile) {
  return parse_scenario(read_text_file(path, max_document_bytes), path.string(), profile);
}

}  // namespace foulplay

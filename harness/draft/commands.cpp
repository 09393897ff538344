#include <fmt/format.h>

#include "harness/draft/guesses.hpp"

namespace foulplay {
namespace {

using Messages = std::vector<const json::value*>;

// An integer that rises with every message.
std::optional<std::string> guess_seq(const Messages& sent) {
  std::optional<std::string> found;
  for_each_leaf(*sent.front(), [&](const std::string& pointer, const json::value& /*node*/) {
    const auto falls = [&](const json::value* first, const json::value* second) {
      const json::value* was = find_at(*first, pointer);
      const json::value* is = find_at(*second, pointer);
      return was == nullptr || is == nullptr || !was->is_int64() || !is->is_int64() ||
             is->get_int64() <= was->get_int64();
    };
    const bool named = hints_at(name_at(pointer), {"id", "seq", "ref", "req", "nonce"}) || name_at(pointer) == "n";
    if (!found && named && sent.size() > 1 && std::ranges::adjacent_find(sent, falls) == sent.end()) found = pointer;
  });
  return found;
}

// The place in the server's messages that gives back most of those numbers, each once.
std::optional<std::string> guess_answer_seq(const Messages& sent, const Messages& received, const std::string& seq) {
  std::set<std::string> numbers;
  for (const json::value* message : sent) numbers.insert(text_of(*find_at(*message, seq)));
  std::map<std::string, std::multiset<std::string>> given;
  for (const json::value* message : received) {
    for_each_leaf(*message,
                  [&](const std::string& pointer, const json::value& node) { given[pointer].insert(text_of(node)); });
  }
  const auto score = [&](const auto& entry) {
    const auto once =
        std::ranges::count_if(numbers, [&](const std::string& number) { return entry.second.count(number) == 1; });
    return 2 * once - std::ssize(entry.second);
  };
  const auto best = std::ranges::max_element(given, {}, score);
  return best != given.end() && score(*best) * 2 >= std::ssize(numbers) ? std::optional(best->first) : std::nullopt;
}

std::string draft_reply(const Messages& answers, const std::optional<std::string>& seq) {
  std::string accepted;
  std::string reason;
  for (const json::value* answer : answers) {
    for_each_leaf(*answer, [&](const std::string& pointer, const json::value& node) {
      const std::string name = name_at(pointer);
      const bool says_yes =
          (node == true && hints_at(name, {"ok", "success", "accept", "done"})) || node == "ok" || node == "success";
      if (accepted.empty() && says_yes)
        accepted = fmt::format("accepted = {{ {} = {} }} # guess\n", toml_key(pointer), toml_value(node));
      if (reason.empty() && node.is_string() && hints_at(name, {"err", "reason", "code"}))
        reason = "reason = " + toml_value(json::string(pointer)) + " # guess\n";
    });
  }
  return "\n[reply]\n" + (seq ? "seq = " + toml_value(json::string(*seq)) + " # guess\n" : "") + accepted + reason;
}

class SlotGuesser {
 public:
  SlotGuesser(const Messages& samples, const StateGuess& state) : samples_(samples), state_(state) {}

  // Makes this node of the first sample a slot, if it can be one. Returns the hole.
  std::optional<std::string> slot_at(const std::string& pointer, const json::value& node) {
    const bool list = node.is_array() && !node.get_array().empty() &&
                      std::ranges::all_of(node.get_array(), &json::value::is_primitive);
    if ((!list && !node.is_primitive()) || node.is_null() || pointer.empty()) return std::nullopt;
    json::array values;
    for (const json::value* sample : samples_) {
      const json::value* value = find_at(*sample, pointer);
      if (value == nullptr || value->is_null() || value->is_array() != list) continue;
      list ? static_cast<void>(values.insert(values.end(), value->get_array().begin(), value->get_array().end()))
           : values.push_back(*value);
    }
    std::string name = name_at(pointer);
    std::string type = entity_type(name, values);
    if (type.empty() && list) return std::nullopt;
    // A range that was guessed too narrow would have the review report legal values.
    type += type.empty() ? value_type(values) + ", lenient = true" : list ? ", list = [0, 10_000]" : "";
    if (std::isdigit(static_cast<unsigned char>(pointer.back())) != 0)
      name += pointer.substr(pointer.find_last_not_of("0123456789") + 1);
    while (!names_.insert(name).second) name += '_';
    toml += fmt::format("slots.{} = {{ {} }} # guess\n", name, type);
    return "${" + name + '}';
  }

  std::string toml;

 private:
  std::string entity_type(const std::string& name, const json::array& values) const {
    for (const bool by_name : {true, false}) {
      for (const StateGuess::Group& group : state_.groups) {
        // A small number may be an id by chance, so there the name must agree.
        const bool named = by_name ? hints_at(name, {group.name})
                                   : values.front().is_string() || hints_at(name, {"target", "id", "victim", "source"});
        const auto owner = [&](const json::value& id) {
          return group.owners.contains(text_of(id)) ? group.owners.at(text_of(id)) : "";
        };
        if (!named || std::ranges::count(values, "", owner) > 0) continue;
        const auto own = std::ranges::count(values, state_.me, owner);
        return fmt::format("{} = \"{}\"",
                           own == std::ssize(values) ? "own"
                           : own == 0                ? "rival"
                                                     : "entity",
                           group.name);
      }
    }
    const auto is_rival = [&](const json::value& value) {
      return value.is_string() && text_of(value) != state_.me &&
             std::ranges::any_of(state_.groups, [&](const StateGuess::Group& group) {
               return std::ranges::any_of(group.owners,
                                          [&](const auto& entry) { return entry.second == text_of(value); });
             });
    };
    return std::ranges::all_of(values, is_rival) ? "seat = \"rival\"" : "";
  }

  static std::string value_type(const json::array& values) {
    constexpr std::size_t most_choices = 12;
    if (std::ranges::all_of(values, &json::value::is_bool)) return "boolean = true";
    if (std::ranges::all_of(values, &json::value::is_number)) {
      const auto [low, high] =
          std::ranges::minmax_element(values, {}, [](const json::value& value) { return value.to_number<double>(); });
      return fmt::format("{} = [{}, {}], example = {}",
                         std::ranges::all_of(values, &json::value::is_int64) ? "integer" : "number", text_of(*low),
                         text_of(*high), text_of(values.front()));
    }
    std::vector<std::string> choices;
    for (const json::value& value : values) {
      if (!value.is_primitive() || Variables::looks_secret("", text_of(value)) ||
          text_of(value).find(' ') != std::string::npos)
        return "text = [1, 40]";
      if (choices.size() < most_choices && std::ranges::count(choices, toml_value(value)) == 0)
        choices.push_back(toml_value(value));
    }
    return fmt::format("one_of = [{}]", fmt::join(choices, ", "));
  }

  const Messages& samples_;
  const StateGuess& state_;
  std::set<std::string> names_{"seq", "me"};
};

}  // namespace

std::string draft_commands(const Recording& recording, const StateGuess& state, Variables& variables) {
  constexpr std::size_t most_commands = 100;
  Messages sent;
  Messages received;
  Messages acks;
  for (const RecordedMessage& message : recording.messages) {
    if (!message.greeting) (message.sent ? sent : received).push_back(&message.body);
    if (!message.sent && message.head.starts_with("43")) acks.push_back(&message.body);
  }
  if (sent.empty()) return "\n# The recording has no commands. Add a [commands.NAME] for each.\n";
  const auto tag = guess_tag(sent);
  const auto seq = guess_seq(sent);
  const auto answer_seq = seq && acks.empty() ? guess_answer_seq(sent, received, *seq) : std::nullopt;
  if (answer_seq)
    std::ranges::copy_if(received, std::back_inserter(acks),
                         [&](const json::value* message) { return find_at(*message, *answer_seq) != nullptr; });

  std::map<std::string, Messages> by_name;
  for (const json::value* message : sent) {
    const json::value* name = tag ? find_at(*message, *tag) : nullptr;
    if (by_name.size() < most_commands) by_name[name == nullptr ? "command" : text_of(*name)].push_back(message);
  }
  std::string toml;
  std::string sync;
  for (const auto& [name, samples] : by_name) {
    SlotGuesser slots(samples, state);
    const std::string send = json_template(
        *samples.front(), [&](const std::string& pointer, const json::value& node) -> std::optional<std::string> {
          if (pointer == seq) return "${seq}";
          if (pointer == tag) return std::nullopt;
          const bool is_variable =
              node.is_string() && (variables.knows(text_of(node)) || Variables::looks_secret(name_at(pointer), "?"));
          const bool is_id = std::ranges::any_of(
              state.groups, [&](const StateGuess::Group& group) { return group.owners.contains(text_of(node)); });
          return is_variable && !is_id ? variables.hole_for(name_at(pointer), text_of(node))
                                       : slots.slot_at(pointer, node);
        });
    toml += fmt::format("\n[commands.{}]\nsend = {}\n{}weight = {}\n", toml_key(name), toml_value(json::string(send)),
                        slots.toml, samples.size());
    if (!acks.empty() && slots.toml.empty() && hints_at(name, {"ping", "look", "state", "sync"}))
      sync = "\n[sync]\ncall = " + toml_value(json::string(name)) + " # guess: it changes nothing\n";
  }
  return (acks.empty() ? "" : draft_reply(acks, answer_seq)) + sync + toml;
}

}  // namespace foulplay

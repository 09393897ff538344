// Single messages, mutated as JSON, into the whole core. An input is the message as it goes on the wire.
#include <boost/json/parse.hpp>
#include <boost/json/serialize.hpp>
#include <charconv>

#include "fuzz/arena/json_mutator.hpp"
#include "fuzz/arena/libfuzzer.hpp"
#include "fuzz/arena/warm_match.hpp"
#include "fuzz/campaign/inputs.hpp"
#include "harness/generate/script.hpp"
#include "harness/model/files.hpp"

using namespace foulplay;

namespace {

// A malformed message ends at the decoder, and costs a reconnect and a whole state.
constexpr int sound_to_a_wild = 6;

struct Legal {
  const Command* command = nullptr;
  json::value message;
};
std::vector<Legal> legal_messages;
JsonMutator mutator;

WarmMatch& warm_match() {
  static auto* const made = new WarmMatch({.steps = 600, .time = from_ms(25'000), .inputs_to_a_round = 16});
  return *made;
}

// An input's sequence numbers count from 1, and a warm match has used those.
std::string renumbered(std::string_view message, std::int64_t first) {
  constexpr std::string_view key = R"("seq":)";
  std::string text;
  for (std::size_t at = 0; (at = message.find(key)) != std::string_view::npos;) {
    text += message.substr(0, at + key.size());
    message.remove_prefix(at + key.size());
    std::uint8_t seq = 0;
    const auto [end, error] = std::from_chars(message.begin(), message.end(), seq);
    if (error != std::errc() || message.front() == '0') continue;
    text += std::to_string(first - 1 + seq);
    message.remove_prefix(end - message.begin());
  }
  return text += message;
}

bool has_shape_of(const json::value& value, const json::value& model) {
  if (value.kind() != model.kind()) return false;
  if (const auto* items = value.if_array()) {
    if (items->size() == model.get_array().size()) return std::ranges::equal(*items, model.get_array(), has_shape_of);
    return !model.get_array().empty() && !items->empty() &&
           std::ranges::all_of(*items, [&](const json::value& item) { return has_shape_of(item, model.at(0)); });
  }
  if (!value.is_object()) return true;
  return value.get_object().size() == model.get_object().size() &&
         std::ranges::all_of(model.get_object(), [&](const auto& member) {
           const json::value* given = value.get_object().if_contains(member.key());
           return given != nullptr && has_shape_of(*given, member.value());
         });
}

// Varies one slot. A message that is no longer like any command makes way for a legal one.
void vary_a_slot(json::value& message, Dice& dice) {
  static const std::string first = Arena::instance().profile().first_command_pointer();
  const json::value* call = find_at(message, first);
  auto legal = std::ranges::find_if(legal_messages, [&](const Legal& each) {
    return call != nullptr && each.command->tag.matches(*call) && has_shape_of(message, each.message);
  });
  if (legal == legal_messages.end()) {
    legal = legal_messages.begin() + dice.below(legal_messages.size());
    message = legal->message;
  }
  if (legal->command->slots.empty()) return;
  json::error_code absent;
  if (json::value* node = message.find_pointer(first + dice.pick(legal->command->slots).pointer, absent))
    mutator.vary(*node, dice);
}

std::size_t mutate(std::uint8_t* data, std::size_t size, std::size_t max_size, Dice dice) {
  json::error_code not_json;
  json::value message = json::parse(text_in(data, size), not_json);
  if (!dice.one_in(sound_to_a_wild)) {
    vary_a_slot(message, dice);
  } else if (not_json || dice.one_in(4)) {
    return LLVMFuzzerMutate(data, size, max_size);
  } else {
    mutator.mutate(message, dice);
  }
  return put_back(json::serialize(message), data, size, max_size);
}

}  // namespace

extern "C" int LLVMFuzzerInitialize(int* /*argc*/, char*** /*argv*/) {
  const Arena& arena = Arena::instance();
  for (int index = 0; const Command& command : arena.profile().commands) {
    const std::string legal = arena.first_message({.steps = {send({command.name})}});
    if (legal.empty()) continue;
    mutator.learn(legal_messages.emplace_back(&command, json::parse(legal)).message);
    if (const auto folder = Arena::seed_folder()) write_file(*folder / std::to_string(index++), legal);
  }
  return 0;
}

extern "C" std::size_t LLVMFuzzerCustomMutator(std::uint8_t* data, std::size_t size, std::size_t max_size,
                                               unsigned seed) {
  const Unsanitized unsanitized;
  size = mutate(data, size, max_size, Dice(seed));
  warm_match().expect(text_in(data, size));
  return size;
}

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  Arena& arena = Arena::instance();
  const Unsanitized unsanitized;
  const std::string_view message = text_in(data, size);
  if (!warm_match().expects(message)) {
    arena.play(scenario_of_message(message));
    arena.count_an_input();
    return 0;
  }
  Scenario here = scenario_of_message(renumbered(message, warm_match().next_seq()));
  here.steps.push_back(act(Action::settle));
  return warm_match().play(here, [&] { return scenario_of_message(message); }) ? 0 : -1;
}

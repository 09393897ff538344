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

std::size_t mutate(std::uint8_t* data, std::size_t size, std::size_t max_size, Dice dice) {
  json::error_code not_json;
  json::value message = json::parse(text_in(data, size), not_json);
  if (not_json || dice.one_in(8)) return LLVMFuzzerMutate(data, size, max_size);
  mutator.mutate(message, dice);
  return put_back(json::serialize(message), data, size, max_size);
}

}  // namespace

extern "C" int LLVMFuzzerInitialize(int* /*argc*/, char*** /*argv*/) {
  const Arena& arena = Arena::instance();
  for (int index = 0; const Command& command : arena.profile().commands) {
    const std::string legal = arena.first_message({.steps = {send({command.name})}});
    if (legal.empty()) continue;
    mutator.learn(json::parse(legal));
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

// Single messages, mutated as JSON, into the whole core. An input is the message as it goes on the wire.
#include <boost/json/parse.hpp>
#include <boost/json/serialize.hpp>

#include "fuzz/arena/arena.hpp"
#include "fuzz/arena/json_mutator.hpp"
#include "fuzz/arena/libfuzzer.hpp"
#include "fuzz/campaign/inputs.hpp"
#include "harness/generate/script.hpp"
#include "harness/model/files.hpp"

using namespace foulplay;

namespace {

JsonMutator mutator;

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
  Dice dice(seed);
  json::error_code not_json;
  json::value message = json::parse(text_in(data, size), not_json);
  if (not_json || dice.one_in(8)) return LLVMFuzzerMutate(data, size, max_size);
  mutator.mutate(message, dice);
  return put_back(json::serialize(message), data, size, max_size);
}

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  Arena::instance().play(scenario_of_message(text_in(data, size)));
  return 0;
}

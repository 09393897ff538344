// Each stage of a connection, crossed with each way in which a client may fail in it.
#include "harness/trial/bytes.hpp"
#include "harness/trial/catalogue.hpp"

namespace foulplay {
namespace {

using namespace bytes;

// Longer than the second after which frameworks give up on an upgrade that nobody has taken.
constexpr Time long_silence = from_ms(1200);

void strip_credentials(std::string& request) {
  const std::size_t end = request.find(" HTTP/");
  if (const std::size_t query = request.find('?'); query < end) request.erase(query, end - query);
  for (const char* name : {"Authorization", "Cookie", "Sec-WebSocket-Protocol"}) header(name, std::nullopt)(request);
}

std::vector<Trial> crossed_with_faults(const std::vector<Trial>& stages) {
  using enum Trial::Parting;
  const std::vector<Trial> faults{
      {.name = "a reset", .parting = reset},
      {.name = "a half-close", .parting = half_close},
      {.name = "silence and a reset", .parting = reset, .silence = long_silence},
      {.name = "a message", .frames = message("{}"), .parting = reset, .silence = from_ms(30)},
      {.name = "a bad frame", .frames = message("{}", Framing::unmasked), .parting = drop},
      {.name = "a close frame", .frames = control(Opcode::close, "\x03\xE8"), .parting = drop},
      {.name = "200 kB", .frames = message(std::string(200'000, ' ')), .parting = drop},
      {.name = "a flood", .frames = repeated(control(Opcode::ping, "") + message("{}"), 200), .parting = reset}};
  std::vector<Trial> trials;
  for (const Trial& stage : stages) {
    for (const Trial& fault : faults) {
      // Silence is slow, so it is tried only where the stage asks for it.
      if (fault.silence > stage.silence && fault.silence == long_silence) continue;
      Trial& trial = trials.emplace_back(stage);
      trial.name += ", and then " + fault.name;
      trial.frames += fault.frames;
      std::tie(trial.parting, trial.silence) = std::tie(fault.parting, fault.silence);
      trial.family = stage.family.empty() ? fault.name : stage.family;
    }
  }
  return trials;
}

}  // namespace

std::vector<Trial> trials_before_the_upgrade() {
  const auto nothing = [](std::string& request) { request.clear(); };
  const auto half = [](std::string& request) { request.resize(request.size() / 2); };
  std::vector<Trial> stages{
      {.name = "a TCP connection", .corrupt_handshake = nothing, .silence = long_silence, .ahead = true},
      {.name = "half a handshake", .corrupt_handshake = half, .silence = long_silence, .ahead = true},
      {.name = "a handshake that is not yet answered", .ahead = true}};
  for (const auto& [what, corrupt] : {std::pair("to an unknown path", path("/foulplay-nowhere")),
                                      {"with no credentials", strip_credentials},
                                      {"of an unknown version", header("Sec-WebSocket-Version", "99")}}) {
    const std::string name = std::string("a handshake ") + what;
    stages.push_back({.name = name + " that the server is done with", .corrupt_handshake = corrupt, .family = name});
    stages.push_back(
        {.name = name + " that is not yet answered", .corrupt_handshake = corrupt, .ahead = true, .family = name});
  }
  return crossed_with_faults(stages);
}

std::vector<Trial> trials_after_the_upgrade() {
  return crossed_with_faults(
      {{.name = "an open connection", .silence = long_silence},
       {.name = "half a message", .frames = frame(text_fragment, "{")},
       {.name = "a close frame", .frames = control(Opcode::close, ""), .silence = long_silence}});
}

}  // namespace foulplay

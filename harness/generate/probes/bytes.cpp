#include "harness/generate/script.hpp"
#include "harness/model/examples.hpp"

// Corruptions of the encoded message, for wires that have counts, lengths and opcodes of their own.
namespace foulplay {

namespace {

void probe_separators(Script& script, const Command& command) {
  std::vector<std::string> separators = script.profile.dialect.separators;
  if (!script.profile.dialect.between.empty()) separators.push_back(script.profile.dialect.between);
  for (const Slot& slot : command.slots) {
    if (slot.type != Slot::Type::text) continue;
    Steps fouls;
    for (const std::string& separator : separators) {
      const json::string text("x" + separator + std::string(splinter));
      fouls.push_back(send(with(command, slot, holding(script.profile, command, slot, text))));
    }
    script.add_cases("input.relay", command, "a separator in `" + slot.name + "`", fouls, true);
  }
}

void probe_bytes(Script& script) {
  constexpr std::size_t longest_tried = 64;
  const Profile& profile = script.profile;
  if (profile.dialect.sends_json()) return;
  // Without a promise they are still played, for deaths.
  const Rule rule = profile.dialect.lossy() && !profile.promises.malformed.empty() ? "close.malformed" : "input.type";
  for (const Command& command : profile.commands) {
    const Step legal = send({command.name});
    if (profile.dialect.encoding == Dialect::Encoding::delimited) probe_separators(script, command);
    Steps cuts;
    Steps changes;
    const int size = static_cast<int>(
        std::min(command.bytes - std::min(command.bytes, profile.dialect.prefix.size()), longest_tried));
    // An adapter's text tends to be long, and one cut within a word is like another.
    const int stride = profile.dialect.hooks.encode && !profile.dialect.binary() ? 4 : 1;
    for (int offset = 0; offset < size; offset += stride) {
      cuts.push_back(edited(legal, {.op = Edit::Op::cut, .offset = offset}));
      if (!profile.dialect.binary()) continue;
      changes.push_back(edited(legal, {.op = Edit::Op::add_to_byte, .value = 1, .offset = offset}));
      changes.push_back(edited(legal, {.op = Edit::Op::set_byte, .value = 0xFF, .offset = offset}));
    }
    if (profile.dialect.lossy())
      changes.push_back(edited(legal, {.op = Edit::Op::splice, .value = "%01", .offset = -1}));
    script.add_cases(rule, command, "cut short", cuts, true);
    script.add_cases(rule, command, "a byte changed", changes, true);
  }
}

const RegisteredProbes bytes_probes({.derive = probe_bytes, .rank = 250, .deadly = true});

}  // namespace
}  // namespace foulplay

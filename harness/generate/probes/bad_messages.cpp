#include "harness/generate/script.hpp"

namespace foulplay {
namespace {

Step framed(Step step, Framing framing, std::size_t pad_to = 0) {
  step.framing = framing;
  step.pad_to = static_cast<int>(pad_to);
  return step;
}

Step spliced(const Step& step, int offset, int erase, std::string_view bytes) {
  return edited(
      step, {.op = Edit::Op::splice, .value = json::string(percent_encoded(bytes)), .offset = offset, .erase = erase});
}

Step replaced(const Step& step, std::string_view text) {
  return edited(step, {.value = json::string(raw_symbol(text))});
}

Steps bad_text(const Step& legal) {
  Steps steps;
  // A stray continuation, an overlong form, a surrogate, a cut sequence, and a code point past the last.
  for (const std::string_view bytes : {"\x80", "\xC0\xAF", "\xED\xA0\x80", "\xE2\x82", "\xF4\x90\x80\x80"}) {
    const Step inside_a_string =
        edited(legal, {.at = "/note", .value = json::string(raw_symbol('"' + std::string(bytes) + '"'))});
    steps.push_back(inside_a_string);
    steps.push_back(framed(inside_a_string, Framing::fragmented));
  }
  return steps;
}

Steps bad_json(const Step& legal) {
  Steps steps{spliced(legal, -2, 1, ""),   spliced(legal, -1, 0, "}"), spliced(legal, -1, 0, " x"),
              spliced(legal, -1, 0, "{}"), spliced(legal, -2, 0, ","), spliced(legal, -1, 0, std::string_view("\0", 1)),
              spliced(legal, 1, 0, "/**/")};
  for (const std::string_view text : {"", " ", "{", "hello", "{'a':1}", R"({"a":NaN})", R"({"a":01})", "null", "true",
                                      "false", "0", "-1.5", R"("text")", R"("")", "[]", "[null]", "[{}]", "{}"}) {
    steps.push_back(replaced(legal, text));
  }
  steps.push_back(spliced(spliced(legal, 0, 0, "["), -1, 0, "]"));
  return steps;
}

Steps schema_faults(const Script& script, const Command& command) {
  const Promises& promises = script.profile.promises;
  const Step legal = send({command.name});
  Steps steps;
  walk(script.message_shape(command), "", [&](const std::string& pointer, const json::value& node) {
    if (node.is_object() && promises.strict_schema)
      steps.push_back(edited(legal, {.at = pointer + "/foulplay", .value = 1}));
    if (pointer.empty() || (!promises.strict_schema && !promises.required.contains(pointer))) return;
    steps.push_back(edited(legal, {.op = Edit::Op::remove, .at = pointer}));
    for (const std::string_view text : {"null", "1.5", "[[]]", R"("1")", "0", "1e300"})
      steps.push_back(edited(legal, {.at = pointer, .value = json::string(raw_symbol(text))}));
    if (promises.strict_schema)
      steps.push_back(edited(legal, {.op = Edit::Op::repeat_after, .at = pointer, .value = 1}));
  });
  return steps;
}

void probe_size(Script& script, const Command& command) {
  const std::size_t limit = script.profile.promises.size_bytes;
  const Step legal = send({command.name});
  for (const Framing framing : {Framing::text, Framing::fragmented, Framing::fragmented_around_ping}) {
    script.add("close.size", "", "exactly the limit", {framed(legal, framing, limit), check()},
               script.profile.dialect.lossy());
    script.add("close.size", "", "one byte over the limit", {framed(legal, framing, limit + 1), check()});
  }
  // The limit is in bytes, and a server that counts characters lets this one through.
  const Step wide = edited(legal, {.at = "/note", .value = json::string(raw_symbol("\"\xE2\x82\xAC\xE2\x82\xAC\""))});
  script.add("close.size", "", "one byte over the limit, in fewer characters",
             {framed(wide, Framing::text, limit + 1), check()}, true);
  script.add("close.size", "", "far over the limit",
             {framed(legal, Framing::text, std::min<std::size_t>(limit * 40, 32 << 20)), check()}, true);
  if (!script.profile.promises.closes_on_declared_size) return;
  for (const Framing framing : {Framing::declared_only, Framing::declared_huge}) {
    script.add("close.size", "", "a length over the limit, only declared",
               {framed(legal, framing, limit + 1), check()});
  }
}

void probe_atomicity(Script& script, const Command& command) {
  const Step legal = send({command.name});
  Steps steps{spliced(legal, -1, 0, "x"), spliced(legal, -2, 1, ""), spliced(legal, -1, 0, "\xFF")};
  if (script.profile.envelope && script.profile.promises.strict_schema) {
    for (const std::string_view bad : {"null", "{}"}) {
      steps.push_back(
          edited(legal, {.at = script.profile.batch_pointer + "/1", .value = json::string(raw_symbol(bad))}));
    }
  }
  if (script.profile.envelope && script.profile.dialect.lossy()) {
    Step two = legal;
    two.calls.push_back(two.calls.front());
    steps.push_back(edited(two, {.op = Edit::Op::cut, .offset = -1}));
  }
  for (const auto& [pointer, type] : script.profile.promises.required)
    steps.push_back(edited(legal, {.op = Edit::Op::remove, .at = pointer}));
  script.add_cases("message.atomic", command, "a legal command in a malformed message", steps);
}

void probe_bad_messages(Script& script) {
  const Command& command = script.carrier();
  const Step legal = send({command.name});
  for (std::size_t framing = index_of(Framing::reserved_bit_1); framing < framing_names.size(); ++framing) {
    script.add("close.framing", "", framing_names.at(framing), {framed(legal, static_cast<Framing>(framing)), check()});
  }
  script.add_cases("close.binary", command, "a binary message",
                   {framed(legal, Framing::binary), framed(replaced(legal, "\xFF"), Framing::binary),
                    framed(replaced(legal, ""), Framing::binary)});
  script.add_cases("close.malformed", command, "bad UTF-8", bad_text(legal));
  if (script.profile.dialect.binary())
    script.add_cases("close.malformed", command, "an unfinished number", {replaced(legal, "\xFF\xFF")}, true);
  script.add_cases("close.malformed", command, "bad JSON", bad_json(legal), script.profile.promises.malformed.empty());
  script.add_cases("close.malformed", command, "a schema fault", schema_faults(script, command), true);
  probe_size(script, command);
  probe_atomicity(script, command);
}

const RegisteredProbes bad_messages_probes({.derive = probe_bad_messages, .rank = 230, .deadly = true});

}  // namespace
}  // namespace foulplay

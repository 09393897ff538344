#pragma once

#include "harness/codec/symbols.hpp"
#include "harness/model/order.hpp"

namespace foulplay {

// The messages of one copy of a send step, numbered from `first_seq`, with their payloads and what those are meant to
// say. None if a symbol in it does not resolve. Throws Untranslatable if the wire cannot carry it.
std::vector<Message> compose(const Step& step, const Situation& situation, std::int64_t first_seq);

// A message that is no command, with the step's edits: a greeting, or a packet that is JSON. Throws Untranslatable.
std::optional<Message> compose_edited(const Utterance& utterance, const Step& step, const Situation& situation);
// The text of a JSON document with these edits, whose pointers begin at `root`.
std::optional<std::string> edited_text(json::value document, std::span<const Edit> edits, std::string_view root,
                                       const Situation& situation);
// A step's `packets`. Throws Untranslatable.
std::vector<Message> compose_packets(const Step& step, const Situation& situation);

}  // namespace foulplay

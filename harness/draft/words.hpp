#pragma once

#include <functional>

#include "harness/model/json.hpp"

// What the names and values in a recording suggest by their spelling.
namespace foulplay {

// In lower case, from camelCase, snake_case or a pointer.
std::vector<std::string> words_of(std::string_view name);
// Whether one of the name's words is one of these, or begins with one of four letters or more.
bool hints_at(std::string_view name, std::initializer_list<std::string_view> hints);
// The last member that a pointer names, passing over array indices. It can name a slot or a variable.
std::string name_at(std::string_view pointer);
// With * for each index but an event's own argument.
std::string any_item(std::string_view pointer);
std::string singular(std::string name);

bool looks_random(std::string_view text);
bool names_a_credential(std::string_view name);
bool names_a_room(std::string_view name);
bool names_a_phase(std::string_view name);
bool sounds_like_a_no(std::string_view name);
// Such as /type, where a message says what it is.
bool is_a_usual_tag(const std::string& pointer);
// Such as a command's name or a kind of item, as against an id or a sentence.
bool is_word(const json::value& value);
// What an id or a token is known by wherever it turns up. Nothing for any other value.
std::optional<std::string> identifier_key(std::string_view pointer, const json::value& value);

// Calls `visit(pointer, node)` for each value that holds no other.
template <class Visit>
void for_each_leaf(const json::value& root, const Visit& visit) {
  walk(root, "", [&](const std::string& pointer, const json::value& node) {
    if (node.is_primitive()) visit(pointer, node);
  });
}

// JSON text in which `hole` may put something else in any node's place.
using HoleFor = std::function<std::optional<std::string>(const std::string& pointer, const json::value& node)>;
std::string json_template(const json::value& node, const HoleFor& hole, const std::string& pointer = "");

// With "redacted" for each run of letters that looks random.
std::string without_random_words(std::string_view text);

}  // namespace foulplay

#pragma once

#include "harness/exhibit/tape.hpp"

// What differs between two takes of one scenario is made afresh in each, so a script cannot spell it out.
namespace foulplay {

// Something that the server sent, as a script's client reads it.
struct Reception {
  std::size_t index = 0;  // In the tape.
  int link = 0;
  json::value document;
  json::object kind;                    // Pointers and values, by which it is told from others.
  std::optional<json::value> in_other;  // Its like in the other take.
};

std::vector<Reception> paired_receptions(const Take& take, const Take& other);

// A value that a script has to get for itself.
struct Unknown {
  std::string value;
  std::string name;
  std::string source;                 // A JavaScript expression; or else
  const Reception* answer = nullptr;  // the message that has it,
  std::string pointer;                // and where. A last step of #N is the name of the Nth member.
  bool is_number = false;
  bool is_used = false;
  std::string in_a_url;
};

std::vector<Unknown> find_unknowns(const Profile& profile, const Take& take, const Take& other,
                                   std::span<const Reception> answers);

// A JavaScript string for the text, with each unknown that has been seen before that place in the tape filled in.
std::string as_javascript(std::string_view text, std::size_t index, std::vector<Unknown>& unknowns);

}  // namespace foulplay

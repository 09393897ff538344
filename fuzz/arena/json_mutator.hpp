#pragma once

#include "harness/generate/random_play.hpp"

namespace foulplay {

// Changes one node of a JSON message, with keys and values from a dictionary of legal messages.
class JsonMutator {
 public:
  void learn(const json::value& legal_message);
  void mutate(json::value& message, Dice& dice) const;
  // Changes a leaf or the length of a list, and no type, so that the result gets past a decoder.
  void vary(json::value& node, Dice& dice) const;

 private:
  json::value replacement(const json::value& old, Dice& dice) const;

  std::vector<std::string> keys_;
  std::vector<json::value> values_;
};

}  // namespace foulplay

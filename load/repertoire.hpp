#pragma once

#include "harness/state/updates.hpp"
#include "load/kinds.hpp"

namespace foulplay {

// The ids that one bot may put in its commands, as JSON, in a pool for each kind of slot.
struct Holdings {
  std::vector<std::vector<std::string>> pools;
};

// A profile's commands, compiled so that writing a legal one needs no tree and no allocation.
class Repertoire {
 public:
  explicit Repertoire(const Profile& profile);

  // Where the wire is not JSON, the payload has yet to be encoded.
  // Returns false if the bot lacks something that the command names. `rival` is a rival's name.
  bool write(int command, std::int64_t seq, const json::object& variables, const json::value* rival,
             const Holdings& holdings, Dice& dice, std::string& payload) const;

  // For a skim to fill.
  Shortlists shortlists(Holdings& holdings) const { return {pools_, holdings.pools}; }

 private:
  struct Piece {
    enum class Hole : std::uint8_t { nothing, seq, variable, slot };
    std::string literal;
    Hole hole = Hole::nothing;
    bool quoted = false;
    std::string name;
    const Slot* slot = nullptr;
    int pool = none;
    bool priced = false;
    std::vector<std::string> choices;
  };
  struct Context;

  Piece compile(const Command& command, const Template::Piece& written);
  static bool write_item(const Piece& piece, const Context& context, std::string& text);
  static bool write_slot(const Piece& piece, const Context& context, std::string& text);

  const Profile& profile_;
  std::vector<std::vector<Piece>> commands_;
  std::vector<const Slot*> pools_;
};

}  // namespace foulplay

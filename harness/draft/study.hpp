#pragma once

#include <map>
#include <set>

#include "harness/draft/recording.hpp"
#include "harness/draft/table.hpp"
#include "harness/draft/words.hpp"

// What a recording suggests about its server. Each step adds to it, in the order in which they are declared below.
namespace foulplay {

// A place where a value turned up: in a request, an answer, a cookie or a message.
struct Sighting {
  const RecordedRequest* request = nullptr;
  const RecordedMessage* message = nullptr;
  std::string pointer;  // Or "cookie:NAME".
};

// Where an id or a token went.
struct Trail {
  std::optional<Sighting> origin;  // Nothing if a client had it first.
  std::map<int, Sighting> shown;   // By connection, the first time.
  std::set<int> sent_by;
};

// The value of each part of the state, or null.
using RecordedView = std::vector<const json::value*>;

// A command, and what came of it.
struct RecordedMove {
  const RecordedMessage* sent = nullptr;
  int player = 0;
  std::vector<const RecordedMessage*> effects;  // To any player.
  const RecordedMessage* reply = nullptr;       // By its number.
  bool refused = false;
  RecordedView before;  // The sender's.
  RecordedView after;
  std::vector<double> rivals_gains;  // By part.
  std::string phase;                 // As the server spells it, before and after.
  std::string next_phase;
  bool in_room = false;

  const std::string& kind() const { return sent->kind; }
};

struct StatePart {
  enum class Type : std::uint8_t { balance, value, group };
  struct Source {
    const RecordedMessage* sample = nullptr;
    std::string pointer;
  };

  Type type = Type::value;
  std::string name;
  std::map<std::string, Source> sources;  // By kind.
  std::map<std::string, const RecordedMessage*> cleared_by;
  bool is_private = false;
  // For a group.
  std::string id;  // "key", or a pointer.
  std::string owner;
  std::map<std::string, int> owners;  // The player of each id.
  std::vector<std::string> private_fields;
};

struct DraftedSlot {
  std::string name;
  std::string pointer;
  json::object declaration;

  bool has(std::string_view key) const { return declaration.contains(key); }
  // Its recorded values mean the same in another match, and are nobody's secret.
  bool is_plain() const;
};

struct DraftedCommand {
  std::string name;
  std::vector<const RecordedMove*> uses;  // Those that were obeyed.
  const RecordedMove* model = nullptr;    // The one that is likeliest to work in a fresh match.
  std::string send;
  std::vector<DraftedSlot> slots;
  DraftTable rest;  // The keys after its slots.
  bool has_setup = false;
  bool moves_its_sender = false;

  const DraftedSlot* slot_with(std::string_view key) const;
  // The values of its plain slots in that use, where they are not the model's.
  json::object args_of(const RecordedMove& use) const;
  // That use, as a step of a script or a setup.
  json::value call(const RecordedMove& use) const;
};

struct Study {
  const Recording& recording;
  std::map<std::string, Trail> trails;  // By identifier_key.

  std::vector<std::vector<const RecordedMessage*>> greetings;  // By connection.
  std::vector<std::vector<const RecordedRequest*>> logins;     // The requests that led to each connection.
  std::vector<int> player_of;                                  // Of each connection; -1 if it is in another room.
  std::vector<int> first_connections;                          // Of each player. The first is the host.
  std::map<std::string, int> names;                            // The player of each value of `me`.
  std::vector<std::string> last_names;                         // Of each player.
  std::optional<Sighting> me;                                  // The first player's.

  std::vector<RecordedMove> moves;
  std::map<const RecordedMessage*, const RecordedMove*> causes;
  std::optional<std::string> seq;
  bool numbered = false;

  std::map<std::string, std::string> variables;  // By identifier_key.
  bool joins_by_role = false;
  bool joins_a_room = false;  // The join steps alone lead into one.
  bool has_credential = false;
  bool captures_me_late = false;
  std::string last_greeting;

  std::vector<StatePart> parts;
  std::vector<RecordedView> first_views;  // Of each player.
  std::string phase_pointer;              // In the view.
  bool phases_are_numbers = false;
  std::set<std::string> room_kinds;                                                 // The messages that show the phase.
  std::map<std::string, std::pair<const RecordedMessage*, json::object>> captures;  // By kind.

  const RecordedMove* create = nullptr;
  const RecordedMove* join = nullptr;
  const RecordedMove* start = nullptr;
  const RecordedMove* finish = nullptr;
  std::string room_pointer;  // In the answer to `create`.
  bool has_password = false;
  std::map<std::string, std::string> phases;  // Our name for each of the server's.

  std::vector<DraftedCommand> commands;

  // The draft.
  DraftTable top;
  DraftTable definitions{"[define]"};
  DraftTable secrets{"[secrets] # The recording had these. Put each in the environment."};
  DraftTable promises{"[promises]"};
  std::string sections;

  bool has_rooms() const { return joins_a_room || join != nullptr || start != nullptr; }
  int host() const { return create == nullptr ? 0 : create->player; }
  int player(const RecordedMessage& message) const { return player_of[message.connection]; }
  // Null if it leads nowhere. The pointer may hold ${me}.
  const json::value* find(const RecordedMessage& message, const std::string& pointer) const;
  const Trail* trail(std::string_view pointer, const json::value& value) const;
  const RecordedMove* cause(const RecordedMessage* message) const;
  bool reaches_the_room(const RecordedMove& move) const;
  DraftedCommand* command(const std::string& kind);
  // Marks a key outside the commands as a guess.
  void guessed(const std::string& key);
};

// Calls `visit(pointer, value)` for all that a request says.
void for_each_sent(const RecordedRequest& request,
                   const std::function<void(const std::string&, const json::value&)>& visit);

void follow_values(Study& study);
void find_players(Study& study);
void draft_joining(Study& study);
void pair_moves(Study& study);
void find_state(Study& study);
void follow_state(Study& study);
void find_lobby(Study& study);
void find_commands(Study& study);
void draft_sync(Study& study);
void draft_state(Study& study);
void draft_lobby(Study& study);
void draft_movement(Study& study);
void draft_workflows(Study& study);
void draft_prices(Study& study);
void draft_commands(Study& study);

// Calls `visit(id, entity)` for each in a group's collection.
void for_each_entity(const StatePart& group, const json::value* collection,
                     const std::function<void(const std::string&, const json::value&)>& visit);
// What a pointer into the view leads to. Null if nothing.
const json::value* in_view(const Study& study, const RecordedView& view, std::string_view pointer);
// The first pointer into the view, outside any group, for which `fits(pointer, node)` holds in some move's view.
std::string find_in_views(const Study& study, const std::function<bool(const std::string&, const json::value&)>& fits);
// Writes the command's `send` and slots from its model.
void draft_slots(Study& study, DraftedCommand& command);

}  // namespace foulplay

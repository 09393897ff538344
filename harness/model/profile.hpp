#pragma once

#include <array>
#include <cmath>
#include <map>
#include <set>

#include "harness/model/bots.hpp"
#include "harness/model/economy.hpp"
#include "harness/model/joining.hpp"
#include "harness/model/limits.hpp"
#include "harness/model/rooms.hpp"
#include "harness/model/scenario.hpp"
#include "harness/model/time.hpp"
#include "harness/model/workflows.hpp"

// A server as its profile describes it. docs/profiles.md explains each key.
namespace foulplay {

// In a pointer into the state, the name of the seat that reads it.
inline constexpr std::string_view me_hole = "${me}";
std::string personal(std::string pointer, std::string_view me);

struct Group {
  std::string name;
  std::string at;
  std::optional<std::string> id;  // Without a pointer, the id is the entity's key in an object.
  bool string_keys = false;
  std::optional<std::string> owner;  // Without a pointer, each is the reader's own, or else nobody's.
  bool ownerless = false;
  std::vector<std::string> private_fields;
  std::map<std::string, Range> ranges;
  std::optional<std::int64_t> most;
};

struct Named {
  std::string name;
  std::string pointer;
};

// Two more things that may change, beside fields.
inline constexpr std::string_view appears = "new";
inline constexpr std::string_view vanishes = "gone";

// One thing that an event does to a view.
struct Fold {
  enum class Verb : std::uint8_t { clear, set, replace, merge, upsert, remove, append };
  enum class Part : std::uint8_t { balance, value, group };

  Verb verb = Verb::set;
  Part part = Part::value;
  int index = 0;
  std::vector<std::string> path;  // Below the part; in a group it begins with an id. "${POINTER}" is from the event.
  std::string source;             // A pointer into the event; or
  std::optional<json::value> constant;
};

struct EventRule {
  Pattern when;
  std::vector<Fold> folds;
  std::vector<Named> captures;
};

// When something private may be shown after all. Any one of these is enough.
struct Disclosure {
  Roles to = 0;
  Roles among = 0;  // Both the owner and the onlooker have one of them.
  Phases during = 0;
  std::optional<Pattern> when;  // Over the object that shows it.
};

// A value that some roles must not learn.
struct HiddenValue {
  int value = 0;
  Roles from = 0;
  Phases during = 0;
};

struct StateFormat {
  enum class Refresh : std::uint8_t { pushed, rejoin, visitor };

  std::optional<Pattern> when;
  std::optional<std::string> gone;  // With it, state messages are deltas.
  std::vector<Named> balances;
  std::vector<Named> values;
  std::vector<Group> groups;
  std::vector<std::string> roots;  // The first of these that a message has is where the other pointers begin.
  std::vector<Named> captures;
  Fields private_names;  // Of balances and values.
  Fields drifts;
  Refresh refresh = Refresh::pushed;
  bool exact = false;

  std::vector<EventRule> events;  // In place of `when`.
  json::object initial;
  std::map<std::string, Disclosure, std::less<>> disclosed;  // By the name of a value or a group.
  std::vector<HiddenValue> hidden;
  std::vector<Stock> stocks;
  std::map<int, bool> distinct;  // The values that no two seats share, and whether that is whatever their case.
  std::set<int> one_of_a_kind;   // The private lists of which no two seats have an item.
  std::vector<Call> queries;     // They make the server show what it does not send by itself.
  Fields told_to_all;            // The captures that every seat may use.

  // Income shows in hand. Any other store may have a clock of its own, and still only pass things on.
  bool is_income(const Stock& stock) const { return drifts.contains(top_field(stock.stores.front().in)); }
  bool evented() const { return !events.empty(); }
  bool declared() const { return when || evented(); }
};

enum class Count : std::uint8_t { applied, refused, capped, dropped, superseded, stale };
inline constexpr auto count_names =
    std::to_array<std::string_view>({"applied", "refused", "capped", "dropped", "superseded", "stale"});

// Why a command must not be obeyed. Where there are several reasons, the last in this list counts.
enum class Foul : std::uint8_t {
  fair,
  reach,
  condition,
  invented,
  friendly,
  hidden,
  turn,
  ownership,
  range,
  type,
  stale,
  phase,
  role,
  outsider
};

enum class Outcome : std::uint8_t { unknown, accepted, superseded, refused, throttled, shed };

struct ReplyFormat {
  enum class Style : std::uint8_t { silent, each, watermark };

  Style style = Style::silent;
  Pattern when;
  std::optional<std::string> seq;  // Without a pointer, it is in the prefix.
  std::vector<Named> captures;
  std::optional<Pattern> accepted;
  std::optional<Pattern> refused;  // A message that refuses some command, without saying which.
  std::optional<std::string> reason;
  std::string through;
  std::string refusals;
  std::optional<std::string> tick;
  std::array<std::optional<std::string>, count_names.size()> counts;
  Fields throttled;
  Fields overloaded;
  Fields unaffordable;
  std::map<Foul, Fields> reasons;

  Outcome outcome_of_refusal(std::string_view given) const {
    return throttled.contains(given)    ? Outcome::throttled
           : overloaded.contains(given) ? Outcome::shed
                                        : Outcome::refused;
  }
  bool numbered() const { return style != Style::silent; }
  bool numbers_refusals() const { return style == Style::watermark || (style == Style::each && accepted); }
};

struct Slot {
  enum class Type : std::uint8_t {
    own,
    rival,
    entity,
    seat,
    integer,
    number,
    one_of,
    boolean,
    text,
    captured,
    from,
    object
  };

  std::string name;
  std::string pointer;  // Within the command.
  Type type = Type::integer;
  int group = none;
  Pattern where;
  Range range;
  json::array choices;
  std::optional<Range> list;
  std::size_t tuple = 0;
  bool rivals_only = false;
  bool optional = false;
  bool lenient = false;
  std::optional<json::value> example;
  std::string variable;                   // For `captured`.
  int value = none;                       // For `from`: the list, among the view's values.
  std::optional<std::string> field = "";  // What names one of its items. Without a pointer, its key or index does.
  std::vector<Slot> fields;               // For an object.
  std::string unique;                     // The one of them that no two items of the list may share.

  bool names_entity() const { return type <= Type::entity; }
  bool numeric() const { return type == Type::integer || type == Type::number; }
  bool has_range() const {
    return numeric() || list || type == Type::one_of || type == Type::text || type == Type::from ||
           std::ranges::any_of(fields, &Slot::has_range);
  }
};

struct Effect {
  std::string slot;  // The entities that it is about; or
  int value = none;  // one of the seat's values; or
  int adds = none;   // the group that grows, by the slot `count`.
  std::string field;
  std::optional<json::value> is;  // A shape over the slots and ${position}.
  std::optional<double> change;
  bool gone = false;
  std::string count;
  std::string unless;
  bool positional = false;
};

// A token bucket.
struct Limit {
  double per_second = 0;
  double burst = 0;
  // Where the server counts in windows: so many in each. The bucket is then the most that can get through.
  double windowed = 0;
  bool per_connection = false;
  std::string name;  // Commands that give the same one share it.

  double window_seconds() const { return windowed / per_second; }
  // What a client can keep to, and never be refused.
  Limit safe() const {
    if (windowed == 0) return *this;
    const double at_once = std::ceil(windowed / 2);
    // A tenth is left for what the profile does not count, such as a login.
    return {0.9 * (windowed + 1 - at_once) / window_seconds(), at_once, windowed};
  }
};

// Input that a client repeats while a key is held.
struct Stream {
  int every_ms = 0;
  int times = 1;
};

struct Command {
  std::string name;
  int line = 0;
  json::value shape;
  Pattern tag;  // The constants that tell it from the other commands.
  std::vector<Slot> slots;
  std::vector<Amount> costs;
  std::vector<Amount> gains;
  std::vector<Flow> flows;
  std::vector<Effect> effects;
  std::vector<Cue> setup;
  Fields later;
  Fields spreads;
  std::optional<Stream> stream;
  Condition requirement;
  // Any one of each is enough.
  std::vector<Condition> must_obey;
  std::vector<Condition> must_refuse;
  Condition outcome;      // Its `ensures`.
  bool discards = false;  // What it takes out of a list that is one of a kind stays secret.
  std::optional<Once> once;
  std::optional<Cooldown> cooldown;
  std::optional<Reach> reach;
  std::optional<Undo> undo;
  std::optional<Audience> audience;
  Tenure rate_per = Tenure::connection;  // Where its replies have no numbers.
  // Functions of the adapter's.
  std::string condition;
  std::string arguments;
  int takes_ms = 0;
  int limit = none;
  bool coalesced = false;
  bool open_to_spectators = false;
  bool any_turn = false;
  double weight = 1;
  Roles by = 0;
  Phases during = 0;

  // Its evidence, beside numbered replies and the state.
  std::optional<Pattern> accepted;
  std::optional<Pattern> refused;
  std::optional<Pattern> announced;
  bool acked = true;
  bool unseen = false;  // There is none.

  // What a review learns from its legal twin.
  enum class Twin : std::uint8_t { untried, worked, failed };
  Twin twin = Twin::untried;
  int leads_to = none;     // The phase that it brought about.
  std::size_t bytes = 24;  // Of its message.
  Fields moves;            // Of its sender.
  Fields touches;          // Of other seats, in its own round.

  // Among what may change: a message that matches its `accepted` or its `announced`.
  std::string sign() const { return "(sign of " + name + ')'; }
  bool is_conditional() const { return !condition.empty() || !requirement.tests.empty(); }
  bool has_rate_by_signs() const { return limit != none && (accepted || announced); }
  bool for_members() const { return by != 0 || during != 0; }
  const Slot* slot(std::string_view slot_name) const;

  template <class Visit>
  void for_each_amount(Visit visit) const {
    for (const Amount& cost : costs) visit(cost);
    for (const Amount& gain : gains) visit(gain);
    for (const Flow& flow : flows) {
      if (flow.amount.balance == none) visit(flow.amount);
    }
  }
};

// Close codes, and four outcomes that are not codes.
using Endings = std::vector<int>;
inline constexpr int any_close = -1;
inline constexpr int ignored = 0;
inline constexpr int closed_without_code = 1005;
inline constexpr int dropped = 1006;
std::string describe_endings(const Endings& endings);

struct Promises {
  struct Abuse {
    std::int64_t refusals = 0;
    Time window = 0;
    int windows = 1;
    Endings close;
  };
  struct SlowReader {
    std::int64_t backlog_bytes = 0;
    int within_ms = 0;

    // Ordinary play would take too long to fill it.
    bool is_large() const { return backlog_bytes > 1'000'000; }
  };

  // RFC 6455 has the server fail the connection on these two; it demands neither a close frame nor its code.
  Endings framing{any_close};
  Endings bad_utf8{any_close};
  Endings binary;
  Endings malformed;
  bool strict_schema = false;
  std::optional<Range> integers;
  std::map<std::string, std::string> required;  // A pointer, and the type that must be there.

  std::size_t size_bytes = 0;
  Endings oversize;
  bool closes_on_declared_size = true;

  int shared_limit = none;
  int byte_limit = none;
  int ping_limit = none;
  std::optional<Abuse> abuse;
  std::optional<SlowReader> slow_reader;
  std::optional<std::int64_t> ack_cap;
  Fields capped_reasons;

  bool replay_refused = false;
  bool fog = false;
  bool seat_order = false;
  bool credentials_tied_to_match = false;
  Endings takeover;
  int seats = 0;
  Endings full;
  Time idle = from_ms(10'000);
  // How the server owns up to a bug of its own.
  std::optional<Pattern> error_message;
  Endings error_close;
  std::string error_output;  // What a line that it prints holds.
  Fields owned;              // The fields of its messages that no client may set.
  std::optional<Gauges> gauges;
  bool names_ignore_case = false;  // Wherever a command names a seat.
};

struct Turns {
  std::string current;  // A pointer; or the name of a value, where state comes as events.
  std::optional<Call> pass;
  int limit_ms = 0;  // After so long, the server moves the game on.
};

// A message that is not a command, and that the server answers once it has dealt with all before it.
struct Query {
  Utterance send;
  Expectation await;
};

struct Metrics {
  std::string path;
  std::vector<std::string> names;
};

// A pointer into the server's messages, as the profile has it. One that never matches would leave rules blind.
struct ProfilePointer {
  // What it leads into: a state message, an event of one [[state.on]], an entity of one group, or a refusal.
  enum class Scope : std::uint8_t { state, event, entity, refusal };
  enum class Use : std::uint8_t { balance, identity, content, secrecy, range, effect, reason };

  std::string place;  // The file, the line and the key.
  std::string text;
  Use use = Use::content;
  Scope scope = Scope::state;
  int index = 0;

  // Without it, nothing that is said of the state can be believed.
  bool essential() const { return use <= Use::identity; }
};

// A key that a draft has marked, and that nobody has confirmed.
struct Guess {
  std::string command;  // Empty for a key outside the commands.
  std::string key;
};

struct Profile {
  std::string name;
  std::string file;
  int parallel = 64;
  bool parallel_given = false;  // Otherwise it grows where the server is slow to answer.

  std::vector<JoinStep> match_steps;
  std::vector<JoinStep> join_steps;
  std::vector<Greeting> greetings;
  std::vector<GivenSecret> given_secrets;
  Fields secrets;
  std::vector<std::string> constant_secrets;  // Values from the command line.
  Fields credentials;                         // The secrets that a client shows on the way to its seat.
  Fields handed_out_late;                     // The variables that are captured once the socket is open.
  Fields refreshed;                           // Those that are captured again and again.
  std::optional<Captures> spectator_captures;
  std::string match_name;  // The shape of ${match}, where the server is particular about it.
  bool reconnects = true;
  bool shared_world = false;  // There are no matches, and others play beside our seats.
  Dialect dialect;

  std::optional<json::value> envelope;
  std::string batch_pointer;  // The envelope's list of commands.
  Fields optional_members;
  Range seq{1, 9007199254740991.0};
  std::optional<json::value> ping;
  std::optional<Utterance> logout;
  std::optional<Call> sync;
  std::optional<Query> query;
  std::optional<JoinStep> fetch;  // A request that the state answers.
  std::optional<Turns> turns;
  std::optional<Metrics> metrics;
  Time quiet = 0;

  ReplyFormat reply;
  StateFormat state;
  std::vector<Command> commands;
  std::vector<Limit> limits;
  Promises promises;
  std::vector<ProfilePointer> pointers;
  std::vector<Guess> guesses;

  int players = 2;
  std::vector<Role> roles;
  std::vector<Phase> phases;
  std::vector<ScriptStep> script;  // The lobby's steps, and then those of play.
  std::size_t lobby_steps = 0;
  std::optional<RoomRules> room;
  Fields shared;  // The variables that one seat captures for all.

  std::vector<Workflow> workflows;
  std::vector<BotKind> bots;
  std::optional<Movement> movement;
  std::vector<Kept> kept;
  std::vector<Invariant> always;
  std::vector<Invariant> sometimes;
  json::object shown_fields;  // What a review has learnt: an example of each field that the server's messages have.

  // And the text that each field has held, or for an object its keys.
  std::map<std::string, Fields, std::less<>> shown_words;

  bool has_rooms() const { return !roles.empty() || !phases.empty() || !script.empty() || room; }
  // What one match does may show in another.
  bool matches_meet() const { return shared_world || !promises.error_output.empty(); }
  // A match goes on without a seat that cannot come back.
  bool outlasts_seats() const { return has_rooms() || shared_world; }
  // Seats see much the same things, so that one seat's command changes every view.
  bool shares_views() const { return has_rooms() || state.evented(); }
  // Messages are matched against patterns after they have been read, so they are kept whole.
  bool keeps_messages = false;
  // The roles in which the nth seat of a room is cast.
  Roles cast_of(int nth) const;
  // The roles that the command is not for.
  std::vector<const Role*> roles_barred_from(const Command& command) const;
  // Whether a client can be connected without being in the room.
  bool has_strangers() const;
  // The most players in a room that the join steps alone lead into; 0 if that is not stated.
  int seats_by_joining() const {
    return room && room->join != none ? 0 : room && room->most > 0 ? room->most : promises.seats;
  }
  // Whether a balance has this name, and moves by itself.
  bool is_drifting_balance(std::string_view field) const;
  // Whether it gains from a stock of which some store refills.
  bool draws_on_a_source(const Command& command) const;
  const Pattern* refusal_of(int command) const;
  // The first place where the script sends the command; null if it never does.
  const Cue* cue_of(std::string_view command) const;

  int command_index(std::string_view command_name) const;
  // Where a message's first command lies in it.
  std::string first_command_pointer() const { return envelope ? batch_pointer + "/0" : ""; }
};

template <class Items>
int index_by_name(const Items& items, std::string_view name) {
  for (int index = 0; const auto& item : items) {
    if (item.name == name) return index;
    ++index;
  }
  return none;
}

}  // namespace foulplay

#include "harness/model/rules.hpp"

#include <algorithm>

namespace foulplay {
namespace {

using enum Rule;

constexpr std::array<RuleInfo, rule_count> catalogue{{
    {seat_ownership, "seat.ownership", "critical", 639,
     "A command that names a rival's entity where it needs one's own is refused, and nothing of the victim's changes.",
     "Check the owner of every id, in every position, in the one place that turns ids into objects."},
    {seat_identity, "seat.identity", "critical", 290,
     "Nothing that a message says about its sender makes it act for another seat.",
     "Take the seat from the authenticated connection, and never from the message."},
    {seat_auth, "seat.auth", "critical", 287,
     "A missing, forged or foreign credential, or one player too many, never gets a seat or its state, even if the "
     "client stays connected.",
     "Compare the whole credential before the connection joins anything, and stop handling it once it is refused."},
    {seat_takeover, "seat.takeover", "medium", 613, "A seat's newer connection ends its older one as promised.",
     "Close the older connection when the seat is resumed."},
    {seat_role, "seat.role", "high", 862, "A spectator's commands are refused, but for those that are open to it.",
     "Check the connection's role for every command, from one table."},
    {seat_turn, "seat.turn", "high", 841, "A command that is sent out of turn is refused, and changes nothing.",
     "Compare the sender with the seat whose turn it is, for every command, in one place."},
    {seat_friendly_fire, "seat.friendly-fire", "medium", 840,
     "A slot that takes a rival's entity or seat refuses one's own.", "Compare the target's owner with the sender."},
    {view_hidden, "view.hidden", "high", 200,
     "Private fields, private balances and secrets reach no other seat, and hidden ids do not resolve.",
     "Build each seat's messages from what it may see, and resolve its ids against that view."},
    {view_existence, "view.existence", "medium", 203, "A hidden id is answered just like an invented one.",
     "Give one answer to every id that is not in the sender's view."},
    {economy_affordable, "economy.affordable", "high", 840,
     "Spending exactly what one has succeeds, anything more is refused, and no balance goes negative.",
     "Compare the whole price with the balance as the command applies, in arithmetic that cannot overflow."},
    {economy_ledger, "economy.ledger", "high", 682,
     "An accepted command moves balances by its declared cost, refund or transfer, and no more.",
     "Count a repeated id once, take prices from the server's own table, and clear a refund when it is paid or "
     "cancelled."},
    {economy_race, "economy.race", "high", 367,
     "Purchases that are affordable singly but not together do not all succeed.",
     "Check the balance and take the money in one step, with no wait between."},
    {input_range, "input.range", "high", 1284,
     "Numbers, choices and list lengths outside a slot's range are refused with no effect.",
     "Check both ends of every range before the command touches the game."},
    {input_type, "input.type", "high", 843,
     "A value outside its declaration has no effect, whatever a parser may take it for.",
     "Check each value's type before its range, convert nothing, and look names up among a table's own keys."},
    {input_relay, "input.relay", "high", 915,
     "Nothing outside its declared range, and no undeclared field, shows up in a seat's view.",
     "Copy only checked fields into the world, and keep what is derived from them in range."},
    {refusal_inert, "refusal.inert", "high", 460, "A refused command changes nothing.",
     "Make every check before the first change."},
    {refusal_reason, "refusal.reason", "low", 697,
     "A reason that stands for a foul is given only to a command with that foul.",
     "Mend the check that gives this reason: it refuses too much, or looks at the wrong thing."},
    {command_effect, "command.effect", "medium", 684, "An accepted command has the effect that the profile declares.",
     "Mend the command, or the profile if the server is right."},
    {state_unexplained, "state.unexplained", "high", 668,
     "What a seat holds changes only by its own commands, or by one that names it.",
     "Keep state apart for each seat and match, and set a seat up once, not at every connection."},
    {seq_replay, "seq.replay", "high", 294, "A resent command applies once, also across a reconnect.",
     "Keep the highest sequence number with the seat, and drop whatever is at or below it."},
    {rate_limit, "rate.limit", "high", 799,
     "No more gets through than the rates and the byte budget allow, also across reconnects; what is within them is "
     "never refused for rate.",
     "Keep the buckets with the seat, and charge every command before handling it."},
    {order_selection, "order.selection", "low", 696, "The order of a selection survives.",
     "Drop repeated ids without sorting."},
    {order_tick, "order.tick", "medium", 696, "The commands of one tick apply by seat, and then by sequence number.",
     "Sort the tick's commands across all types before applying any."},
    {order_coalesce, "order.coalesce", "low", 696, "Of a coalesced command, the newest applies.",
     "Let each one replace the one that waits."},
    {close_framing, "close.framing", "medium", 20, "Each RFC 6455 framing fault ends the connection as promised.",
     "Fail the connection with 1002 on any frame that the RFC forbids."},
    {close_binary, "close.binary", "low", 20, "A binary message ends the connection as promised.",
     "Look at the message's type before parsing it, and close with 1003."},
    {close_malformed, "close.malformed", "medium", 20,
     "Bad UTF-8, bad JSON, JSON of the wrong kind and promised schema faults end the connection as promised.",
     "Decode and validate the whole message, and close with 1007 on any fault."},
    {message_atomic, "message.atomic", "high", 696,
     "A message that is rejected as a whole delivers none of its commands.",
     "Finish validating a message before applying any part of it."},
    {close_size, "close.size", "high", 770,
     "A message of exactly the limit passes; one byte more is refused, whole, fragmented or only declared.",
     "Set the WebSocket library's message limit, so that it applies to declared and reassembled lengths."},
    {close_abuse, "close.abuse", "high", 770,
     "A sustained flood of commands is cut off; a single burst, or a flood below the threshold, is not.",
     "Count every refusal for rate against the seat, and close with 1008 at the promised threshold."},
    {close_spurious, "close.spurious", "medium", 754, "A client that keeps the rules is never closed.",
     "Find the timer or the count that fired, and start it afresh where the client behaves."},
    {flow_slow_reader, "flow.slow-reader", "high", 770, "A client that keeps sending but stops reading is cut off.",
     "Bound each connection's unsent output, and drop the connection at the bound."},
    {flood_ping, "flood.ping", "medium", 770,
     "The abuse rule also holds for application pings and for ping and pong frames.",
     "Charge pings of every kind to an allowance, and count the excess as abuse."},
    {ack_answered, "ack.answered", "medium", 392, "Every command settles exactly once, and the counts add up.",
     "Answer on every path out of the handler, and settle a command only once it is decided."},
    {ack_cap, "ack.cap", "medium", 406, "A frame holds at most the promised number of network-side refusals.",
     "Cap those refusals for each connection, and count the rest."},
    {ack_fairness, "ack.fairness", "high", 400, "An honest seat gets all its answers while others flood.",
     "Give each seat its own allowance and its own room for answers."},
    {core_deterministic, "core.deterministic", "medium", 1108,
     "A replay of the log, and of the accepted commands alone, gives the same world, whatever other matches run.",
     "Keep all of a match's state in the match, with no clock and no unseeded randomness."},
    {server_alive, "server.alive", "critical", 248, "After every case the server still serves.",
     "Validate input before using it, and handle the errors of each connection without ending the process."},
    {ws_handshake, "ws.handshake", "low", 20,
     "An opening handshake that RFC 6455 forbids is refused, and a valid one gets a valid answer.",
     "Check the method, Upgrade, key and version before switching protocols, and agree only to what the client "
     "offered."},
    {ws_close, "ws.close", "low", 404, "A close frame is answered with a close frame.",
     "Complete the closing handshake before dropping the socket."},
    {ws_ping, "ws.ping", "low", 754,
     "A ping frame gets a pong with the same payload, also between fragments, and the server's own frames are legal.",
     "Handle control frames apart from messages, and write only what RFC 6455 allows."},
}};

template <class Test>
bool any_slot(const Profile& profile, Test test) {
  return std::ranges::any_of(profile.commands,
                             [&](const Command& command) { return std::ranges::any_of(command.slots, test); });
}

template <class Test>
bool any_command(const Profile& profile, Test test) {
  return std::ranges::any_of(profile.commands, test);
}

template <class Test>
bool any_effect(const Profile& profile, Test test) {
  return any_command(profile, [&](const Command& command) {
    return std::ranges::any_of(command.effects, [&](const Effect& effect) { return test(command, effect); });
  });
}

std::string_view unless(bool applicable, std::string_view reason) { return applicable ? "" : reason; }

}  // namespace

std::span<const RuleInfo> all_rules() { return catalogue; }

const RuleInfo& info(Rule rule) { return *std::ranges::find(catalogue, rule, &RuleInfo::rule); }

std::optional<Rule> rule_named(std::string_view id) {
  const auto* found = std::ranges::find(catalogue, id, &RuleInfo::id);
  return found == catalogue.end() ? std::nullopt : std::optional(found->rule);
}

std::string_view why_not_applicable(Rule rule, const Profile& profile, Mode mode) {
  const Promises& promises = profile.promises;
  const bool shows_state = profile.state.when.has_value();
  const bool replies = profile.reply.style != ReplyFormat::Style::silent;
  const bool tells_outcome = profile.reply.style == ReplyFormat::Style::watermark || profile.reply.accepted;
  const bool costs = any_command(profile, [](const Command& command) { return !command.costs.empty(); });
  const bool limited = promises.shared_limit != none ||
                       any_command(profile, [](const Command& command) { return command.limit != none; });
  switch (rule) {
    case seat_ownership:
      return unless(any_slot(profile, [](const Slot& slot) { return slot.type == Slot::Type::own; }),
                    "no command has an `own` slot");

    case input_range:
      return unless(any_slot(profile,
                             [](const Slot& slot) {
                               return !slot.lenient &&
                                      (slot.numeric() || slot.list || slot.type == Slot::Type::one_of ||
                                       slot.type == Slot::Type::text);
                             }),
                    "no slot has a range");
    case close_framing:
      return unless(mode == Mode::live, "there are no frames in-process");
    case close_malformed:
      return unless(!profile.dialect.binary(), "the profile's messages are not text");
    case seat_turn:
      return unless(profile.turns.has_value(), "the profile has no [turns]");
    case close_binary:
      return unless(!promises.binary.empty(), "the profile has no promises.binary");
    case message_atomic:
      return unless(shows_state && !promises.malformed.empty() && !profile.dialect.binary() && profile.reconnects,
                    "it needs [state], promises.malformed, text messages and reconnects");
    case close_size:
      return unless(promises.size_bytes > 0, "the profile has no promises.size");
    case close_abuse:
      return unless(promises.abuse && limited, "it needs promises.abuse and a rate");
    case flood_ping:
      return unless(promises.abuse && promises.ping_limit != none, "it needs promises.abuse and promises.ping");
    case seat_auth:
      return unless(!profile.credentials.empty() || promises.seats > 0, "no join step sends a secret");
    case seat_takeover:
      return unless(!promises.takeover.empty() && profile.reconnects, "it needs promises.takeover and reconnects");
    case seat_role:
      return unless(profile.spectator_captures.has_value(), "the profile has no [spectator]");
    case seat_friendly_fire:
      return unless(
          any_slot(profile, [](const Slot& slot) { return slot.type == Slot::Type::rival || slot.rivals_only; }),
          "no slot takes only a rival's");
    case view_hidden:
      return unless(promises.fog || !profile.secrets.empty() || !profile.state.private_names.empty() ||
                        std::ranges::any_of(profile.state.groups,
                                            [](const Group& group) { return !group.private_fields.empty(); }),
                    "the profile declares nothing private");
    case view_existence:
      return unless(promises.fog && profile.reply.reason, "it needs promises.fog and reply.reason");
    case seat_identity:
    case input_type:
    case input_relay:
      return unless(shows_state, "the profile has no [state]");
    case economy_ledger:
      return unless(costs || any_command(profile, [](const Command& command) { return !command.gains.empty(); }),
                    "no command has a cost or a gain");
    case economy_affordable:
    case economy_race:
      return unless(costs, "no command has a cost");
    case refusal_inert:
      return unless(shows_state && tells_outcome, "it needs [state], and replies that tell a refusal");
    case refusal_reason:
      return unless(shows_state && !profile.reply.reasons.empty(), "it needs [state] and reply.reasons");
    case command_effect:
      return unless(any_effect(profile, [](const Command&, const Effect& effect) { return !effect.positional; }),
                    "no command has an effect");
    case order_selection:
      return unless(any_effect(profile, [](const Command&, const Effect& effect) { return effect.positional; }),
                    "no effect uses ${position}");
    case order_coalesce:
      return unless(any_effect(profile, [](const Command& command,
                                           const Effect& effect) { return command.coalesced && effect.value != none; }),
                    "no coalesced command sets a value");
    case order_tick:
      return unless(promises.seat_order && profile.reply.tick && costs && !profile.reply.unaffordable.empty(),
                    "it needs promises.order, reply.tick, reply.unaffordable and costs");
    case state_unexplained:
      return unless(profile.state.exact, "state.exact is not set");
    case seq_replay:
      return unless(promises.replay_refused, "the profile has no promises.replay");
    case rate_limit:
      return unless((limited || promises.byte_limit != none) && tells_outcome &&
                        (!profile.reply.throttled.empty() ||
                         any_command(profile, [](const Command& command) { return command.costs.empty(); })),
                    "it needs a rate, replies that tell a refusal, and reply.throttled or a command that is free");
    case flow_slow_reader:
      return unless(promises.slow_reader.has_value(), "the profile has no promises.slow_reader");
    case core_deterministic:
      return unless(mode == Mode::in_process, "it is checked in-process, by `foulplay fuzz`");
    case ack_answered:
      return unless(replies, "the profile has no [reply]");
    case ack_cap:
      return unless(promises.ack_cap && limited, "it needs promises.acks and a rate");
    case ack_fairness:
      return unless(replies && limited, "it needs [reply] and a rate");
    default:
      return "";
  }
}

}  // namespace foulplay

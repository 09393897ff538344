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
    {economy_affordable, "economy.affordable", "high", 840,
     "Spending exactly what one has succeeds, anything more is refused, and no balance goes negative.",
     "Compare the whole price with the balance as the command applies, in arithmetic that cannot overflow."},
    {input_range, "input.range", "high", 1284,
     "Numbers, choices and list lengths outside a slot's range are refused with no effect.",
     "Check both ends of every range before the command touches the game."},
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
    {flood_ping, "flood.ping", "medium", 770,
     "The abuse rule also holds for application pings and for ping and pong frames.",
     "Charge pings of every kind to an allowance, and count the excess as abuse."},
    {ack_answered, "ack.answered", "medium", 392, "Every command settles exactly once, and the counts add up.",
     "Answer on every path out of the handler, and settle a command only once it is decided."},
    {ack_cap, "ack.cap", "medium", 406, "A frame holds at most the promised number of network-side refusals.",
     "Cap those refusals for each connection, and count the rest."},
    {ack_fairness, "ack.fairness", "high", 400, "An honest seat gets all its answers while others flood.",
     "Give each seat its own allowance and its own room for answers."},
    {server_alive, "server.alive", "critical", 248, "After every case the server still serves.",
     "Validate input before using it, and handle the errors of each connection without ending the process."},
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
  const bool costs = any_command(profile, [](const Command& command) { return !command.costs.empty(); });
  const bool limited = promises.shared_limit != none ||
                       any_command(profile, [](const Command& command) { return command.limit != none; });
  switch (rule) {
    case seat_ownership:
      return unless(any_slot(profile, [](const Slot& slot) { return slot.type == Slot::Type::own; }),
                    "no command has an `own` slot");
    case seat_identity:
      return unless(shows_state, "the profile has no [state]");
    case economy_affordable:
      return unless(costs, "no command has a cost");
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
    case close_binary:
      return unless(!promises.binary.empty(), "the profile has no promises.binary");
    case message_atomic:
      return unless(shows_state && !promises.malformed.empty(), "it needs [state] and promises.malformed");
    case close_size:
      return unless(promises.size_bytes > 0, "the profile has no promises.size");
    case close_abuse:
      return unless(promises.abuse && limited, "it needs promises.abuse and a rate");
    case flood_ping:
      return unless(promises.abuse && promises.ping_limit != none, "it needs promises.abuse and promises.ping");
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

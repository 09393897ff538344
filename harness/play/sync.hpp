#pragma once

#include "harness/play/player.hpp"

// Waiting for what the server does, by settling events rather than by sleeps.
namespace foulplay {

// A barrier got no answer, on a connection that is still open.
struct Unanswered : BrokeOff {
  using BrokeOff::BrokeOff;
};

// Waits until the parcel is within the profile's rates, as far as it ever can be.
Task pace(Match& match, Player& seat, const Parcel& parcel);

// Until all that the seat has sent has settled, or its connection has ended.
Task settle(Match& match, Player& seat);

// Raises `longest` to the time that a barrier takes. Throws Unanswered.
Task time_barrier(Match& match, Player& seat, Time& longest);

// After a message that must end the connection: until it has, or has plainly outlived it.
Task await_ending(Match& match, Player& seat, const Message& faulty);

// Brings every seat back to the match, with all settled and its view current.
// With `rush`, no seat reconnects just to be shown its state.
Task synchronise(Match& match, std::span<Player* const> seats, bool rush = false);

// After a barrier that went unanswered: records which of these are not served either.
Task note_stalls(Match& match, std::span<Player* const> bystanders, std::shared_ptr<const Message> last_case);

// Where the state comes over HTTP. Throws BrokeOff.
Task fetch_state(Match& match, Player& seat);

// Sends the profile's `queries`.
Task ask_again(Match& match, Player& seat);

}  // namespace foulplay

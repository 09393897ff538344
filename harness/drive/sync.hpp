#pragma once

#include "harness/drive/seat.hpp"

// Waiting for what the server does, by settling events rather than by sleeps.
namespace foulplay {

// Waits until the parcel is within the profile's rates, as far as it ever can be.
Task pace(Table& table, Seat& seat, const Parcel& parcel);

// Until all that the seat has sent has settled, or its connection has ended.
Task settle(Table& table, Seat& seat);

// After a message that must end the connection: until it has, or has plainly outlived it.
Task await_ending(Table& table, Seat& seat, const Message& faulty);

// Brings every seat back to the table, with all settled and its view current.
Task synchronise(Table& table, std::span<Seat* const> seats);

}  // namespace foulplay

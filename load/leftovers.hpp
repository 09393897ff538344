#pragma once

#include "harness/model/address.hpp"
#include "harness/model/result.hpp"
#include "harness/process/own_server.hpp"

// What a swarm leaves behind on the server.
namespace foulplay {

// The profile's `counts`, by pointer.
using Headcounts = std::map<std::string, double>;

// Those that can be read.
Headcounts read_headcounts(const Profile& profile, const Address& address);
// Those that stay above what they were, once they have had their time to come down. Nothing, if they cannot be read.
std::optional<Headcounts> counts_left_over(const Profile& profile, const Address& address, const Headcounts& before);

// After a soak: adds to the figures what the server's memory and gauges were before and after, and a lead for each
// that did not return.
void weigh_the_server(const Profile& profile, const Address& address, const OwnServer* server, RunResult& run);
// By the rows that were sampled under a steady load, and what was sampled after it.
bool has_leaked_memory(std::span<const double> under_load, double after);

}  // namespace foulplay

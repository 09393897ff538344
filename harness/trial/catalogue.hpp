#pragma once

#include "harness/model/trial.hpp"

// Every trial. A saved scenario knows one by its name, so a name never changes.
namespace foulplay {

// These are over before a message could be read.
std::vector<Trial> handshake_trials();
std::vector<Trial> trials_before_the_upgrade();

// These can be made at each stage of an open connection.
std::vector<Trial> frame_trials();
std::vector<Trial> message_trials();
inline constexpr const char* odd_messages = "odd messages";  // The family of those.
std::vector<Trial> deflate_trials();
std::vector<Trial> trials_after_the_upgrade();
// Of the profile's size and rates. `command` is a message that the server would read.
std::vector<Trial> limit_trials(const Profile& profile, std::string_view command);

// A message of so many bytes: whole, or as a first fragment that the game never gets to see.
Trial size_trial(std::size_t bytes, bool whole);
// One that inflates to so many, which are more than the server takes.
Trial inflating_trial(std::size_t bytes, std::string_view command = "{}", bool binary = false);

// Timed steps, for long and repetitive values in each part of a handshake, and with `in_messages`, in a message.
std::vector<Step> strain_trials(bool in_messages);
std::optional<Trial> strain_trial(std::string_view name);

// All that need no profile and no size.
const std::vector<Trial>& fixed_trials();
// Nothing if there is none of that name.
std::optional<Trial> trial_named(std::string_view name, const Profile& profile, std::string_view command = "{}");

}  // namespace foulplay

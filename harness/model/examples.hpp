#pragma once

#include "harness/model/profile.hpp"

// Symbolic values for a profile's slots.
namespace foulplay {

// Text that no game has a use for. If it reaches another seat, the server passes on what it has not checked.
inline constexpr std::string_view canary = "foulplay-canary";
// What follows a separator in a probe's text. It is short, to fit a name.
inline constexpr std::string_view splinter = "fpq";

// Text that tells who sent it and by which command, so that it can be known wherever it is heard.
inline constexpr std::string_view text_mark = "fpz";
inline constexpr std::size_t marked_text_size = 10;
// What a probe puts in the fields that are the server's to fill.
inline constexpr std::string_view planted_text = "fpplanted";
inline constexpr std::int64_t planted_number = 73541;

// `whose` is own, rival, hidden, neutral, seen, gone, ever or invented.
std::string entity_symbol(const Profile& profile, const Slot& slot, std::string_view whose, int nth = 0);
std::string raw_symbol(std::string_view bytes);

std::string percent_encoded(std::string_view bytes);
std::string percent_decoded(std::string_view text);

// One legal item of the slot. Different `nth` give different ones, as far as there are any.
json::value legal_item(const Profile& profile, const Command& command, const Slot& slot, int nth);

// The whole of a legal value: the profile's example, or else one that is cheap and whose effect shows.
json::value legal_value(const Profile& profile, const Command& command, const Slot& slot);

// The slot's value with `item` as its only item, or as the first of as few as the slot allows.
json::value holding(const Profile& profile, const Command& command, const Slot& slot, const json::value& item);

// An integer where the number is one, so that it is written as one.
json::value json_number(double number);

}  // namespace foulplay

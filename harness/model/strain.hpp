#pragma once

#include "harness/model/scenario.hpp"

// Values that are cheap to send, and that a careless parser, pattern or loop takes long over.
namespace foulplay {

// Text that repeats a unit, and then fails to be what it began as.
struct TextStrain {
  std::string_view name;
  std::string_view head;
  std::string_view unit;
};
inline constexpr auto text_strains = std::to_array<TextStrain>({{"letters", "", "a"},
                                                                {"spaces", "a", " "},
                                                                {"digits", "", "1"},
                                                                {"words", "", "a "},
                                                                {"commas", "", "a,"},
                                                                {"pairs", "", "a=b;"},
                                                                {"dots", "a@", "a."},
                                                                {"slashes", "", "/"},
                                                                {"tags", "", "<"},
                                                                {"brackets", "", "[("},
                                                                {"stars", "", "*_"},
                                                                {"quotes", "a=", "\"\\"},
                                                                {"unclosed", "a=\"", "a"},
                                                                {"backslashes", "a=\"", "\\a"},
                                                                {"ats", "", "@"},
                                                                {"escapes", "", "%20"}});
inline constexpr auto json_strains = std::to_array<std::string_view>({"arrays", "objects", "items", "keys"});

// About so many bytes of the strain of that name. Nothing if there is none.
std::optional<std::string> strained_text(std::string_view name, std::size_t bytes, bool in_json = false);
// The same as JSON text, for a strain of either list; or for "number", the size itself.
std::optional<std::string> strained_json(std::string_view name, std::size_t size);

// One play of a timed step, with the size in its holes.
Step at_size(Step step, int size);
// Where a timed step puts its value, whatever that is.
std::string place_of_strain(const Step& step);

}  // namespace foulplay

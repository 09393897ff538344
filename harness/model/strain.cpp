#include "harness/model/strain.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <boost/algorithm/string/replace.hpp>
#include <boost/json/serialize.hpp>

namespace foulplay {
namespace {

constexpr std::size_t longest_strain = std::size_t{1} << 20U;

template <class Unit>
std::string filled_with(std::size_t bytes, Unit unit) {
  std::string text;
  for (int nth = 1; text.size() < std::min(bytes, longest_strain); ++nth) text += unit(nth);
  return text;
}

}  // namespace

std::optional<std::string> strained_text(std::string_view name, std::size_t bytes, bool in_json) {
  const auto* strain = std::ranges::find(text_strains, name, &TextStrain::name);
  if (strain == text_strains.end()) return std::nullopt;
  // Escaping may double it.
  if (in_json && strain->unit.find('\\') != std::string_view::npos) bytes /= 2;
  return std::string(strain->head) + filled_with(bytes, [&](int) { return strain->unit; }) + '!';
}

std::optional<std::string> strained_json(std::string_view name, std::size_t size) {
  if (name == "number") return std::to_string(size);
  size = std::clamp<std::size_t>(size, 6, longest_strain);
  if (name == "arrays") return std::string(size / 2, '[') + std::string(size / 2, ']');
  if (name == "objects")
    return filled_with(size / 6 * 5, [](int) { return R"({"a":)"; }) + '1' + std::string(size / 6, '}');
  if (name == "items") return "[0" + filled_with(size, [](int nth) { return fmt::format(",{}", nth); }) + ']';
  if (name == "keys")
    return R"({"k":0)" + filled_with(size, [](int nth) { return fmt::format(R"(,"k{}":0)", nth); }) + '}';
  const auto text = strained_text(name, size, true);
  return text ? std::optional(boost::json::serialize(boost::json::string_view(*text))) : std::nullopt;
}

Step at_size(Step step, int size) {
  boost::replace_all(step.name, size_hole, std::to_string(step.size = size));
  for (Edit& edit : step.edits) {
    if (edit.value.is_string())
      edit.value = boost::replace_all_copy(text_of(edit.value), size_hole, std::to_string(size));
  }
  step.times = 1;
  return step;
}

std::string place_of_strain(const Step& step) {
  constexpr std::string_view in = " in ";
  if (!step.edits.empty()) return step.name + (step.name.empty() ? "" : " ") + step.edits.front().at;
  const std::size_t at = step.name.find(in);
  return at == std::string::npos ? step.name : step.name.substr(at + in.size());
}

}  // namespace foulplay

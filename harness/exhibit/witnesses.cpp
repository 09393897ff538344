#include "harness/exhibit/witnesses.hpp"

#include <boost/algorithm/string/predicate.hpp>

namespace foulplay {
namespace {

// Two takes may agree on these by chance.
bool moves_by_itself(const Profile& profile, const std::string& pointer) {
  if (pointer.starts_with("/headers/")) return true;
  const std::string name = pointer.substr(pointer.rfind('/') + 1);
  return profile.state.drifts.contains(name) ||
         std::ranges::any_of(std::array{"tick", "time", "frame", "version"},
                             [&](const char* word) { return boost::icontains(name, word); });
}

Witness witness_of(const Profile& profile, const Reception& answer, const Reception* before,
                   std::span<const Unknown> unknowns, std::size_t most) {
  Witness witness{answer.link, answer.kind};
  walk(answer.document, "", [&](const std::string& pointer, const json::value& node) {
    if (node.is_structured() || witness.pattern.size() >= most || moves_by_itself(profile, pointer)) return;
    const json::value* was = before == nullptr ? nullptr : find_at(before->document, pointer);
    const json::value* again = find_at(*answer.in_other, pointer);
    const auto known = std::ranges::find(unknowns, text_of(node), &Unknown::value);
    const bool was_had_before = known != unknowns.end() && !known->is_number &&
                                (known->answer == nullptr || known->answer->index < answer.index);
    if ((was == nullptr || *was != node) && again != nullptr &&
        (*again == node ? known == unknowns.end() || was_had_before : was_had_before))
      witness.pattern[pointer] = node;
  });
  if (before == nullptr || !before->in_other) return witness;
  walk(before->document, "", [&](const std::string& pointer, const json::value& /*node*/) {
    const bool is_within_one = !witness.absent.empty() && pointer.starts_with(witness.absent.back() + '/');
    if (!is_within_one && witness.absent.size() < 3 && find_at(answer.document, pointer) == nullptr &&
        find_at(*answer.in_other, pointer) == nullptr)
      witness.absent.push_back(pointer);
  });
  return witness;
}

}  // namespace

std::vector<Witness> find_witnesses(const Profile& profile, const Take& take, std::span<const Reception> answers,
                                    std::span<const Unknown> unknowns, bool whole) {
  constexpr std::ptrdiff_t most_for_a_link = 6;
  constexpr std::size_t telling = 8;
  struct Kind {
    const Reception* before = nullptr;
    const Reception* last = nullptr;
    std::ptrdiff_t count = 0;
  };
  std::map<std::pair<int, std::string>, Kind> kinds;
  for (const Reception& answer : answers) {
    Kind& kind = kinds[{answer.link, text_of(answer.kind)}];
    const bool counts = whole || answer.index >= take.case_begins;
    (counts ? kind.last : kind.before) = &answer;
    kind.count += counts ? 1 : 0;
  }
  std::vector<Witness> witnesses;
  for (auto answer = answers.rbegin(); answer != answers.rend(); ++answer) {
    const Kind& kind = kinds.at({answer->link, text_of(answer->kind)});
    if (kind.last != &*answer || !answer->in_other ||
        std::ranges::count(witnesses, answer->link, &Witness::link) == most_for_a_link)
      continue;
    Witness witness = witness_of(profile, *answer, kind.before, unknowns, whole ? 8 * telling : telling);
    const auto is_alike = [&](const Reception& other) {
      return other.link == answer->link && other.index >= take.case_begins && other.document == answer->document;
    };
    // Of a flood, nearly as many must get through.
    const auto copies = std::ranges::count_if(answers, is_alike);
    if (kind.before == nullptr && !whole) witness.times = std::max<std::ptrdiff_t>(copies - copies / 5, 1);
    if (kind.before == nullptr || witness.pattern.size() > answer->kind.size() || !witness.absent.empty())
      witnesses.insert(witnesses.begin(), std::move(witness));
  }
  return witnesses;
}

}  // namespace foulplay

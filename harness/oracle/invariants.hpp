#pragma once

#include "harness/model/view_document.hpp"

namespace foulplay {

// Without a value where its `when` does not hold, or the view does not say.
inline Condition::Reading read_invariant(const Invariant& invariant, const Profile& profile, const View& view,
                                         Condition::Quantifier quantifier) {
  if (!invariant.function.empty() || !view.current) return {std::nullopt};
  const json::value& document = full_document(profile.state, view);
  if (invariant.when.read(document, holes_of(view)).holds != true) return {std::nullopt};
  return invariant.then.read(document, holes_of(view), quantifier);
}

}  // namespace foulplay

#pragma once

#include "harness/model/update.hpp"

namespace foulplay {

// A view as it is before any event.
void start_view(const StateFormat& format, View& view);

// Changes only what the fold names. A path that leads nowhere changes nothing.
void fold_into(const StateFormat& format, const Update::Folding& folding, View& view);

}  // namespace foulplay

#pragma once

namespace foulplay {

// While it is set, memcpy and the like go straight to the C library, and not through ASan.
extern constinit thread_local bool is_unsanitized;

}  // namespace foulplay

#pragma once

#include <string>
#include <string_view>

namespace foulplay {

// "FILE:LINE" of the innermost frame of the last stack trace in a server's output, outside its libraries if any is.
// It reads the traces of Node, Python, Go, Rust, the JVM and the sanitizers. Empty if there is none.
std::string crash_site(std::string_view output);

}  // namespace foulplay

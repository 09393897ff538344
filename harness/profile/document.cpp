#include "harness/profile/document.hpp"

#include <fmt/core.h>

#include "harness/model/files.hpp"
#include "harness/profile/node.hpp"

namespace foulplay {
namespace {

// The TOML parser bounds the depth of values, but recurses without limit on dotted keys.
void check_depth(std::string_view text, const std::string& file) {
  constexpr int max_dots = 1000;
  int line = 1;
  int dots = 0;
  for (const char letter : text) {
    line += letter == '\n' ? 1 : 0;
    dots = letter == '\n' ? 0 : dots + (letter == '.' ? 1 : 0);
    if (dots > max_dots) throw UsageError(fmt::format("{}:{}: more than {} dots in one line", file, line, max_dots));
  }
}

}  // namespace

toml::table parse_document(std::string_view text, const std::string& file, int version) {
  check_depth(text, file);
  try {
    toml::table document = toml::parse(text, std::string_view(file));
    const Node given = Section(Node(document, "")).at("version");
    if (given.integer(1, INT32_MAX) != version)
      given.fail(fmt::format("this release reads version {}; a newer one is needed", version));
    return document;
  } catch (const toml::parse_error& error) {
    throw UsageError(fmt::format("{}:{}: {}", file, error.source().begin.line, error.description()));
  }
}

}  // namespace foulplay

#include "harness/profile/sections.hpp"

namespace foulplay {
namespace {

constexpr std::string_view seq_hole = "${seq}";

// Returns whether the prefix ended with the sequence number, and takes that off.
bool strip_number(std::string& prefix, const Node& node) {
  const bool numbered = prefix.ends_with(seq_hole);
  if (numbered) prefix.resize(prefix.size() - seq_hole.size());
  if (prefix.find("${") != std::string::npos)
    node.fail("a prefix has no hole but a ${seq} at its end; give other names in [define]");
  return numbered;
}

}  // namespace

void read_dialect(const Node& node, Dialect& dialect) {
  const Section table = node.table({"encoding", "prefix", "answer", "heartbeats", "farewells"});
  if (const auto encoding = table.find("encoding"))
    dialect.encoding = static_cast<Dialect::Encoding>(encoding->choice({"json", "msgpack", "msgpack-sequence"}));
  if (const auto prefix = table.find("prefix")) {
    dialect.prefix = prefix->bytes();
    dialect.numbered = strip_number(dialect.prefix, *prefix);
    if (dialect.binary() ? dialect.numbered : dialect.prefix.find_first_of("[{") != std::string::npos)
      prefix->fail("a text prefix holds no [ or {, and a MessagePack one no ${seq}");
  }
  if (const auto answer = table.find("answer")) {
    if (!strip_number(dialect.answer_prefix.emplace(answer->text()), *answer))
      answer->fail("expected a prefix that ends with ${seq}");
  }
  for (const auto& [beat, reply] : table.members_at("heartbeats")) dialect.heartbeats[beat] = reply.bytes();
  for (const Node& farewell : table.items_at("farewells")) {
    if (dialect.farewells.emplace_back(farewell.bytes()).empty()) farewell.fail("expected at least one byte");
  }
}

Utterance read_utterance(const Node& node, const Fields& variables) {
  if (!node.is_text()) return {Template(node.bytes())};
  read_template(node, variables);
  const std::string text = node.text();
  std::size_t start = text.find_first_of("[{");
  while (start != std::string::npos && start > 0 && text[start - 1] == '$') start = text.find_first_of("[{", start + 1);
  try {
    Utterance utterance{Template(text.substr(0, start))};
    if (start != std::string::npos) utterance.shape = Template(text.substr(start)).shape();
    return utterance;
  } catch (const std::invalid_argument& error) {
    node.fail(error.what());
  }
}

Expectation read_expectation(const Node& node) {
  return node.is_table() ? Expectation{.pattern = node.pattern()} : Expectation{.prefix = node.bytes()};
}

}  // namespace foulplay

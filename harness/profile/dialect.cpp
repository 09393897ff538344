#include "harness/model/examples.hpp"
#include "harness/model/unwrapped.hpp"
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

std::string some_text(const Node& node) {
  if (node.text().empty()) node.fail("expected at least one character");
  return node.text();
}

std::map<std::uint32_t, Cited> read_message_types(const Node& node, int type_bytes) {
  if (node.is_table() != (type_bytes > 0)) node.fail("`client` and `server` are both names, or both tables by number");
  if (!node.is_table()) return {{0, node.cited()}};
  std::map<std::uint32_t, Cited> types;
  for (const auto& [key, name] : node.members()) {
    const auto number = number_after("", key).value_or(-1);
    if (number < 0 || number >= std::int64_t{1} << (8 * type_bytes))
      name.fail("the key must be a number that fits `type_bytes`");
    types[static_cast<std::uint32_t>(number)] = name.cited();
  }
  return types;
}

void read_encoding(const Section& table, Dialect& dialect) {
  using enum Dialect::Encoding;
  if (const auto encoding = table.find("encoding"))
    dialect.encoding = static_cast<Dialect::Encoding>(
        encoding->choice({"json", "msgpack", "msgpack-sequence", "delimited", "protobuf"}));
  const auto only_if = [&](bool fits, std::string_view need, std::initializer_list<std::string_view> keys) {
    for (const std::string_view key : keys) {
      if (!fits && table.find(key)) table.at(key).fail("this goes with " + std::string(need));
    }
  };
  only_if(dialect.is_msgpack(), "MessagePack", {"integer_keys"});
  only_if(dialect.encoding == delimited, R"(encoding = "delimited")", {"separators"});
  only_if(dialect.encoding == protobuf, R"(encoding = "protobuf")", {"proto", "client", "server", "type_bytes"});
  only_if(!dialect.binary(), "text frames", {"between"});
  table.read("integer_keys", dialect.integer_keys, &Node::flag);
  table.read("between", dialect.between, some_text);
  if (const auto batched = table.find("batched"); batched && (batched->is_text() || batched->flag()))
    dialect.batched = batched->is_text() ? batched->pointer() : "";
  if (dialect.encoding == delimited) {
    for (const Node& separator : table.at("separators").items()) dialect.separators.push_back(some_text(separator));
    if (dialect.separators.empty() || dialect.separators.size() > 8) table.at("separators").fail("expected 1 to 8");
  }
  if (dialect.encoding != protobuf) return;
  ProtoFiles& proto = dialect.proto;
  for (const Node& file : table.at("proto").items()) proto.files.push_back(file.cited());
  proto.type_bytes = table.at("client").is_table() ? 1 : 0;
  only_if(proto.type_bytes > 0, "tables in `client` and `server`", {"type_bytes"});
  if (const auto width = table.find("type_bytes")) proto.type_bytes = width->integer(1, 4);
  proto.client = read_message_types(table.at("client"), proto.type_bytes);
  proto.server = read_message_types(table.at("server"), proto.type_bytes);
}

}  // namespace

void read_adapter(const Node& node, Dialect& dialect) {
  const Section table = node.table({"command", "options", "timeout"});
  AdapterCommand& command = dialect.adapter_command.emplace(AdapterCommand{table.at("command").whereabouts()});
  for (const Node& word : table.at("command").items()) command.words.push_back(word.text());
  if (command.words.empty()) table.at("command").fail("expected a program, and its arguments");
  for (const auto& [name, value] : table.members_at("options")) command.options[name] = value.to_json();
  if (const auto timeout = table.find("timeout")) command.timeout = from_ms(timeout->duration_ms());
}

std::string read_function(const Node& node, Dialect& dialect) {
  if (!dialect.adapter_command) node.fail("this names a function of an adapter's, so it needs [adapter]");
  dialect.adapter_command->named.push_back(node.cited());
  return some_text(node);
}

void read_keepalive(const Node& node, const Fields& variables, Dialect& dialect) {
  const Section table = node.table({"send", "every"});
  dialect.keepalive = {read_utterance(table.at("send"), variables), from_ms(table.at("every").duration_ms())};
}

void read_dialect(const Node& node, Dialect& dialect) {
  const Section table =
      node.table({"encoding", "prefix", "answer", "heartbeats", "keepalive", "farewells", "between", "batched",
                  "integer_keys", "separators", "proto", "client", "server", "type_bytes", "compression"});
  read_encoding(table, dialect);
  if (const auto prefix = table.find("prefix")) {
    dialect.prefix = prefix->bytes();
    dialect.numbered = strip_number(dialect.prefix, *prefix);
    if (!dialect.sends_json() ? dialect.numbered : dialect.prefix.find_first_of("[{") != std::string::npos)
      prefix->fail("a prefix before JSON holds no [ or {, and any other no ${seq}");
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

std::string read_packet(const Node& node) {
  if (!node.is_text()) return raw_symbol(node.bytes());
  node.text_template();
  return node.text();
}

void read_packets(const Node& node, const Fields& variables, Dialect& dialect) {
  for (const auto& [group, cases] : node.members()) {
    for (const Node& each : cases.items()) {
      std::vector<std::string>& packets = dialect.packets[group].emplace_back();
      for (const Node& packet : each.is_table() ? each.table({"send"}).at("send").items() : std::vector{each}) {
        // A profile may have replaced the join steps whose variables its base's packets use.
        if (packet.is_text() && !packet.place().starts_with("bases/")) read_template(packet, variables);
        packets.push_back(read_packet(packet));
      }
    }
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

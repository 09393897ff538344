#pragma once

#include <map>
#include <memory>

#include "harness/model/template.hpp"
#include "harness/model/time.hpp"
#include "harness/model/translators.hpp"

// The part of a profile that says how messages are put on the wire.
namespace foulplay {

// A message that is not a command. Without a prefix of its own, it takes the dialect's.
struct Utterance {
  Template prefix;
  std::optional<json::value> shape;
};

// Some text of the profile's, and the file, line and key at which it stands.
struct Cited {
  std::string text;
  std::string place;
};

struct ProtoFiles {
  std::vector<Cited> files;
  // The types of message, by the number that comes before each. Where none does, there is one, under 0.
  std::map<std::uint32_t, Cited> client;
  std::map<std::uint32_t, Cited> server;
  int type_bytes = 0;
};

struct AdapterCommand {
  std::string place;
  std::vector<std::string> words;
  json::object options;
  Time timeout = from_ms(10'000);
  std::vector<Cited> named;  // The functions that the profile calls.
  bool must_reduce = false;
};

// Everything above the wire sees a message as JSON. This is what lies around it, or stands for it.
struct Dialect {
  enum class Encoding : std::uint8_t { json, msgpack, msgpack_sequence, delimited, protobuf };
  struct Keepalive {
    Utterance send;
    Time every = 0;
  };

  Encoding encoding = Encoding::json;
  std::string prefix;
  bool numbered = false;                     // A command's sequence number follows the prefix.
  std::optional<std::string> answer_prefix;  // An answer's follows this.
  std::map<std::string, std::string, std::less<>> heartbeats;
  std::optional<Keepalive> keepalive;
  std::vector<std::string> farewells;
  std::string between;
  // The framework's own vocabulary, by group. Each case is one or more messages, as `Step::packets` has them.
  std::map<std::string, std::vector<std::vector<std::string>>> packets;
  std::optional<std::string> batched;  // Where a message may hold several.
  bool integer_keys = false;
  std::vector<std::string> separators;
  ProtoFiles proto;
  std::optional<AdapterCommand> adapter_command;

  // What a job makes of those last two.
  std::shared_ptr<const Schema> schema;
  std::shared_ptr<Adapter> adapter;
  Hooks hooks;

  bool is_msgpack() const { return encoding == Encoding::msgpack || encoding == Encoding::msgpack_sequence; }
  // The rest are about what a client sends.
  bool binary() const { return hooks.encode ? hooks.binary : is_msgpack() || encoding == Encoding::protobuf; }
  bool sends_json() const { return encoding == Encoding::json && !hooks.encode; }
  // Some JSON values have no form on this wire, or share one with others.
  bool lossy() const { return hooks.encode || encoding >= Encoding::delimited; }
  // Whether some messages are certain to be unreadable to the server.
  bool knows_malformed() const { return sends_json() || lossy(); }
};

}  // namespace foulplay

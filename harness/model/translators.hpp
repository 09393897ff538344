#pragma once

#include <memory>
#include <span>
#include <stdexcept>
#include <vector>

#include "harness/model/json.hpp"

// What translates for the codec, where a format is the user's to define. Messages cross as JSON text.
namespace foulplay {

// One message could not be translated. The next may be.
class Untranslatable : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

// What a server must make of a client's bytes.
struct Readback {
  enum class Kind : std::uint8_t { read, malformed, unknown };
  Kind kind = Kind::unknown;
  std::string text;
};

// The user's declarations of their messages. Any thread may use it.
class Schema {
 public:
  virtual ~Schema() = default;
  // Throws Untranslatable.
  virtual std::string encode(const json::value& message) const = 0;
  // Empty if it is not one of the server's messages.
  virtual std::string decode(std::string_view bytes) const = 0;
  virtual Readback read_back(std::string_view bytes) const = 0;
  // Bytes that a reader skips. At least so many, and if it can be, exactly.
  virtual std::string padding(std::size_t size) const = 0;
};

struct Hooks {
  bool decode = false;
  bool encode = false;
  bool readback = false;
  bool reduce = false;
  bool binary = false;
};

// The member under which the view that an adapter has reduced comes, as a message of its own.
inline constexpr std::string_view reduced_view = "$view";

// An adapter's side of one connection, for the thread that opened it. All but `read_back` throw Untranslatable.
class AdapterLink {
 public:
  struct Decoded {
    std::vector<std::string> messages;
    std::vector<std::string> replies;  // Frames.
  };
  virtual ~AdapterLink() = default;
  virtual Decoded decode(std::string_view frame) = 0;
  virtual std::string encode(std::string_view message) = 0;
  virtual Readback read_back(std::string_view frame) = 0;
  // The view; empty if it has not changed.
  virtual std::string reduce(std::string_view message, const json::value& me) = 0;
  virtual json::value ask(std::string_view name, const json::object& args, const json::object& view) = 0;
  // Notes the secrets among them, which the adapter may print.
  virtual void note_secrets(const json::object& variables) = 0;
};

// The user's program. When it fails, it asks the whole run to stop.
class Adapter {
 public:
  struct Failure {
    std::string cause;
    std::string output;  // Without the secrets that it is known to have seen.
  };
  virtual ~Adapter() = default;
  // Throws Untranslatable.
  virtual std::unique_ptr<AdapterLink> open(const json::object& variables) = 0;
  virtual std::optional<Failure> failure() const = 0;
};

}  // namespace foulplay

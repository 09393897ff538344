#pragma once

#include "harness/model/trial.hpp"
#include "harness/transport/frames.hpp"

// What trials are made of: frames as bytes, and changes to the text of a handshake.
namespace foulplay::bytes {

// For a frame's first byte.
inline constexpr unsigned text_fragment = 0x01;
inline constexpr unsigned compressed = 0x40;
inline constexpr unsigned last_fragment = 0x80;

inline std::string message(std::string_view payload, Framing framing = Framing::text) {
  FrameWriter writer;
  writer.message(payload, framing);
  return writer.buffer();
}

inline std::string frame(unsigned first_byte, std::string_view payload) {
  FrameWriter writer;
  writer.frame(first_byte, payload);
  return writer.buffer();
}

inline std::string control(Opcode opcode, std::string_view payload) {
  return frame(last_fragment | static_cast<unsigned>(opcode), payload);
}

inline std::string repeated(std::string_view some, std::size_t times) {
  std::string all;
  while (times-- > 0) all += some;
  return all;
}

using Corrupt = std::function<void(std::string&)>;

// Gives the header another value, or with none takes it out.
inline Corrupt header(const std::string& name, const std::optional<std::string>& value) {
  return [=](std::string& request) {
    if (const std::size_t start = request.find("\r\n" + name + ':'); start != std::string::npos)
      request.erase(start, request.find("\r\n", start + 2) - start);
    if (value) request.insert(request.find("\r\n"), "\r\n" + name + ": " + *value);
  };
}

inline Corrupt path(const std::string& target) {
  return [=](std::string& request) { request.replace(0, request.find(" HTTP/"), "GET " + target); };
}

inline std::vector<Trial> of_family(const std::string& family, std::vector<Trial> trials) {
  for (Trial& trial : trials) {
    if (trial.family.empty()) trial.family = trial.demand == Trial::Demand::fail_connection ? "bad frames" : family;
  }
  return trials;
}

}  // namespace foulplay::bytes

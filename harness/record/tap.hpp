#pragma once

#include "harness/record/digest.hpp"
#include "harness/record/har_file.hpp"

namespace foulplay {

// Reads the bytes of one connection as they pass, as HTTP and then as WebSocket. It never holds them up: what it cannot
// read, it says so of, and then leaves alone.
class Tap {
 public:
  // `origin` is the server's, such as "http://127.0.0.1:8080".
  Tap(std::string origin, HarFile& har, Digest& digest);
  ~Tap();

  // No bytes stand for the end.
  void take(bool from_client, std::string_view bytes);

 private:
  class Reader;
  std::unique_ptr<Reader> reader_;
  Digest& digest_;
};

}  // namespace foulplay

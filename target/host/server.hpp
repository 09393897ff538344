#pragma once

#include <string>

#include "target/ingress/limits.hpp"

namespace target::host {

struct Settings {
  std::string address = "127.0.0.1";
  std::uint16_t port = 8080;
  std::string record_folder;
  ingress::Limits limits;
};

bool is_loopback(const std::string& address);

// Serves until SIGINT or SIGTERM.
void serve(const Settings& settings);

}  // namespace target::host

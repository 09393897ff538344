#pragma once

#include "harness/oracle/oracle.hpp"

namespace foulplay {

// The fields of a message that hold what a probe planted, each with its value.
using Plantings = std::set<std::pair<std::string, std::string>>;
Plantings planted_fields(std::string_view message);

// Notes what the server did that the profile neither allows nor forbids.
class Leads {
 public:
  explicit Leads(const OracleContext& context);

  void hear(const Heard& heard);
  void note(const Round& round);

 private:
  void note_oddity(const Round& round, const Order& order);
  void note_echoes(const Order& order);
  void note_windfalls(const Round& round, const Order& order);
  void add(const Order& order, std::string what);

  const OracleContext& context_;
  Fields login_data_;  // The variables that a login hands out, and that the profile does not call secret.
  std::set<std::pair<int, Plantings::value_type>> echoed_;  // In this round, with the seat that heard each.
};

}  // namespace foulplay

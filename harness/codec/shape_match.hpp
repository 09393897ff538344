#pragma once

#include "harness/codec/symbols.hpp"
#include "harness/model/history.hpp"

namespace foulplay {

// How a JSON value departs from the envelope or the command that it is meant to be.
class ShapeMatch {
 public:
  // `command` is null for the envelope and for pings.
  ShapeMatch(const Situation& situation, const Command* command, const json::value& shape, const json::value& value);

  Invocation call;
  std::optional<std::int64_t> seq;
  std::string schema_fault;  // The first thing that a strict server would close for.
  bool unclear = false;      // Even a strict server may take it either way.
  int departures = 0;

 private:
  void match(const json::value& shape, const json::value* value, const std::string& pointer);
  void match_members(const json::object& shape, const json::object& members, const std::string& pointer);
  void match_items(const json::array& shape, const json::array& items, const std::string& pointer);
  void match_hole(std::string_view name, const json::value* value, const std::string& pointer);
  void match_fixed(const json::value& expected, const json::value* value, const std::string& pointer, bool free);
  void match_slot(const Slot& slot, const json::value* value);
  void match_value(const Slot& slot, const json::value* value);
  void match_fields(const Slot& slot, const json::value& item);
  void match_item(const Slot& slot, const json::value& item);
  void match_scalar(const Slot& slot, const json::value& item);
  bool is_integer(const json::value& value, std::string_view where);
  void note_claims(const json::value& value);
  void depart(std::string_view what, std::string_view where);
  void foul(Foul kind, const Slot& slot);
  void foul(Foul kind, std::string_view where);

  const Situation& situation_;
  const Command* command_;
};

}  // namespace foulplay

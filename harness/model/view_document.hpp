#pragma once

#include "harness/model/view.hpp"

// A view as the one document that a profile's conditions and pointers lead into.
namespace foulplay {

// Balances and values by name, and under /my/GROUP the seat's first entity.
json::value brief_document(const StateFormat& format, const View& view);
// Also each group's entities: by id under /GROUP, and the seat's own as a list under /own/GROUP.
const json::value& full_document(const StateFormat& format, const View& view);

// A call as one seat's view has it: that document, with what each slot names under /slots.
class CallInView {
 public:
  CallInView(const Profile& profile, const Views& views, int seat, const Command& command, const json::object& args);

  Condition::Reading requirement() const { return command_.requirement.read(document_, holes_); }
  // Whether the command's `ensures` holds, with the same call in an earlier view under /before.
  Condition::Reading outcome(const CallInView& before) const;
  // The numbers that the requirement compares this slot with.
  std::vector<double> bounds_of(const Slot& slot) const;

  // Each is empty where the view does not show it.
  std::vector<double> position() const;
  std::vector<double> target() const;

 private:
  const Profile& profile_;
  const Command& command_;
  json::value document_;
  json::object holes_;
};

// The first of the conditions that holds for the call. It spares the whole document where they read only /slots.
const Condition* first_that_holds(std::span<const Condition> conditions, const Profile& profile, const Views& views,
                                  int seat, const Command& command, const json::object& args);

// What the pointer leads to in that document, such as the names of a roster.
Fields names_at(const StateFormat& format, const View& view, const std::string& pointer);

json::object holes_of(const View& view);

using Point = std::vector<double>;
// Empty where the view does not show it.
Point position_of(const Profile& profile, const View& view);
double distance_between(const Movement& movement, const Point& from, const Point& to);

// The amount of each kind. One that is no number is NaN.
using Holding = std::map<std::string, double>;
void add_item(const Store& store, const Selection::Item& item, Holding& holding);
Holding in_hand(const Stock& stock, const json::value& document);

}  // namespace foulplay

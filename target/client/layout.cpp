#include "target/client/layout.hpp"

#include "target/commands/commands.hpp"

namespace target::client {
namespace {

Member member_like(const commands::Flag& /*flag*/) { return {.type = Member::Type::flag}; }
Member member_like(const commands::Id& /*id*/) { return {.type = Member::Type::id}; }
Member member_like(const commands::Position& /*position*/) { return {.type = Member::Type::point}; }

template <int Low, int High>
Member member_like(const commands::Integer<Low, High>& /*integer*/) {
  return {.type = Member::Type::integer};
}

template <const auto& Choices>
Member member_like(const commands::Choice<Choices>& /*choice*/) {
  return {.type = Member::Type::choice, .choices = Choices};
}

template <class Item, std::size_t Least, std::size_t Most>
Member member_like(const commands::List<Item, Least, Most>& /*list*/) {
  Member member = member_like(Item{});
  member.list = true;
  return member;
}

template <class Command>
Layout declared_layout() {
  Layout layout{Command::declaration().traits.name, {{"seq"}}};
  const Command blank{};
  commands::for_each_field(blank, [&](const auto& field, const auto& value) {
    Member& member = layout.members.emplace_back(member_like(value));
    member.name = field.name;
    member.optional = field.optional;
  });
  return layout;
}

}  // namespace

std::span<const Layout> message_layouts() {
  static const std::vector<Layout> layouts{
      {"hello", {{"token", Member::Type::text}}},
      {"commands",
       {{.name = "tick", .optional = true},
        {.name = "ownerId", .type = Member::Type::choice, .choices = commands::seat_names, .optional = true},
        {.name = "cmds", .type = Member::Type::command, .list = true}}},
      {"ping", {{"n"}}}};
  return layouts;
}

std::span<const Layout> command_layouts() {
  static const auto layouts = []<class... Each>(std::variant<Each...>*) {
    return std::array{declared_layout<Each>()...};
  }(static_cast<commands::Command*>(nullptr));
  return layouts;
}

}  // namespace target::client

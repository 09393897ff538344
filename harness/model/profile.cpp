#include "harness/model/profile.hpp"

namespace foulplay {

std::string personal(std::string pointer, std::string_view me) {
  const std::size_t at = pointer.find(me_hole);
  return at == std::string::npos ? pointer : pointer.replace(at, me_hole.size(), child_pointer("", me).substr(1));
}

const Slot* Command::slot(std::string_view slot_name) const {
  const int index = index_by_name(slots, slot_name);
  return index == none ? nullptr : &slots[index];
}

int Profile::command_index(std::string_view command_name) const { return index_by_name(commands, command_name); }

std::string describe_endings(const Endings& endings) {
  std::string text;
  for (const int ending : endings) {
    if (!text.empty()) text += " or ";
    if (ending == ignored) {
      text += "the connection left open";
    } else if (ending == dropped) {
      text += "a drop with no close frame";
    } else {
      text += ending == closed_without_code ? "a close with no code" : "close " + std::to_string(ending);
    }
  }
  return text;
}

}  // namespace foulplay

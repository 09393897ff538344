// Which members of which messages are state.
#include <boost/algorithm/string/replace.hpp>

#include "harness/draft/study.hpp"
#include "harness/model/profile.hpp"

namespace foulplay {
namespace {

using Samples = std::vector<const RecordedMessage*>;

// A member that every message of a kind has.
struct Member {
  std::string name;
  std::string pointer;
  bool is_own = false;  // It lies in an object that is about the reader.
};

bool names_a_balance(std::string_view name) {
  return hints_at(name, {"gold", "coin", "money", "credit", "cash", "mana", "energy", "wood", "gem", "gems", "balance",
                         "chips", "ore"});
}

class KindOfMessage {
 public:
  KindOfMessage(const Study& study, Samples samples) : study_(study), samples_(std::move(samples)) {
    list_members("", false);
  }

  const RecordedMessage& sample() const { return *samples_.front(); }

  // It tells of one thing that somebody did, and not of how things stand.
  bool is_news() const {
    const auto is_about_a_deed = [&](const RecordedMessage* message) {
      const RecordedMove* cause = study_.cause(message);
      const auto tells_of_it = [&](const Member& member) {
        const json::value& value = *study_.find(*message, member.pointer);
        if (member.is_own || value.is_structured() || value.is_bool() || is_blank(value)) return false;
        bool echoes = false;
        if (cause != nullptr && !study_.variables.contains(text_of(value))) {
          for_each_leaf(cause->sent->body, [&](const std::string& pointer, const json::value& sent) {
            echoes |= name_at(pointer) == member.name && sent == value && pointer != study_.seq;
          });
        }
        return echoes || (value.is_string() && study_.names.contains(text_of(value)) &&
                          !hints_at(member.name, {"turn", "current", "active", "host", "owner", "leader", "winner",
                                                  "moderator", "admin", "you", "me"}));
      };
      return std::ranges::any_of(members, tells_of_it) || std::ranges::any_of(labels_, tells_of_it);
    };
    return std::ranges::count_if(samples_, is_about_a_deed) * 2 > std::ssize(samples_);
  }

  bool varies(const Member& member) const {
    std::map<int, const json::value*> last;
    return std::ranges::any_of(samples_, [&](const RecordedMessage* message) {
      const json::value* value = study_.find(*message, member.pointer);
      return *last.try_emplace(study_.player(*message), value).first->second != *value;
    });
  }

  // At some moment two players were told different things of it, or no two were ever told of it at once.
  bool is_personal(const Member& member) const {
    std::ptrdiff_t alike = 0;
    std::ptrdiff_t unlike = 0;
    for (auto message = samples_.begin(); message + 1 < samples_.end(); ++message) {
      const RecordedMessage& next = **(message + 1);
      if (next.connection == (*message)->connection || next.at - (*message)->at > 0.03) continue;
      ++(*study_.find(next, member.pointer) == *study_.find(**message, member.pointer) ? alike : unlike);
    }
    // What all are told may change between one player's message and the next's.
    return alike * 8 < std::ssize(samples_) || (unlike > 0 && (member.is_own || names_a_balance(member.name)));
  }

  // Other matches change a list that a query brings.
  bool is_a_listing() const {
    return std::ranges::all_of(samples_, [&](const RecordedMessage* message) {
      return study_.cause(message) != nullptr && hints_at(study_.cause(message)->kind(), {"list", "search", "browse"});
    });
  }

  // Fills in the group's id and owner, if the member is a collection whose entities say whose they are.
  bool is_group(const Member& member, StatePart& group) const {
    for (const RecordedMessage* message : samples_) {
      const json::value& value = *study_.find(*message, member.pointer);
      const json::value* entity = value.is_array() && !value.get_array().empty() ? &value.get_array().front()
                                  : value.is_object() && !value.get_object().empty()
                                      ? &value.get_object().begin()->value()
                                      : nullptr;
      if (entity == nullptr || !entity->is_object() || (value.is_array() && !entity->get_object().contains("id")))
        continue;
      for (const auto& [key, field] : entity->get_object()) {
        if (field.is_structured() || !study_.names.contains(text_of(field)) ||
            hints_at(key, {"from", "to", "sender", "target", "host"}))
          continue;
        if (hints_at(key, {"owner", "player", "seat", "user", "captain"}) ||
            (group.owner.empty() && (field.is_string() || (key == "id" && hints_at(member.name, {"player"})))))
          group.owner = child_pointer("", key);
      }
      group.id = entity->get_object().contains("id") ? "/id" : "key";
      if (!group.owner.empty()) return true;
    }
    return false;
  }

  std::vector<Member> members;

 private:
  bool is_in_all(const std::string& pointer) const {
    return std::ranges::all_of(
        samples_, [&](const RecordedMessage* message) { return study_.find(*message, pointer) != nullptr; });
  }

  bool is_about_the_reader(const std::string& pointer) const {
    const std::string name = name_at(pointer);
    return name == "me" || name == "self" || name == "you" ||
           std::ranges::all_of(samples_, [&](const RecordedMessage* message) {
             const json::value* id = study_.find(*message, pointer + "/id");
             return id != nullptr && text_of(*id) == study_.last_names[study_.player(*message)] &&
                    hints_at(name, {"player", "client", "user", "value", "char"});
           });
  }

  void list_members(const std::string& parent, bool is_own) {
    constexpr std::size_t most_members = 64;
    const json::value& node = *study_.find(sample(), parent);
    std::vector<std::string> keys;
    for (std::size_t index = 0; node.is_array() && index < std::min(node.get_array().size(), most_members); ++index)
      keys.push_back(std::to_string(index));
    for (const auto& member : node.is_object() ? node.get_object() : json::object()) keys.emplace_back(member.key());
    for (const std::string& key : keys) {
      const std::string pointer = child_pointer(parent, key);
      if (members.size() == most_members || sample().tag.contains(pointer) || key.find("${") != std::string::npos ||
          !is_in_all(pointer))
        continue;
      const json::value& value = *study_.find(sample(), pointer);
      const bool is_envelope =
          node.is_array() ||
          std::set<std::string>{"data", "payload", "state", "body", "d", "p", "gameState"}.contains(key);
      const std::string own_entry = pointer + '/' + std::string(me_hole);
      if (value.is_object() && (is_envelope || is_about_the_reader(pointer))) {
        list_members(pointer, is_own || is_about_the_reader(pointer));
        continue;
      }
      if (value.is_object() && !study_.names.empty() && is_in_all(own_entry) &&
          study_.find(sample(), own_entry)->is_object())
        list_members(own_entry, false);
      const std::string name = node.is_array() ? name_at(sample().kind) + (key == "1" ? "" : key) : name_at(pointer);
      const bool is_clock = hints_at(name, {"time", "tick", "seq", "frame", "now", "ts", "version"}) &&
                            (value.is_number() || value.is_null());
      const bool is_label = value.is_primitive() && (words_of(name).empty() || words_of(name).back() == "id") &&
                            !hints_at(name, {"host", "current", "turn", "moderator"});
      if (!is_clock && !names_a_credential(name) && (!study_.me || study_.me->pointer != pointer))
        (is_label ? labels_ : members).push_back({name, pointer, is_own});
    }
  }

  const Study& study_;
  Samples samples_;
  std::vector<Member> labels_;  // Ids, which are no state.
};

StatePart* part_named(Study& study, const std::string& name) {
  const auto found = std::ranges::find_if(study.parts, [&](const StatePart& part) {
    return part.name == (part.type == StatePart::Type::group ? singular(name) : name);
  });
  return found == study.parts.end() ? nullptr : &*found;
}

void add_parts(Study& study, const KindOfMessage& kind) {
  constexpr std::size_t most_parts = 32;
  const bool has_changes = std::ranges::any_of(kind.members, [&](const Member& each) { return kind.varies(each); });
  for (const Member& member : kind.members) {
    StatePart part{.name = member.name};
    const json::value& value = *study.find(kind.sample(), member.pointer);
    if (kind.is_group(member, part)) {
      part.type = StatePart::Type::group;
      part.name = singular(part.name);
    } else if (value.is_number() && names_a_balance(member.name)) {
      part.type = StatePart::Type::balance;
    } else if (!kind.varies(member) &&
               !(has_changes && (names_a_phase(member.name) || hints_at(member.name, {"host", "moderator"})))) {
      continue;
    }
    part.is_private = part.type != StatePart::Type::group && study.first_connections.size() > 1 && !value.is_bool() &&
                      member.pointer.find(me_hole) == std::string::npos && kind.is_personal(member);
    const bool is_reserved =
        std::set<std::string>{"my", "own", "slots", "before", "me", "new", "gone"}.contains(part.name);
    if (!is_reserved && study.parts.size() < most_parts && part_named(study, part.name) == nullptr &&
        part_named(study, member.name) == nullptr)
      study.parts.push_back(std::move(part));
  }
}

// One number with a balance's name may be an amount, so news needs more to go by.
void add_sources(Study& study, const KindOfMessage& kind) {
  const bool is_news = kind.is_news();
  const auto known =
      std::ranges::count_if(kind.members, [&](const Member& each) { return part_named(study, each.name) != nullptr; });
  for (const Member& member : kind.members) {
    StatePart* part = part_named(study, member.name);
    if (part == nullptr) continue;
    const json::value& value = *study.find(kind.sample(), member.pointer);
    const bool is_lone = part->type == StatePart::Type::group && member.name == part->name && value.is_object() &&
                         value.get_object().contains("id");
    if (!is_lone && (!is_news || (known > 1 && value.is_structured())))
      part->sources.try_emplace(kind.sample().kind, StatePart::Source{&kind.sample(), member.pointer});
  }
}

}  // namespace

void find_state(Study& study) {
  constexpr std::size_t most_kinds = 200;
  std::map<std::string, Samples> samples;
  for (const RecordedMessage& message : study.recording.messages) {
    const RecordedMove* cause = study.cause(&message);
    const bool refuses = cause != nullptr && cause->refused && message.connection == cause->sent->connection;
    if (!message.sent && !message.tag.empty() && !refuses && study.player(message) != none &&
        (samples.size() < most_kinds || samples.contains(message.kind)))
      samples[message.kind].push_back(&message);
  }
  std::vector<KindOfMessage> kinds;
  for (auto& [name, alike] : samples) {
    if (KindOfMessage kind(study, std::move(alike)); !kind.is_a_listing()) kinds.push_back(std::move(kind));
  }
  for (const KindOfMessage& kind : kinds) {
    if (!kind.is_news()) add_parts(study, kind);
  }
  for (const KindOfMessage& kind : kinds) add_sources(study, kind);
  std::erase_if(study.parts, [](const StatePart& part) { return part.sources.empty(); });
}

}  // namespace foulplay

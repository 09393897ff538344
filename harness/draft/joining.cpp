// [[match]] and [[join]], from the way in of the first player and of the second.
#include <boost/algorithm/string/case_conv.hpp>

#include "harness/draft/join_values.hpp"

namespace foulplay {
namespace {

class JoinDrafter : JoinValues {
 public:
  explicit JoinDrafter(Study& study) : JoinValues(study) {}

  void draft() {
    if (recording_.wire == RecordedWire::colyseus) return define_colyseus();
    // The first pass learns what each step must capture for the later ones.
    steps();
    unshown_ = unshown_credential();
    study_.sections += steps();
    if (study_.me && !captured_me_) study_.captures_me_late = study_.me->message != nullptr;
    if (study_.has_credential) study_.guessed("join");
    if (recording_.is_socketio()) define_socketio();
    if (!match_name_.empty())
      study_.top.set("match_name", json::string(match_name_), "each match gets a name of this shape");
    for (const auto& [name, fresh] : supplied_)
      study_.secrets.set(
          name, fresh ? json::object{{"fresh", true}} : json::object{{"env", "GAME_" + boost::to_upper_copy(name)}});
  }

 private:
  void set_role(DraftTable& step, std::string_view role) {
    if (!role.empty()) step.set("by", json::string(role));
    study_.joins_by_role |= !role.empty() && role != "member";
    study_.joins_a_room |= !role.empty();
  }

  std::string http_step(const RecordedRequest& request, std::string_view header, std::string_view role) {
    DraftTable step{std::string(header)};
    set_role(step, role);
    signs_up_ = hints_at(request.path, {"register", "signup", "guest"});
    step.set(boost::to_lower_copy(request.method), json::string(target_of(request)),
             request.origin == socket_->origin ? "" : "it went to another host or port, which needs a whole URL here");
    add_headers(request, step);
    if (request.writes() && !request.form.empty()) {
      step.set("headers.content-type", "application/x-www-form-urlencoded");
      step.set("body", json::string(query_of(request.form, true)));
    } else if (request.writes() && !request.body.is_null()) {
      step.set("body", json::string(body_of(request.body)));
    }
    signs_up_ = false;
    add_captures(&request, step);
    return step.text();
  }

  std::string http_steps() {
    std::string matches;
    std::string joins;
    std::vector<const RecordedRequest*> guests = study_.logins[guest_];
    for (const RecordedRequest* request : study_.logins[0]) {
      const auto twin = std::ranges::find_if(guests, [&](const RecordedRequest* other) {
        return other->method == request->method && target_of(*other) == target_of(*request);
      });
      const bool is_one_for_all =
          guest_ != 0 && twin != guests.end() && *twin == request &&
          std::ranges::count_if(guests, [&](const auto* other) { return other->path == request->path; }) == 1;
      const bool is_the_hosts =
          std::ranges::any_of(wanted_[request], [&](const auto& entry) { return is_personal(*entry.second); }) ||
          (study_.me && study_.me->request == request);
      if (is_one_for_all && !is_the_hosts) {
        matches += http_step(*request, "[[match]]", "");
        has_match_ = true;
      } else {
        joins += http_step(*request, "[[join]]", is_one_for_all || twin == guests.end() ? "host" : "");
      }
      std::erase_if(guests, [&](const RecordedRequest* other) {
        return other->method == request->method && target_of(*other) == target_of(*request);
      });
    }
    for (const RecordedRequest* request : guests) joins += http_step(*request, "[[join]]", "guest");
    return matches + joins;
  }

  // A credential that a login handed out, and that nothing recorded sends.
  std::string unshown_credential() {
    std::string hole;
    if (study_.logins[0].empty() || !wanted_[study_.logins[0].back()].empty()) return hole;
    for_each_leaf(study_.logins[0].back()->response, [&](const std::string& pointer, const json::value& value) {
      if (hole.empty() && value.is_string() && names_a_credential(name_at(pointer)))
        hole = hole_for(pointer, value, false).value_or("");
    });
    return hole;
  }

  void open_socket(DraftTable& step) {
    step.set("connect", json::string(target_of(*socket_)));
    add_headers(*socket_, step);
    if (!unshown_.empty())
      step.set("headers.authorization", json::string("Bearer " + unshown_), "browsers leave this header out of a HAR");
  }

  // What answered the nth greeting, or the connection itself. One that has something to capture comes first.
  const RecordedMessage* answer_to(int connection, std::size_t nth) {
    const auto& greetings = study_.greetings[connection];
    const RecordedMessage* first = nullptr;
    const double from = nth < greetings.size() ? greetings[nth]->at : recording_.connections[connection].request.at;
    const double until = nth + 1 < greetings.size() ? greetings[nth + 1]->at : seated_by(connection);
    const RecordedMessage* me = study_.me ? study_.me->message : nullptr;
    for (const RecordedMessage& message : recording_.messages) {
      constexpr double prompt = 0.25;
      if (message.sent || message.connection != connection || message.tag.empty() || message.at < from ||
          message.at > until)
        continue;
      if (!wanted_[&message].empty() || (me != nullptr && me->kind == message.kind && me->at <= seated_by(0)))
        return &message;
      if (first == nullptr && message.at - from < prompt && !greetings.empty()) first = &message;
    }
    return first;
  }

  std::string greeting_text(const RecordedMessage& message) {
    greeting_ = &message;
    const std::string body = body_of(message.body);
    greeting_ = nullptr;
    return (recording_.is_socketio() ? "42" + recording_.space + (message.number.empty() ? "" : "0") : "") + body;
  }

  void greet(DraftTable& step, int connection, std::size_t nth, std::string_view role) {
    if (nth < study_.greetings[connection].size())
      step.set("send", json::string(study_.last_greeting = greeting_text(*study_.greetings[connection][nth])));
    if (const RecordedMessage* answer = answer_to(connection, nth)) {
      step.set("await", answer->tag);
      const RecordedMessage* me = study_.me ? study_.me->message : nullptr;
      add_captures(
          me != nullptr && connection != 0 && me->kind == answer->kind && me->at <= seated_by(0) && wanted_[me].empty()
              ? me
              : answer,
          step);
    }
    set_role(step, role);
  }

  std::string socket_steps() {
    std::string text;
    DraftTable step("[[join]]");
    if (!recording_.is_socketio()) open_socket(step);
    const auto finish = [&] { text += std::exchange(step, DraftTable("[[join]]")).text(); };
    const auto& hosts = study_.greetings[0];
    const auto& guests = study_.greetings[guest_];
    for (std::size_t nth = 0; nth < std::max<std::size_t>(hosts.size(), 1); ++nth) {
      const bool differs =
          nth < std::min(hosts.size(), guests.size()) && greeting_text(*hosts[nth]) != greeting_text(*guests[nth]);
      const bool names_the_room = nth < hosts.size() && (has_match_ || study_.joins_by_role);
      greet(step, 0, nth, differs ? "host" : names_the_room ? "member" : "");
      finish();
      if (differs) greet(step, guest_, nth, "guest");
      finish();
    }
    return text;
  }

  std::string steps() {
    study_.joins_by_role = study_.joins_a_room = has_match_ = false;

    // These only tell which values the guest needs.
    target_of(recording_.connections[guest_].request);
    body_of(recording_.connections[guest_].auth);
    body_of(recording_.connections[0].auth);
    DraftTable unused;
    add_headers(*socket_, unused);
    const std::string requests = http_steps();
    return requests + socket_steps();
  }

  void define_socketio() {
    RecordedRequest::Pairs query = socket_->query;
    std::erase_if(query, [](const auto& param) {
      return std::set<std::string>{"EIO", "transport", "sid", "t", "b64"}.contains(param.first);
    });
    const json::value& auth = recording_.connections[0].auth;
    study_.top.set("extends", recording_.wire == RecordedWire::socketio ? "socketio" : "socketio2");
    study_.definitions.set("path", json::string(socket_->path));
    if (!query.empty()) study_.definitions.set("query", json::string('&' + query_of(query)));
    if (!recording_.space.empty()) study_.definitions.set("namespace", json::string(recording_.space));
    if (auth.is_object() && !auth.get_object().empty()) study_.definitions.set("auth", json::string(body_of(auth)));
  }

  void define_colyseus() {
    study_.top.set("extends", "colyseus");
    const auto request = std::ranges::find_if(
        recording_.requests, [](const RecordedRequest& each) { return each.path.starts_with("/matchmake/"); });
    study_.definitions.set(
        "room",
        json::string(request == recording_.requests.end() ? "" : request->path.substr(request->path.rfind('/') + 1)));
    study_.me.reset();
    study_.names.clear();
  }

  bool has_match_ = false;
  std::string unshown_;
};

}  // namespace

void draft_joining(Study& study) { JoinDrafter(study).draft(); }

}  // namespace foulplay

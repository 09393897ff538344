#include <fmt/core.h>

#include "harness/profile/sections.hpp"

namespace foulplay {
namespace {

constexpr auto verbs = std::to_array<std::string_view>({"get", "post", "put", "patch", "connect"});
constexpr auto methods = std::to_array<std::string_view>({"GET", "POST", "PUT", "PATCH", "GET"});

void read_secrets(const Section& table, const Captures& captures, JoinStep& step, Profile& profile) {
  for (const Node& secret : table.items_at("secret")) {
    if (!captures.contains(secret.text()) && (step.connects || !secret.text().starts_with(cookie_mark)))
      secret.fail("this step captures no \"" + secret.text() + "\"");
    step.secrets.insert(secret.text());
    profile.secrets.insert(secret.text());
  }
}

// A secret is a credential once a step on the way to a seat sends it.
Template read_sent(const Node& node, const Fields& variables, Profile& profile, bool joins) {
  Template text = read_template(node, variables);
  for (const std::string& name : text.names()) {
    if (joins && profile.secrets.contains(name) && !profile.handed_out_late.contains(name))
      profile.credentials.insert(name);
  }
  return text;
}

// What a step for some roles captures is for all, unless it is the seat's own name or secret.
Roles read_by(const Section& table, const Captures& captures, Profile& profile) {
  const auto by = table.find("by");
  if (!by) return 0;
  const Roles roles = read_roles(*by, profile);
  for (int index = 0; const Role& role : profile.roles) {
    if ((roles & bit(index++)) != 0 && role.count == 0)
      by->fail("the game deals " + role.name + " only after the joining, so give it a `count`");
  }
  for (const auto& [name, pointer] : captures) {
    if (name != "me" && name != "last_seq" && !profile.secrets.contains(name)) profile.shared.insert(name);
  }
  if (!profile.room) profile.room.emplace();
  return roles;
}

Greeting::Occasion read_occasion(const Section& table, const Profile& profile) {
  using enum Greeting::Occasion;
  const auto is_set = [&](std::string_view key) { return table.find(key) && table.at(key).flag(); };
  if (is_set("signup") && (is_set("again") || !table.find("await")))
    table.at("signup").fail("this goes with `await`, and not with `again`");
  if (is_set("signup")) return signup;
  // On the step that connects, it says only what is so anyway.
  if (!is_set("again") || table.find("connect")) return always;
  if (std::ranges::count(profile.greetings, signup, &Greeting::occasion) == 0)
    table.at("again").fail("on the socket, this needs an earlier step with `signup`");
  return again;
}

void read_greeting(const Section& table, Fields& variables, JoinStep& step, Profile& profile) {
  Greeting greeting{.name = "the join step at " + table.place()};
  greeting.occasion = read_occasion(table, profile);
  if (const auto send = table.find("send")) {
    if (send->is_text()) read_sent(*send, variables, profile, true);
    if (send->is_text() && greeting.occasion == Greeting::Occasion::again) {
      for (const std::string& name : read_template(*send, variables).names()) {
        if (profile.secrets.contains(name)) profile.credentials.insert(name);
      }
    }
    greeting.send = read_utterance(*send, variables);
  }
  table.read("await", greeting.await, read_expectation);
  greeting.captures = read_captures(table, variables);
  if (!greeting.captures.empty() && !greeting.await)
    table.fail("a socket's step captures from the message that `await` matches");
  read_secrets(table, greeting.captures, step, profile);
  greeting.by = read_by(table, greeting.captures, profile);
  for (const auto& [name, pointer] : greeting.captures) {
    step.captures[name] = pointer;
    profile.handed_out_late.insert(name);
  }
  if (greeting.send || greeting.await) profile.greetings.push_back(std::move(greeting));
}

void read_request(const Section& table, const Node& target, JoinStep& step,
                  const std::function<Template(const Node&)>& read) {
  const std::string path = target.text();
  if (path.find_first_of("\r\n") != std::string::npos ||
      (!path.starts_with('/') && !path.starts_with("${") && path.find("://") == std::string::npos))
    target.fail("expected a path that starts with /, or a whole URL, on one line");
  step.target = read(target);
  for (const auto& [name, value] : table.members_at("headers")) {
    if ((name + value.text()).find_first_of("\r\n") != std::string::npos)
      value.fail("a header cannot hold a line break");
    step.headers.emplace_back(name, read(value));
  }
}

JoinStep read_join_step(const Node& node, Fields& variables, Profile& profile, bool joins) {
  const Section table = node.table({"get", "post", "put", "patch", "connect", "body", "headers", "send", "await",
                                    "capture", "secret", "again", "by", "seats", "signup"});
  const auto given = [&](std::string_view verb) { return table.find(verb).has_value(); };
  if (std::ranges::count_if(verbs, given) != 1)
    node.fail("a step needs exactly one of get, post, put, patch and connect");
  const auto* verb = std::ranges::find_if(verbs, given);
  const Node target = table.at(*verb);
  JoinStep step{.name = fmt::format("{} {} ({})", *verb, target.text(), target.place()),
                .connects = *verb == "connect",
                .method = std::string(methods.at(verb - verbs.begin()))};
  read_request(table, target, step, [&](const Node& sent) { return read_sent(sent, variables, profile, joins); });
  if (const auto body = table.find("body")) {
    if (step.method == "GET") body->fail("only a post, put or patch step has a body");
    step.body = read_sent(*body, variables, profile, joins);
  }
  for (const std::string_view key : {"send", "await", "signup"}) {
    if (!step.connects && given(key)) table.at(key).fail("only a connect step, or one after it, has this key");
  }
  if (given("by") && (!joins || (step.connects && !given("send") && !given("await"))))
    table.at("by").fail(joins ? "every seat connects; `by` here is for this step's `send` and `await`"
                              : "a match step is for no seat; move it to [[join]]");
  if (const auto seats = table.find("seats")) {
    if (!joins || step.connects) seats->fail("only an HTTP step of [[join]] has this key");
    step.seats = static_cast<JoinStep::Seats>(seats->choice({"all", "first", "rest"}));
  }
  if (step.connects) {
    read_greeting(table, variables, step, profile);
    return step;
  }
  table.read("again", step.again, &Node::flag);
  step.captures = read_captures(table, variables);
  read_secrets(table, step.captures, step, profile);
  step.by = read_by(table, step.captures, profile);
  for (const std::string& name : step.secrets) {
    if (joins && name.starts_with(cookie_mark)) profile.credentials.insert(name);
  }
  return step;
}

void declare_given_secrets(const Section& root, Fields& variables, Profile& profile) {
  for (const auto& [name, node] : root.members_at("secrets")) {
    const Section table = node.table({"env", "file", "fresh"});
    GivenSecret secret{.name = name, .place = node.place() + ": secrets." + name};
    table.read("env", secret.variable, &Node::text);
    table.read("file", secret.file, &Node::text);
    table.read("fresh", secret.fresh, &Node::flag);
    if (node.members().size() != 1 || (secret.variable.empty() && secret.file.empty() && !secret.fresh))
      node.fail("a secret needs exactly one of env, file and fresh");
    profile.given_secrets.push_back(std::move(secret));
    profile.secrets.insert(name);
    variables.insert(name);
  }
}

}  // namespace

Captures read_captures(const Section& table, Fields& variables) {
  Captures captures;
  for (const auto& [name, pointer] : table.members_at("capture")) {
    for (const Node& each : pointer.items()) {
      if (!each.text().starts_with("header:") && !each.text().starts_with("cookie:")) each.pointer();
      captures[name].push_back(read_template(each, variables));
    }
    if (!captures.contains(name)) pointer.fail("expected at least one pointer");
  }
  for (const auto& [name, pointer] : captures) variables.insert(name);
  return captures;
}

JoinStep read_fetch(const Section& table, const Fields& variables) {
  const Node target = table.at("get");
  JoinStep step{.name = fmt::format("get {} ({})", target.text(), target.place()), .method = "GET"};
  read_request(table, target, step, [&](const Node& sent) { return read_template(sent, variables); });
  return step;
}

Fields read_joining(const Section& root, Profile& profile) {
  Fields variables{"match", "seed", "seats", "index", "unique"};
  declare_given_secrets(root, variables, profile);
  for (const Role& role : profile.roles) {
    for (const auto& [name, value] : role.variables) variables.emplace(name);
  }
  if (profile.room && profile.room->password) variables.insert("password");
  for (const Node& node : root.items_at("match")) {
    profile.match_steps.push_back(read_join_step(node, variables, profile, false));
    if (profile.match_steps.back().connects) node.fail("a match step is an HTTP request; connect in [[join]]");
  }
  std::vector<JoinStep>& steps = profile.join_steps;
  for (const Node& node : root.at("join").items()) {
    if (!steps.empty() && steps.back().connects) {
      read_greeting(node.table({"send", "await", "capture", "secret", "by", "signup", "again"}), variables,
                    steps.back(), profile);
    } else {
      steps.push_back(read_join_step(node, variables, profile, true));
    }
  }
  if (steps.empty() || !steps.back().connects) root.at("join").fail("one step must connect");
  if (const auto compression = root.find("wire") ? Section(root.at("wire")).find("compression") : std::nullopt) {
    compression->choice({"permessage-deflate"});
    steps.back().headers.emplace_back("Sec-WebSocket-Extensions", Template(compression->text()));
  }
  if (const auto spectator = root.find("spectator"))
    profile.spectator_captures = read_captures(spectator->table({"capture", "commands"}), variables);
  return variables;
}

}  // namespace foulplay

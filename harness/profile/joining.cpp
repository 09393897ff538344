#include <algorithm>

#include "harness/profile/sections.hpp"

namespace foulplay {
namespace {

std::map<std::string, Template> read_captures(const Table& table, Fields& variables) {
  std::map<std::string, Template> captures;
  for (const auto& [name, pointer] : table.members_at("capture")) {
    pointer.pointer();
    captures[name] = read_template(pointer, variables);
  }
  for (const auto& [name, pointer] : captures) variables.insert(name);
  return captures;
}

JoinStep read_step(const Node& node, Fields& variables, Profile& profile) {
  const Table table = node.table({"get", "post", "connect", "body", "headers", "send", "await", "capture", "secret"});
  JoinStep step{.connects = table.find("connect").has_value(), .method = table.find("post") ? "POST" : "GET"};
  const auto verbs = std::to_array<std::string_view>({"get", "post", "connect"});
  const auto given = [&](std::string_view verb) { return table.find(verb).has_value(); };
  if (std::ranges::count_if(verbs, given) != 1) node.fail("a step needs exactly one of get, post and connect");
  const Node target = table.at(*std::ranges::find_if(verbs, given));
  if (!target.text().starts_with('/') || target.text().find_first_of(" \r\n") != std::string::npos) {
    target.fail("expected a path that starts with / and has no spaces; the host comes from --url");
  }
  step.target = read_template(target, variables);
  for (const auto& [name, value] : table.members_at("headers")) {
    if ((name + value.text()).find_first_of("\r\n") != std::string::npos)
      value.fail("a header cannot hold a line break");
    step.headers.emplace_back(name, read_template(value, variables));
  }
  if (const auto body = table.find("body")) {
    if (step.method != "POST") body->fail("only a post step has a body");
    step.body = read_template(*body, variables);
  }
  for (const std::string_view key : {"send", "await"}) {
    if (!step.connects && table.find(key)) table.at(key).fail("only a connect step has this key");
  }
  if (const auto send = table.find("send")) {
    read_template(*send, variables);
    step.greeting = send->shape();
  }
  table.read("await", step.await, &Node::pattern);
  step.captures = read_captures(table, variables);
  if (step.connects && !step.captures.empty() && !step.await)
    node.fail("a connect step captures from the message that `await` matches");
  for (const Node& secret : table.items_at("secret")) {
    if (!step.captures.contains(secret.text())) secret.fail("this step captures no \"" + secret.text() + "\"");
    profile.secrets.insert(secret.text());
  }
  return step;
}

}  // namespace

Fields read_joining(const Table& root, Profile& profile) {
  Fields variables{"match", "seed", "seats", "index"};
  for (const Node& node : root.items_at("match")) {
    profile.match_steps.push_back(read_step(node, variables, profile));
    if (profile.match_steps.back().connects) node.fail("a match step is an HTTP request; connect in [[join]]");
  }
  for (const Node& node : root.at("join").items()) {
    if (!profile.join_steps.empty() && profile.join_steps.back().connects)
      node.fail("no step can follow the connect step");
    profile.join_steps.push_back(read_step(node, variables, profile));
  }
  if (profile.join_steps.empty() || !profile.join_steps.back().connects)
    root.at("join").fail("the last step must connect");
  if (const auto spectator = root.find("spectator")) {
    profile.spectator_captures = read_captures(spectator->table({"capture", "commands"}), variables);
  }
  return variables;
}

}  // namespace foulplay

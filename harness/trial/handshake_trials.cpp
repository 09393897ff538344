#include <fmt/core.h>

#include <boost/algorithm/string/replace.hpp>

#include "harness/trial/bytes.hpp"
#include "harness/trial/catalogue.hpp"

namespace foulplay {
namespace {

using namespace bytes;

Corrupt replacing(const std::string& from, const std::string& to) {
  return [=](std::string& request) { boost::replace_first(request, from, to); };
}

// More than Node keeps, so that the ones which make it a WebSocket request are lost on the way.
void bury_headers(std::string& request) {
  constexpr std::string_view letters = "abcdefghijklmnopqrstuvwxyz0123456789!#$%&'*+-.^_`|~";
  std::string filler;
  for (std::size_t index = 0; index < 2100; ++index)
    filler += fmt::format("\r\n{}{}:x", letters[index / letters.size()], letters[index % letters.size()]);
  request.insert(request.find("\r\n"), filler);
}

}  // namespace

std::vector<Trial> handshake_trials() {
  using enum Trial::Demand;
  std::vector<Trial> trials;
  const auto add = [&](Trial::Demand demand, const std::string& what, Corrupt corrupt) {
    trials.push_back({.name = "a handshake with " + what,
                      .demand = demand,
                      .rule = demand == survive ? "server.alive" : "ws.handshake",
                      .corrupt_handshake = std::move(corrupt)});
  };
  add(accept_handshake, "`Upgrade: WebSocket`", header("Upgrade", "WebSocket"));
  add(accept_handshake, "`Connection: keep-alive, Upgrade`", header("Connection", "keep-alive, Upgrade"));
  add(refuse_handshake, "no key", header("Sec-WebSocket-Key", std::nullopt));
  add(refuse_handshake, "no version", header("Sec-WebSocket-Version", std::nullopt));
  add(refuse_handshake, "version 99", header("Sec-WebSocket-Version", "99"));
  add(refuse_handshake, "no Upgrade header", header("Upgrade", std::nullopt));
  add(refuse_handshake, "`Upgrade: other`", header("Upgrade", "other"));
  add(refuse_handshake, "the method POST", replacing("GET ", "POST "));

  // The RFC forbids the first three as well, but widely used libraries let them pass, and no harm comes of it.
  add(survive, "a short key", header("Sec-WebSocket-Key", "eA=="));
  add(survive, "HTTP/1.0", replacing("HTTP/1.1", "HTTP/1.0"));
  add(survive, "no Host", header("Host", std::nullopt));
  add(survive, "`Host: [`", header("Host", "["));
  add(survive, "`Origin: null`", header("Origin", "null"));
  add(survive, "`Cookie: a=%`", header("Cookie", "a=%"));
  add(survive, "`Authorization: Bearer`", header("Authorization", "Bearer"));
  add(survive, "`Authorization: Bearer a.b.c`", header("Authorization", "Bearer a.b.c"));
  add(survive, "the extension `constructor`", header("Sec-WebSocket-Extensions", "constructor"));
  add(survive, "a broken list of extensions", header("Sec-WebSocket-Extensions", "permessage-deflate; =;\""));
  add(survive, "a broken list of subprotocols", header("Sec-WebSocket-Protocol", ", ,"));
  add(survive, "a header of 100 kB", header("X-Long", std::string(100'000, 'x')));
  add(survive, "2,100 headers", bury_headers);
  for (const char* target : {"//", "/%", "/?a=%", "/__proto__", "*"})
    add(survive, fmt::format("the path `{}`", target), path(target));
  for (const char* name : {"Upgrade", "Connection", "Sec-WebSocket-Key", "Sec-WebSocket-Version",
                           "Sec-WebSocket-Protocol", "Sec-WebSocket-Extensions", "Origin", "Host", "X-Forwarded-For"}) {
    for (const auto& [what, value] : {std::pair("empty", ""), {"`__proto__`", "__proto__"}, {"not ASCII", "\xFF\xFE"}})
      add(survive, fmt::format("{} {}", name, what), header(name, value));
    add(survive, fmt::format("{} twice", name), replacing("\r\n", fmt::format("\r\n{0}: a\r\n{0}: b\r\n", name)));
  }
  add(survive, "no Connection header", header("Connection", std::nullopt));
  add(survive, "version 8", header("Sec-WebSocket-Version", "8"));
  add(survive, "a Content-Length", header("Content-Length", "10"));
  add(survive, "a chunked body", header("Transfer-Encoding", "chunked"));
  add(survive, "a cookie that is named `__proto__`", header("Cookie", "__proto__=j:{; constructor; =x"));
  add(survive, "`Authorization: Basic` and no base64", header("Authorization", "Basic %"));
  for (const char* method : {"OPTIONS", "HEAD", "CONNECT"})
    add(survive, fmt::format("the method {}", method), replacing("GET ", method + std::string(" ")));
  for (const char* target : {"http://[/", "/%00", "/../..", "/?__proto__[x]=1&constructor=1"})
    add(survive, fmt::format("the path `{}`", target), path(target));
  add(survive, "its query twice", [](std::string& request) {
    const std::size_t end = request.find(" HTTP/");
    if (const std::size_t query = request.find('?'); query < end)
      request.insert(end, '&' + request.substr(query + 1, end - query - 1));
  });
  add(survive, "a second one straight behind it", [](std::string& request) { request += request; });
  add(survive, "its end missing", [](std::string& request) { request.resize(request.size() / 2); });
  trials.back().parting = Trial::Parting::drop;
  trials.back().ahead = true;
  return of_family("odd handshakes", std::move(trials));
}

}  // namespace foulplay

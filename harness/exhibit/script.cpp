#include "harness/exhibit/script.hpp"

#include <fmt/format.h>

#include <boost/algorithm/string/predicate.hpp>
#include <boost/json/serialize.hpp>

#include "harness/exhibit/witnesses.hpp"
#include "harness/model/hex.hpp"
#include "harness/model/printable.hpp"

namespace foulplay {

std::string_view script_text(std::string_view file);

namespace {

// Where the text has a number that is one more in the next, as a flood's sequence numbers do.
std::optional<std::pair<std::size_t, std::size_t>> counter_in(const std::string& text, const std::string& next) {
  const auto at = static_cast<std::size_t>(std::ranges::mismatch(text, next).in1 - text.begin());
  if (at == text.size() || std::isdigit(static_cast<unsigned char>(text[at])) == 0) return std::nullopt;
  const std::size_t start = text.find_last_not_of("0123456789", at) + 1;
  const std::size_t size = std::min(text.find_first_not_of("0123456789", at), text.size()) - start;
  return size < 10 && text[start] != '0' ? std::optional(std::pair(start, size)) : std::nullopt;
}

class ScriptWriter {
 public:
  ScriptWriter(const Profile& profile, const Take& take, const Take& other)
      : profile_(profile),
        take_(take),
        tape_(take.tape),
        answers_(paired_receptions(take, other)),
        unknowns_(find_unknowns(profile, take, other, answers_)) {}

  std::string body(const Finding& finding) {
    // The first passes learn which unknowns are used; a capture's own pointer may hold another.
    for (int pass = 0; pass < 3; ++pass) {
      steps();
      ending(finding);
    }
    std::string text;
    for (const Unknown& unknown : unknowns_) {
      if (unknown.is_used && unknown.answer == nullptr)
        text += fmt::format("  {} = {};\n", unknown.name, unknown.source);
    }
    const std::string end = ending(finding);
    return end.empty() || is_beyond_a_script_ ? "" : text + steps() + end;
  }

 private:
  using Type = WireEvent::Type;

  std::string text_at(std::size_t index, std::string_view text) { return as_javascript(text, index, unknowns_); }

  void look_into(std::string_view bytes) {
    is_beyond_a_script_ |= std::ranges::any_of(unknowns_, [&](const Unknown& each) {
      return each.value.size() >= 8 && bytes.find(each.value) != std::string_view::npos;
    });
  }

  std::string payload_at(std::size_t index, const std::string& bytes) {
    if (is_utf8(bytes)) return text_at(index, bytes);
    look_into(bytes);
    return fmt::format("hex(\"{}\")", to_hex(bytes));
  }

  std::string pattern_at(std::size_t index, const json::object& pattern, std::span<const std::string> absent = {},
                         std::span<const std::string> present = {}) {
    std::vector<std::string> parts;
    const auto key = [&](std::string_view pointer) {
      const std::string text = text_at(index, pointer);
      return text.find("${") == std::string::npos ? json::serialize(json::string(pointer)) : '[' + text + ']';
    };
    for (const auto& [pointer, value] : pattern)
      parts.push_back(key(pointer) + ": " + (value.is_string() ? text_at(index, value.get_string()) : text_of(value)));
    for (const std::string& pointer : absent) parts.push_back(key(pointer) + ": undefined");
    for (const std::string& pointer : present) parts.push_back(key(pointer) + ": ANY");
    return parts.empty() ? "{}" : fmt::format("{{ {} }}", fmt::join(parts, ", "));
  }

  // It waits for what it must capture, and for the last that each client heard before the next step.
  std::string hearing(const Reception& answer) {
    std::vector<std::string> pointers;
    std::string captures;
    for (const Unknown& unknown : unknowns_) {
      if (unknown.answer != &answer || !unknown.is_used) continue;
      pointers.push_back(unknown.pointer);
      captures += fmt::format("  {} = at(c[{}].last, {});\n", unknown.name, answer.link,
                              text_at(answer.index + 1, pointers.back()));
    }
    bool is_last = true;
    for (std::size_t index = answer.index + 1;
         index < tape_.size() && is_last && (tape_[index].is_heard() || is_chore(index)); ++index)
      is_last = !tape_[index].is_heard() || tape_[index].link != answer.link;
    if (pointers.empty() && (!is_last || tape_[answer.index].type == Type::response)) return "";
    return fmt::format(
        "  await c[{}].hear({});\n{}", answer.link,
        pattern_at(answer.index, answer.kind, {}, std::span(pointers).first(std::min<std::size_t>(pointers.size(), 1))),
        captures);
  }

  bool is_chore(std::size_t index) const {
    constexpr std::ptrdiff_t a_flood = 64;
    return tape_[index].type == Type::send && tape_[index].number == static_cast<int>(Opcode::ping) && pings_ < a_flood;
  }

  std::string opening(std::size_t index) {
    const WireEvent& event = tape_[index];
    if (event.type == Type::raw_request)
      return fmt::format("  c[{}] = new Client({});\n", event.link, payload_at(index, event.text));
    // A script has one server.
    is_beyond_a_script_ |= !event.target.starts_with('/');
    std::vector<std::string> headers;
    for (const auto& [name, value] : event.headers) {
      if (!boost::iequals(name, extensions_header))
        headers.push_back(json::serialize(json::string(printable(name))) + ": " + text_at(index, value));
    }
    const std::string rest = event.text.empty() && headers.empty() ? ""
                             : headers.empty()                     ? ", {}"
                                               : fmt::format(", {{ {} }}", fmt::join(headers, ", "));
    if (event.type == Type::upgrade)
      return fmt::format("  c[{}] = await connect({}{});\n", event.link, text_at(index, event.target), rest);
    return fmt::format("  c[{}] = await request(\"{}\", {}{}{});\n", event.link, event.method,
                       text_at(index, event.target), rest,
                       event.text.empty() ? "" : ", " + payload_at(index, event.text));
  }

  // Moves `index` to the last of a run of messages that differ only in a rising number.
  std::string sending(std::size_t& index) {
    constexpr std::int64_t a_run = 5;
    const WireEvent& first = tape_[index];
    const std::string opcode = first.number == 1 ? "" : fmt::format(", {}", first.number);
    std::optional<std::pair<std::size_t, std::size_t>> counter;
    std::int64_t count = 1;
    std::size_t last = index;
    const auto number = [&] { return std::stoll(first.text.substr(counter->first, counter->second)); };
    for (std::size_t next = index + 1; next < tape_.size() && next != take_.case_begins; ++next) {
      const WireEvent& event = tape_[next];
      const auto is_from_here = [&](const Unknown& each) {
        return each.is_used && each.answer != nullptr && each.answer->index == next;
      };
      if (event.type == Type::message && std::ranges::none_of(unknowns_, is_from_here)) continue;
      if (count == 1) counter = counter_in(first.text, event.text);
      const std::string expected =
          counter ? std::string(first.text).replace(counter->first, counter->second, std::to_string(number() + count))
                  : first.text;
      if (event.type != Type::send || event.link != first.link || event.number != first.number ||
          event.text != expected)
        break;
      ++count;
      last = next;
    }
    if (count < a_run || (counter && !is_utf8(first.text)))
      return fmt::format("  c[{}].send({}{});\n", first.link, payload_at(index, first.text), opcode);
    const std::string message =
        !counter ? payload_at(index, first.text)
                 : fmt::format("{} + ({} + n) + {}", text_at(index, first.text.substr(0, counter->first)), number(),
                               text_at(index, first.text.substr(counter->first + counter->second)));
    index = last;
    return fmt::format("  await repeat({}, {}, (n) => c[{}].send({}{}));\n", count, (tape_[last].at - first.at) / 1000,
                       first.link, message, opcode);
  }

  std::string action(std::size_t& index) {
    const WireEvent& event = tape_[index];
    if (event.type <= Type::raw_request) return opening(index);
    if (event.type == Type::send) return sending(index);
    if (event.type == Type::frames) {
      look_into(event.unmasked);
      return fmt::format("  c[{}].socket.write(hex(\"{}\"));\n", event.link, to_hex(event.text));
    }
    if (event.type == Type::drop || event.type == Type::reset)
      return fmt::format("  c[{}].leave(\"{}\");\n", event.link,
                         event.type == Type::drop ? "destroy" : "resetAndDestroy");
    return fmt::format("  c[{}].socket.{}();\n", event.link,
                       event.type == Type::half_close ? "end"
                       : event.number == 1            ? "pause"
                                                      : "resume");
  }

  std::string steps() {
    constexpr Time a_pause = from_ms(20);
    std::string text;
    Time last_at = tape_.empty() ? 0 : tape_.front().at;
    const Reception* answer = answers_.data();
    for (std::size_t index = 0; index < tape_.size(); ++index) {
      if (index == take_.case_begins) text += "\n  beginTheCase();\n";
      if (is_chore(index)) continue;
      if (tape_[index].is_heard()) {
        while (answer->index < index) ++answer;
        const std::string lines = hearing(*answer);
        text += lines;
        last_at = lines.empty() ? last_at : tape_[index].at;
        continue;
      }
      if (tape_[index].at - last_at > a_pause)
        text += fmt::format("  await sleep({});\n", (tape_[index].at - last_at) / 1000);
      text += action(index);
      last_at = tape_[index].at;
    }
    return text;
  }

  std::string ending(const Finding& finding) {
    if (finding.rule == "server.alive") return "\n  return hasDied();\n";
    std::vector<std::string> signs;
    const bool whole = take_.case_begins == 0 || finding.rule == "view.hidden";
    for (const Witness& witness : find_witnesses(profile_, take_, answers_, unknowns_, whole)) {
      signs.push_back(fmt::format("c[{}].{}({}){}", witness.link, whole ? "everHeard" : "heard",
                                  pattern_at(tape_.size(), witness.pattern, witness.absent),
                                  fmt::format(" >= {}", witness.times)));
    }
    // Where the fault is that a connection was not ended.
    std::set<int> open;
    for (const WireEvent& event : tape_) {
      if (event.type == Type::response && event.number == 101) open.insert(event.link);
      if (event.type == Type::closed) open.erase(event.link);
    }
    const bool is_about_closing =
        finding.rule.starts_with("close.") || finding.rule.starts_with("flood.") || finding.rule == "seat.takeover";
    if (signs.empty() && !is_about_closing) return "";
    for (const int link : is_about_closing ? open : std::set<int>())
      signs.push_back(fmt::format("!c[{}].wasEnded", link));
    return signs.empty() ? ""
                         : fmt::format("\n  await sleep(500);\n  return [\n    {},\n  ].every(Boolean);\n",
                                       fmt::join(signs, ",\n    "));
  }

  const Profile& profile_;
  const Take& take_;
  const std::vector<WireEvent>& tape_;
  std::vector<Reception> answers_;
  std::vector<Unknown> unknowns_;
  std::ptrdiff_t pings_ = std::ranges::count_if(tape_, [](const WireEvent& event) {
    return event.type == Type::send && event.number == static_cast<int>(Opcode::ping);
  });
  bool is_beyond_a_script_ = false;
};

}  // namespace

std::string reproducing_script(const Profile& profile, const Finding& finding, const Take& take, const Take& other) {
  constexpr std::size_t longest = std::size_t{256} * 1024;
  const auto is_bytes = [](const WireEvent& event) {
    return event.type == WireEvent::Type::message && !is_utf8(event.text);
  };
  if (!take.is_whole || (finding.rule != "server.alive" && std::ranges::any_of(take.tape, is_bytes))) return "";
  std::size_t bytes = 0;
  for (const WireEvent& event : take.tape) bytes += event.is_heard() ? 0 : event.text.size();
  if (bytes > 8 * longest) return "";
  const std::string body = ScriptWriter(profile, take, other).body(finding);
  if (body.empty() || body.size() > longest || without_secrets(body, take.result.secrets) != body) return "";
  // JavaScript also ends a line at U+2028 and U+2029.
  const auto remark = [&](const std::string& text) {
    std::string line = printable(without_secrets(text, take.result.secrets));
    std::ranges::replace_if(line, [](unsigned char byte) { return byte >= 0x80; }, '?');
    return line;
  };
  const std::string_view client = script_text("client.js");
  return fmt::format(
      "// {}: {}\n// Expected: {}\n// Seen: {}\n"
      "// usage: node FILE BASE_URL. It exits 1 while the server does this, 0 once it does not, and 2 if it cannot get "
      "that far.\n"
      "\"use strict\";\n\nasync function showsTheFault(c = [], v = {{}}) {{\n{}}}\n\n{}",
      finding.rule, remark(finding.scenario.title), remark(finding.expected), remark(finding.seen), body,
      client.substr(client.find("// A client")));
}

}  // namespace foulplay

#include "harness/play/tampering.hpp"

#include <fmt/format.h>

#include <boost/algorithm/string.hpp>
#include <boost/json/serialize.hpp>

#include "harness/codec/compose.hpp"
#include "harness/model/examples.hpp"

namespace foulplay {
namespace {

using Parts = std::vector<std::string>;

Parts parts_of(const std::string& text, char separator) {
  Parts parts;
  if (!text.empty()) boost::split(parts, text, [&](char letter) { return letter == separator; });
  return parts;
}

// A raw symbol's bytes stand as they are, but for what would end the line.
std::string spelt(const json::value& value, Template::Syntax syntax) {
  const std::string text = text_of(value);
  if (!text.starts_with(raw_mark)) return Template::written(value, syntax, false);
  return Template::written(json::string(text), Template::Syntax::header, false);
}

void edit_pairs(std::string& text, const std::string& key, Edit::Op op, const json::value& value) {
  Parts pairs = parts_of(text, '&');
  if (op <= Edit::Op::remove)
    std::erase_if(pairs, [&](const std::string& pair) { return pair.starts_with(key + '='); });
  if (op != Edit::Op::remove) pairs.push_back(key + '=' + spelt(value, Template::Syntax::url));
  text = boost::join(pairs, "&");
}

// Never its origin.
void edit_target(std::string& target, std::string_view part, const std::string& key, Edit::Op op,
                 const json::value& value) {
  const std::size_t query_at = std::min(target.find('?'), target.size());
  const std::size_t path_at =
      target.starts_with('/') ? 0 : std::min(target.find('/', target.find("://") + 3), query_at);
  Parts segments = parts_of(target.substr(path_at, query_at - path_at), '/');
  std::string query = target.substr(std::min(query_at + 1, target.size()));
  if (part == "query") edit_pairs(query, key, op, value);
  if (const std::size_t nth = std::strtoul(key.c_str(), nullptr, 10);
      part == "path" && nth > 0 && nth < segments.size())
    segments[nth] = op == Edit::Op::remove ? "" : spelt(value, Template::Syntax::url);
  target = target.substr(0, path_at) + boost::join(segments, "/") + (query.empty() ? "" : '?' + query);
}

}  // namespace

void tamper_with(Request& request, std::span<const Edit> edits, const Situation& situation) {
  for (const Edit& edit : edits) {
    const std::string part = top_field(edit.at);
    const std::string key = edit.at.substr(edit.at.rfind('/') + 1);
    const json::value value = resolve(edit.value, situation, nullptr).value_or(nullptr);
    if (edit.op == Edit::Op::cut) {
      request.body += "  ";
      request.corrupt = [unsent = request.body.size() / 2](std::string& text) { text.resize(text.size() - unsent); };
    } else if (part == "body") {
      request.body =
          edited_text(read_json(request.body).value_or(nullptr), {&edit, 1}, "/body", situation).value_or("");
    } else if (part == "form") {
      edit_pairs(request.body, key, edit.op, value);
    } else if (part == "headers") {
      if (edit.op <= Edit::Op::remove)
        std::erase_if(request.headers, [&](const auto& header) { return boost::iequals(header.first, key); });
      if (edit.op != Edit::Op::remove) request.headers.emplace_back(key, spelt(value, Template::Syntax::header));
    } else {
      edit_target(request.target, part, key, edit.op, value);
    }
  }
}

std::string describe_edits(std::span<const Edit> edits) {
  Parts words;
  for (const Edit& edit : edits) {
    const std::string text = text_of(edit.value);
    const std::string shown = text.starts_with("@raw/") ? percent_decoded(text.substr(5)) : json::serialize(edit.value);
    words.push_back(edit.op == Edit::Op::cut ? "its body cut short"
                    : edit.op == Edit::Op::remove
                        ? edit.at + " left out"
                        : fmt::format("{} {}{}", edit.at.empty() ? "all of it" : edit.at,
                                      edit.op == Edit::Op::set ? "as " : "again, as ", shown));
  }
  return boost::join(words, " and ");
}

}  // namespace foulplay

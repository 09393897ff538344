#pragma once

#include <google/protobuf/message.h>

#include "harness/model/json.hpp"

// A message's fields as JSON, and back. The library's own mapping makes strings of 64-bit integers, and takes "5" for
// 5, where a probe must know just what it sends.
namespace foulplay {

namespace pb = google::protobuf;

json::object fields_of(const pb::Message& message);
// Throws Untranslatable for whatever the message cannot hold exactly.
void fill_fields(const json::value& fields, pb::Message& message);

}  // namespace foulplay

#include "harness/transport/deflate.hpp"

#include <zlib.h>

#include <stdexcept>

namespace foulplay {
namespace {

// What a flush ends with. The sender leaves it off, and the receiver puts it back.
constexpr std::string_view flush_marker("\0\0\xFF\xFF", 4);

void feed(z_stream& stream, std::string_view bytes) {
  stream.next_in = reinterpret_cast<Bytef*>(const_cast<char*>(bytes.data()));
  stream.avail_in = static_cast<uInt>(bytes.size());
}

// Runs one step of the stream into more room at the end of `out`.
int step_into(std::string& out, z_stream& stream, int (*step)(z_streamp, int)) {
  const std::size_t room = std::max<std::size_t>(out.size(), 1024);
  out.resize(out.size() + room);
  stream.next_out = reinterpret_cast<Bytef*>(out.data() + out.size() - room);
  stream.avail_out = static_cast<uInt>(room);
  const int outcome = step(&stream, Z_SYNC_FLUSH);
  out.resize(out.size() - stream.avail_out);
  return outcome;
}

}  // namespace

std::string deflated(std::string_view payload) {
  constexpr int raw_small_window = -9;
  z_stream stream{};
  if (deflateInit2(&stream, Z_DEFAULT_COMPRESSION, Z_DEFLATED, raw_small_window, 6, Z_DEFAULT_STRATEGY) != Z_OK)
    throw std::bad_alloc();
  feed(stream, payload);
  std::string bytes;
  while (stream.avail_out == 0) step_into(bytes, stream, deflate);
  deflateEnd(&stream);
  bytes.resize(bytes.size() - flush_marker.size());
  return bytes;
}

struct Inflater::Stream : z_stream {};

Inflater::Inflater() : stream_(std::make_unique<Stream>()) {
  if (inflateInit2(stream_.get(), -MAX_WBITS) != Z_OK) throw std::bad_alloc();
}

Inflater::~Inflater() { inflateEnd(stream_.get()); }

std::string_view Inflater::inflate(std::string_view payload, std::size_t most) {
  text_.clear();
  for (const std::string_view part : {payload, flush_marker}) {
    feed(*stream_, part);
    do {
      const int outcome = step_into(text_, *stream_, ::inflate);
      // A sender may end its stream with a message, and begin another.
      if (outcome == Z_STREAM_END) {
        inflateResetKeep(stream_.get());
        return text_;
      }
      if (outcome != Z_OK && outcome != Z_BUF_ERROR) throw std::runtime_error("the server sent a bad deflate stream");
      if (text_.size() > most) throw std::runtime_error("the server sent a message that inflates to over 4 MiB");
    } while (stream_->avail_out == 0);
  }
  return text_;
}

}  // namespace foulplay

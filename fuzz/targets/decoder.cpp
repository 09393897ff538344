// The target's decoder alone: no match and no oracle. It is the yardstick for the envelope target's speed.

#include "target/ingress/decoder.hpp"

#include "fuzz/arena/libfuzzer.hpp"

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  static target::ingress::Decoder decoder;
  decoder.decode(foulplay::text_in(data, size));
  return 0;
}

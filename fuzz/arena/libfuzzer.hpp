#pragma once

#include <cstdint>
#include <cstring>
#include <string_view>

extern "C" std::size_t LLVMFuzzerMutate(std::uint8_t* data, std::size_t size, std::size_t max_size);

namespace foulplay {

inline std::string_view text_in(const std::uint8_t* data, std::size_t size) {
  return {reinterpret_cast<const char*>(data), size};
}

// Replaces the input and returns its new size; or leaves it as it was, if the text does not fit.
inline std::size_t put_back(std::string_view text, std::uint8_t* data, std::size_t size, std::size_t max_size) {
  if (text.size() > max_size) return size;
  std::memcpy(data, text.data(), text.size());
  return text.size();
}

}  // namespace foulplay

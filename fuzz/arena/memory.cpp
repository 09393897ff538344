#include "fuzz/arena/memory.hpp"

#include <array>
#include <bit>
#include <new>
#include <utility>

#include "fuzz/arena/string_functions.hpp"

namespace foulplay {
namespace {

// Each page holds blocks of one size, and a free block holds the address of the next.
class Pool {
 public:
  // Null if it is too large, or the pool is used up.
  void* take(std::size_t bytes) {
    constexpr std::size_t small = 64;
    const std::size_t size = bytes < small * grain ? bytes / grain + 1 : std::bit_ceil(bytes / grain + 1);
    if (size >= free_.size() || (free_[size] == nullptr && !cut_a_page(size))) return nullptr;
    return std::exchange(free_[size], *static_cast<void**>(free_[size]));
  }

  bool take_back(void* block) {
    const std::size_t page =
        (reinterpret_cast<std::uintptr_t>(block) - reinterpret_cast<std::uintptr_t>(pages_.data())) / sizeof(Page);
    if (page >= pages_.size()) return false;
    *static_cast<void**>(block) = std::exchange(free_[sizes_[page]], block);
    return true;
  }

 private:
  static constexpr std::size_t grain = 32;
  static constexpr std::size_t page_count = 1024;
  using Page = std::array<std::byte, std::size_t{32} * 1024>;

  bool cut_a_page(std::size_t size) {
    if (used_ == page_count) return false;
    sizes_[used_] = size;
    for (std::size_t end = size * grain; end <= sizeof(Page); end += size * grain)
      take_back(&pages_[used_][end - size * grain]);
    ++used_;
    return true;
  }

  alignas(grain) std::array<Page, page_count> pages_{};
  std::array<std::size_t, page_count> sizes_{};  // In grains.
  std::array<void*, sizeof(Page) / grain + 1> free_{};
  std::size_t used_ = 0;
};

constinit Pool pool;

class SanitizedCore final : public Core {
 public:
  explicit SanitizedCore(const CoreFactory& make) : core_((Unsanitized(false), make())) {}
  ~SanitizedCore() override { Unsanitized(false), core_.reset(); }

  Response serve(const Request& request) override { return Unsanitized(false), core_->serve(request); }
  int connect(Client& client, const Request& request) override {
    return Unsanitized(false), core_->connect(client, request);
  }
  void receive_ping_or_pong(Client& client, std::size_t bytes) override {
    Unsanitized(false), core_->receive_ping_or_pong(client, bytes);
  }
  void disconnect(Client& client) override { Unsanitized(false), core_->disconnect(client); }
  std::int64_t advance(std::int64_t now_us) override { return Unsanitized(false), core_->advance(now_us); }
  std::optional<std::string> replay_difference() override { return Unsanitized(false), core_->replay_difference(); }

  // In a block of its own size, so that a read past its end shows.
  void receive(Client& client, std::string_view payload, bool binary) override {
    const Unsanitized off(false);
    const std::vector<char> exact(payload.begin(), payload.end());
    core_->receive(client, {exact.data(), exact.size()}, binary);
  }

 private:
  std::unique_ptr<Core> core_;
};

}  // namespace

Unsanitized::Unsanitized(bool unsanitized) : was_(std::exchange(is_unsanitized, unsanitized)) {}
Unsanitized::~Unsanitized() { is_unsanitized = was_; }

CoreFactory sanitized(CoreFactory make_core) {
  return [make = std::move(make_core)] { return std::make_unique<SanitizedCore>(make); };
}

}  // namespace foulplay

// What is not pooled goes to ASan's forms with an alignment, so that it still checks that each `new` meets a `delete`
// of its kind and size. The forms for arrays stay with it too.
constexpr std::align_val_t usual_alignment{__STDCPP_DEFAULT_NEW_ALIGNMENT__};

void* operator new(std::size_t bytes, const std::nothrow_t& tag) noexcept {
  void* block = foulplay::is_unsanitized ? foulplay::pool.take(bytes) : nullptr;
  return block != nullptr ? block : operator new(bytes, usual_alignment, tag);
}
void* operator new(std::size_t bytes) {
  void* block = foulplay::is_unsanitized ? foulplay::pool.take(bytes) : nullptr;
  return block != nullptr ? block : operator new(bytes, usual_alignment);
}
void operator delete(void* block) noexcept {
  if (!foulplay::pool.take_back(block)) operator delete(block, usual_alignment);
}
void operator delete(void* block, std::size_t bytes) noexcept {
  if (!foulplay::pool.take_back(block)) operator delete(block, bytes, usual_alignment);
}
void operator delete(void* block, const std::nothrow_t& /*tag*/) noexcept { operator delete(block); }

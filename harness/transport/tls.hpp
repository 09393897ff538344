#pragma once

#include <memory>
#include <string>

// NOLINTBEGIN(readability-identifier-naming): OpenSSL's names.
struct ssl_ctx_st;
struct ssl_st;
// NOLINTEND(readability-identifier-naming)

namespace foulplay {

using TlsContext = std::shared_ptr<ssl_ctx_st>;

// Trusts the certificates in this PEM file, or without one the system's. Throws UsageError.
TlsContext make_tls_context(const std::string& ca_file);

// The client's side of TLS as a filter on bytes, so that one socket class serves both kinds of URL and can still
// write half a frame. The certificate must be for this host.
class Tls {
 public:
  Tls(const TlsContext& context, const std::string& host);

  // Takes from `plain` what can be sent yet, and appends to `wire` all that TLS has to say.
  void encrypt(std::string& plain, std::string& wire);
  // Appends to `plain`. Returns whether the server has ended the session. Throws std::runtime_error.
  bool decrypt(std::string_view wire, std::string& plain);

 private:
  std::unique_ptr<ssl_st, void (*)(ssl_st*)> ssl_;
};

}  // namespace foulplay

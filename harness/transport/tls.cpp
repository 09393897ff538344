#include "harness/transport/tls.hpp"

#include <openssl/err.h>
#include <openssl/ssl.h>
#include <openssl/x509v3.h>

#include <array>

#include "harness/model/files.hpp"

namespace foulplay {
namespace {

std::string last_tls_error() {
  const char* reason = ERR_reason_error_string(ERR_peek_last_error());
  ERR_clear_error();
  return reason == nullptr ? "an unknown error" : reason;
}

}  // namespace

TlsContext make_tls_context(const std::string& ca_file) {
  TlsContext context(SSL_CTX_new(TLS_client_method()), SSL_CTX_free);
  SSL_CTX_set_verify(context.get(), SSL_VERIFY_PEER, nullptr);
  SSL_CTX_set_mode(context.get(), SSL_MODE_RELEASE_BUFFERS);
  if (ca_file.empty()) {
    SSL_CTX_set_default_verify_paths(context.get());
  } else if (SSL_CTX_load_verify_file(context.get(), ca_file.c_str()) != 1) {
    throw UsageError("--ca-file " + ca_file + ": expected certificates in PEM: " + last_tls_error());
  }
  return context;
}

Tls::Tls(const TlsContext& context, const std::string& host) : ssl_(SSL_new(context.get()), SSL_free) {
  SSL_set_bio(ssl_.get(), BIO_new(BIO_s_mem()), BIO_new(BIO_s_mem()));
  if (X509_VERIFY_PARAM_set1_ip_asc(SSL_get0_param(ssl_.get()), host.c_str()) != 1) {
    SSL_set1_host(ssl_.get(), host.c_str());
    SSL_set_tlsext_host_name(ssl_.get(), host.c_str());
  }
  SSL_connect(ssl_.get());
}

void Tls::encrypt(std::string& plain, std::string& wire) {
  std::size_t taken = 0;
  if (SSL_is_init_finished(ssl_.get()) == 1 && !plain.empty()) {
    // A session that has failed takes no more, and the read that shows why ends the connection.
    SSL_write_ex(ssl_.get(), plain.data(), plain.size(), &taken);
    plain.clear();
  }
  BIO* output = SSL_get_wbio(ssl_.get());
  const std::size_t start = wire.size();
  wire.resize(start + BIO_ctrl_pending(output));
  BIO_read_ex(output, wire.data() + start, wire.size() - start, &taken);
}

bool Tls::decrypt(std::string_view wire, std::string& plain) {
  std::size_t count = 0;
  BIO_write_ex(SSL_get_rbio(ssl_.get()), wire.data(), wire.size(), &count);
  ERR_clear_error();
  std::array<char, SSL3_RT_MAX_PLAIN_LENGTH> record;
  while (SSL_read_ex(ssl_.get(), record.data(), record.size(), &count) == 1) plain.append(record.data(), count);
  const int error = SSL_get_error(ssl_.get(), 0);
  if (error == SSL_ERROR_WANT_READ || error == SSL_ERROR_ZERO_RETURN) return error == SSL_ERROR_ZERO_RETURN;
  if (const long verdict = SSL_get_verify_result(ssl_.get()); verdict != X509_V_OK) {
    throw std::runtime_error(std::string("the server's certificate was refused (") +
                             X509_verify_cert_error_string(verdict) + "); for a private authority, give --ca-file");
  }
  throw std::runtime_error("TLS failed: " + last_tls_error());
}

}  // namespace foulplay

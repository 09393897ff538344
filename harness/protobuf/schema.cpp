#include "harness/protobuf/schema.hpp"

#include <fmt/core.h>
#include <google/protobuf/compiler/importer.h>
#include <google/protobuf/descriptor_database.h>
#include <google/protobuf/dynamic_message.h>
#include <google/protobuf/io/coded_stream.h>

#include <boost/json/serialize.hpp>
#include <filesystem>

#include "harness/model/files.hpp"
#include "harness/protobuf/fields.hpp"

namespace foulplay {
namespace {

class FirstError final : public pb::compiler::MultiFileErrorCollector {
 public:
  void AddError(const std::string& file, int line, int /*column*/, const std::string& cause) override {
    if (text.empty())
      text = line < 0 ? fmt::format("{}: {}", file, cause) : fmt::format("{}:{}: {}", file, line + 1, cause);
  }
  std::string text;
};

class ProtoSchema final : public Schema {
 public:
  ProtoSchema(const ProtoFiles& proto, const std::filesystem::path& folder) : type_bytes_(proto.type_bytes) {
    // Of the corrupt messages that we make and that servers send.
    pb::SetLogHandler(nullptr);
    for (const Cited& file : proto.files) sources_.MapPath("", (folder / file.text).parent_path());
    sources_.MapPath("", folder);
    parsed_.RecordErrorsTo(&error_);
    for (const Cited& file : proto.files) {
      if (pool_.FindFileByName(std::filesystem::path(file.text).filename()) == nullptr)
        throw UsageError(fmt::format("{}: {}", file.place, error_.text));
    }
    client_ = prototypes(proto.client);
    server_ = prototypes(proto.server);
  }

  std::string encode(const json::value& message) const override {
    for (const auto& [number, prototype] : client_) {
      const json::value* body = type_bytes_ == 0 ? &message : find_at(message, '/' + prototype->GetTypeName());
      if (body == nullptr) continue;
      const std::unique_ptr<pb::Message> filled(prototype->New());
      fill_fields(*body, *filled);
      std::string bytes;
      for (int place = type_bytes_ - 1; place >= 0; --place) bytes += static_cast<char>(number >> (8 * place));
      return bytes + filled->SerializePartialAsString();
    }
    throw Untranslatable("it names none of the types in wire.client");
  }

  std::string decode(std::string_view bytes) const override {
    // Two bytes can stand for a whole message of defaults.
    if (bytes.size() > std::size_t{1} << 20U) throw Untranslatable("the server sent a Protobuf message of over 1 MiB");
    const std::unique_ptr<pb::Message> message = parse(server_, bytes);
    if (message && message->SpaceUsedLong() > std::size_t{16} << 20U)
      throw Untranslatable("the server sent a Protobuf message that comes to over 16 MiB");
    return message ? as_text(*message) : "";
  }

  Readback read_back(std::string_view bytes) const override {
    const std::unique_ptr<pb::Message> message = parse(client_, bytes);
    const std::string_view body = bytes.substr(std::min<std::size_t>(type_bytes_, bytes.size()));
    if (!message) {
      const bool unfinished = !body.empty() && type_of(client_, bytes) != nullptr &&
                              std::ranges::all_of(body, [](unsigned char byte) { return byte >= 0x80; });
      return {unfinished ? Readback::Kind::malformed : Readback::Kind::unknown};
    }
    // Decoders agree only on what an encoder would write. The order of a map's entries is free.
    message->DiscardUnknownFields();
    if (!std::ranges::is_permutation(message->SerializePartialAsString(), body)) return {};
    return {Readback::Kind::read, as_text(*message)};
  }

  // A field with the highest number that there is.
  std::string padding(std::size_t size) const override {
    std::string bytes = "\xFA\xFF\xFF\xFF\x0F";
    constexpr std::size_t length_bytes = 4;
    const std::size_t length = size - std::min(size, bytes.size() + length_bytes);
    for (std::size_t place = 0; place < length_bytes; ++place)
      bytes += static_cast<char>((length >> (7 * place) & 0x7FU) | (place + 1 < length_bytes ? 0x80U : 0));
    return bytes.append(length, ' ');
  }

 private:
  using Prototypes = std::map<std::uint32_t, const pb::Message*>;

  Prototypes prototypes(const std::map<std::uint32_t, Cited>& names) {
    Prototypes found;
    for (const auto& [number, name] : names) {
      const pb::Descriptor* type = pool_.FindMessageTypeByName(name.text);
      if (type == nullptr)
        throw UsageError(
            fmt::format("{}: the files declare no message \"{}\"; give it with its package", name.place, name.text));
      found[number] = factory_.GetPrototype(type);
    }
    return found;
  }

  const pb::Message* type_of(const Prototypes& types, std::string_view bytes) const {
    std::uint32_t number = 0;
    for (const unsigned char byte : bytes.substr(0, type_bytes_)) number = number << 8U | byte;
    const auto type = types.find(number);
    return type == types.end() || std::ssize(bytes) < type_bytes_ ? nullptr : type->second;
  }

  std::unique_ptr<pb::Message> parse(const Prototypes& types, std::string_view bytes) const {
    const pb::Message* type = type_of(types, bytes);
    if (type == nullptr) return nullptr;
    bytes.remove_prefix(type_bytes_);
    std::unique_ptr<pb::Message> message(type->New());
    return message->ParsePartialFromArray(bytes.data(), static_cast<int>(bytes.size())) ? std::move(message) : nullptr;
  }

  std::string as_text(const pb::Message& message) const {
    json::object fields = fields_of(message);
    return json::serialize(type_bytes_ == 0 ? fields : json::object{{message.GetTypeName(), std::move(fields)}});
  }

  int type_bytes_;
  FirstError error_;
  pb::compiler::DiskSourceTree sources_;
  // For imports such as google/protobuf/timestamp.proto.
  pb::DescriptorPoolDatabase built_in_{*pb::DescriptorPool::generated_pool()};
  pb::compiler::SourceTreeDescriptorDatabase parsed_{&sources_, &built_in_};
  pb::DescriptorPool pool_{&parsed_, parsed_.GetValidationErrorCollector()};
  pb::DynamicMessageFactory factory_;
  Prototypes client_;
  Prototypes server_;
};

}  // namespace

void load_proto_files(Profile& profile) {
  if (profile.dialect.encoding != Dialect::Encoding::protobuf) return;
  profile.dialect.schema =
      std::make_shared<ProtoSchema>(profile.dialect.proto, std::filesystem::absolute(profile.file).parent_path());
}

}  // namespace foulplay

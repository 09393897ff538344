#include "harness/protobuf/fields.hpp"

#include <fmt/format.h>

#include <cmath>

#include "harness/model/examples.hpp"
#include "harness/model/hex.hpp"
#include "harness/model/translators.hpp"

namespace foulplay {
namespace {

using Field = pb::FieldDescriptor;

// By its shortest digits, so that the float nearest to 0.1 reads as 0.1.
template <class Real>
json::value real_as_json(Real number) {
  if (std::isnan(number)) return "NaN";
  if (std::isinf(number)) return number > 0 ? "Infinity" : "-Infinity";
  return json_number(std::strtod(fmt::to_string(number).c_str(), nullptr));
}

// `index` is -1 for a field that is not repeated.
json::value item_of(const pb::Message& message, const Field* field, int index) {
  const pb::Reflection& reflection = *message.GetReflection();
  const auto get = [&](auto single, auto repeated) {
    return index < 0 ? (reflection.*single)(message, field) : (reflection.*repeated)(message, field, index);
  };
  using R = pb::Reflection;
  switch (field->cpp_type()) {
    case Field::CPPTYPE_INT32:
      return get(&R::GetInt32, &R::GetRepeatedInt32);
    case Field::CPPTYPE_INT64:
      return get(&R::GetInt64, &R::GetRepeatedInt64);
    case Field::CPPTYPE_UINT32:
      return get(&R::GetUInt32, &R::GetRepeatedUInt32);
    case Field::CPPTYPE_UINT64:
      return get(&R::GetUInt64, &R::GetRepeatedUInt64);
    case Field::CPPTYPE_FLOAT:
      return real_as_json(get(&R::GetFloat, &R::GetRepeatedFloat));
    case Field::CPPTYPE_DOUBLE:
      return real_as_json(get(&R::GetDouble, &R::GetRepeatedDouble));
    case Field::CPPTYPE_BOOL:
      return get(&R::GetBool, &R::GetRepeatedBool);
    case Field::CPPTYPE_ENUM: {
      const int number = get(&R::GetEnumValue, &R::GetRepeatedEnumValue);
      const pb::EnumValueDescriptor* named = field->enum_type()->FindValueByNumber(number);
      return named == nullptr ? json::value(number) : json::value(named->name());
    }
    case Field::CPPTYPE_STRING: {
      const std::string text = get(&R::GetString, &R::GetRepeatedString);
      return json::value(field->type() == Field::TYPE_BYTES ? to_hex(text) : text);
    }
    default:
      return fields_of(index < 0 ? reflection.GetMessage(message, field)
                                 : reflection.GetRepeatedMessage(message, field, index));
  }
}

json::value items_of(const pb::Message& message, const Field* field) {
  const pb::Reflection& reflection = *message.GetReflection();
  json::value items = field->is_map() ? json::value(json::object()) : json::array();
  for (int index = 0; index < reflection.FieldSize(message, field); ++index) {
    if (!field->is_map()) {
      items.get_array().push_back(item_of(message, field, index));
      continue;
    }
    const pb::Message& entry = reflection.GetRepeatedMessage(message, field, index);
    items.get_object()[text_of(item_of(entry, field->message_type()->map_key(), -1))] =
        item_of(entry, field->message_type()->map_value(), -1);
  }
  return items;
}

[[noreturn]] void misfit(const Field* field) {
  throw Untranslatable(
      fmt::format("the value does not fit {}, whose type is {}", field->full_name(), field->type_name()));
}

template <class Number>
Number number_for(const Field* field, const json::value& value) {
  if constexpr (std::is_floating_point_v<Number>) {
    using Limits = std::numeric_limits<Number>;
    if (value == "NaN") return Limits::quiet_NaN();
    if (value == "Infinity" || value == "-Infinity")
      return value == "Infinity" ? Limits::infinity() : -Limits::infinity();
    if (const auto number = number_of(value); number && std::abs(*number) > Limits::max())
      return *number > 0 ? Limits::infinity() : -Limits::infinity();
  }
  json::error_code inexact;
  const auto number = value.to_number<Number>(inexact);
  if (inexact) misfit(field);
  return number;
}

void put_item(const json::value& value, const Field* field, pb::Message& message) {
  const pb::Reflection& reflection = *message.GetReflection();
  const auto put = [&](auto set, auto add, auto item) {
    (reflection.*(field->is_repeated() ? add : set))(&message, field, item);
  };
  using R = pb::Reflection;
  switch (field->cpp_type()) {
    case Field::CPPTYPE_INT32:
      return put(&R::SetInt32, &R::AddInt32, number_for<std::int32_t>(field, value));
    case Field::CPPTYPE_INT64:
      return put(&R::SetInt64, &R::AddInt64, number_for<std::int64_t>(field, value));
    case Field::CPPTYPE_UINT32:
      return put(&R::SetUInt32, &R::AddUInt32, number_for<std::uint32_t>(field, value));
    case Field::CPPTYPE_UINT64:
      return put(&R::SetUInt64, &R::AddUInt64, number_for<std::uint64_t>(field, value));
    case Field::CPPTYPE_FLOAT:
      return put(&R::SetFloat, &R::AddFloat, number_for<float>(field, value));
    case Field::CPPTYPE_DOUBLE:
      return put(&R::SetDouble, &R::AddDouble, number_for<double>(field, value));
    case Field::CPPTYPE_BOOL:
      if (!value.is_bool()) misfit(field);
      return put(&R::SetBool, &R::AddBool, value.get_bool());
    case Field::CPPTYPE_ENUM: {
      const pb::EnumValueDescriptor* named = field->enum_type()->FindValueByName(text_of(value));
      return put(&R::SetEnumValue, &R::AddEnumValue,
                 named != nullptr ? named->number() : number_for<int>(field, value));
    }
    case Field::CPPTYPE_STRING: {
      const auto text = field->type() == Field::TYPE_BYTES ? from_hex(text_of(value)) : text_of(value);
      if (!value.is_string() || !text) misfit(field);
      return put(&R::SetString, &R::AddString, *text);
    }
    default:
      fill_fields(value, *(field->is_repeated() ? reflection.AddMessage(&message, field)
                                                : reflection.MutableMessage(&message, field)));
  }
}

void put_entries(const json::object& entries, const Field* field, pb::Message& message) {
  const Field* key_field = field->message_type()->map_key();
  for (const auto& [key, value] : entries) {
    pb::Message& entry = *message.GetReflection()->AddMessage(&message, field);
    put_item(key_field->cpp_type() == Field::CPPTYPE_STRING ? json::value(key) : read_json(key).value_or(nullptr),
             key_field, entry);
    put_item(value, field->message_type()->map_value(), entry);
  }
}

}  // namespace

json::object fields_of(const pb::Message& message) {
  json::object fields;
  const pb::Descriptor& type = *message.GetDescriptor();
  for (int index = 0; index < type.field_count(); ++index) {
    const Field* field = type.field(index);
    if (field->is_repeated()) {
      fields[field->name()] = items_of(message, field);
    } else if (!field->has_presence() || message.GetReflection()->HasField(message, field)) {
      fields[field->name()] = item_of(message, field, -1);
    }
  }
  return fields;
}

void fill_fields(const json::value& fields, pb::Message& message) {
  if (!fields.is_object()) throw Untranslatable(message.GetTypeName() + " is a message, and needs an object");
  for (const auto& [name, value] : fields.get_object()) {
    const Field* field = message.GetDescriptor()->FindFieldByName(std::string(name));
    if (field == nullptr)
      throw Untranslatable(fmt::format("{} has no field \"{}\"", message.GetTypeName(), std::string(name)));
    if (!field->is_repeated()) {
      put_item(value, field, message);
    } else if (field->is_map() ? !value.is_object() : !value.is_array()) {
      misfit(field);
    } else if (field->is_map()) {
      put_entries(value.get_object(), field, message);
    } else {
      for (const json::value& item : value.get_array()) put_item(item, field, message);
    }
  }
}

}  // namespace foulplay

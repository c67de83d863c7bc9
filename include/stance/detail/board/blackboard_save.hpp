// The payload of a blackboard's save. It is lazy, so the built-in types' code is compiled only where a board is saved.
#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include <stance/archive.hpp>
#include <stance/blackboard_entry.hpp>
#include <stance/saved_types.hpp>

namespace stance::detail {

/// In place of a built-in type's code: the name of a listed type follows.
inline constexpr std::size_t listed_type_code = 0;

/// Real keys never put this many in one bucket. A save that was forged to do so would take quadratic time to load.
inline constexpr std::size_t longest_loaded_bucket = 100;

/// A vector of bytes, such as another save, is written as text is. As a list of enums it would be up to twice as long.
STANCE_LAZY void transfer_bytes(Archive& archive, AnyValue& value, const AnyValue*) {
    using Bytes = std::vector<std::byte>;
    if (archive.saving()) {
        const Bytes& bytes = value.as<Bytes>();
        stream_of(archive).text({reinterpret_cast<const char*>(bytes.data()), bytes.size()});
    } else {
        const std::string_view text = stream_of(archive).text();
        const std::span<const std::byte> bytes = std::as_bytes(std::span<const char>{text.data(), text.size()});
        value = AnyValue::of<Bytes>(bytes.begin(), bytes.end());
    }
}

/// The codecs of the values, then of their vectors, then of a vector of bytes.
template <class... Values>
STANCE_HIDDEN std::span<const ValueCodec> codecs_with_vectors() {
    using Bytes = std::vector<std::byte>;
    static const ValueCodec codecs[] = {codec_for<Values>()..., codec_for<std::vector<Values>>()...,
                                        ValueCodec{type_id<Bytes>(), type_name<Bytes>, &transfer_bytes<>}};
    return {codecs, std::size(codecs)};
}

/// A type's code is its place here, from 1, so the order is part of the format. The fixed-width names come before
/// the types they stand for: `std::int64_t` then has one code, whether it is `long` or `long long`.
STANCE_LAZY std::span<const ValueCodec> built_in_codecs() {
    return codecs_with_vectors<bool, char, std::int8_t, std::uint8_t, std::int16_t, std::uint16_t, std::int32_t,
                               std::uint32_t, std::int64_t, std::uint64_t, float, double, std::string, int, unsigned,
                               long, unsigned long, long long, unsigned long long, long double, wchar_t, char8_t,
                               char16_t, char32_t>();
}

STANCE_LAZY const ValueCodec* write_type(Archive& archive, const ValueTable::Node& node, const SavedTypes& types) {
    const AnyValue& value = node.value;
    std::size_t code = listed_type_code;
    for (const NamedCodec& listed : Access::inside(types)) {
        if (listed.codec.type != value.type()) continue;
        archive(code);
        stream_of(archive).text(listed.name);
        return &listed.codec;
    }
    for (const ValueCodec& codec : built_in_codecs()) {
        ++code;
        if (codec.type != value.type()) continue;
        archive(code);
        return &codec;
    }
    archive.reject(concat({"it holds ", node.type_name(), ". Add that type to a SavedTypes, or erase the key"}));
    return nullptr;
}

STANCE_LAZY const ValueCodec* read_type(Archive& archive, const SavedTypes& types) {
    std::size_t code = listed_type_code;
    archive(code);
    if (code != listed_type_code) {
        const std::span<const ValueCodec> codecs = built_in_codecs();
        if (code <= codecs.size()) return &codecs[code - 1];
        archive.reject("its type has an unknown code");
        return nullptr;
    }
    const std::string_view name = stream_of(archive).text();
    for (const NamedCodec& listed : Access::inside(types)) {
        if (listed.name == name) return &listed.codec;
    }
    archive.reject(concat({"its type \"", name, "\" is unknown. Add it to the SavedTypes given to load()"}));
    return nullptr;
}

STANCE_LAZY void write_values(Archive& archive, const ValueTable& values, const SavedTypes& types) {
    ByteStream& stream = stream_of(archive);
    stream.write_version();
    stream.write_number(values.size());
    for (ValueTable::Node* node = values.first(); node && stream.ok(); node = node->next) {
        stream.text(node->name);
        if (const ValueCodec* codec = write_type(archive, *node, types)) {
            codec->transfer(archive, node->value, nullptr);
        }
        if (!stream.ok()) stream.blame({"blackboard key \"", node->name, "\""});
    }
}

inline bool is_overfull(const ValueTable::Node* bucket) noexcept {
    std::size_t length = 0;
    for (; bucket; bucket = bucket->next_in_bucket) ++length;
    return length >= longest_loaded_bucket;
}

/// The table that is to replace `old`. `declaration_for(name, type)` gives the entry that fixes a key's type, or null.
template <class Declarations>
ValueTable read_values(Archive& archive, const ValueTable& old, const SavedTypes& types, Declarations declaration_for) {
    ByteStream& stream = stream_of(archive);
    ValueTable values;
    for (std::size_t left = stream.read_count(); left != 0 && stream.ok(); --left) {
        const HashedName name{stream.text()};
        if (!stream.ok()) break;
        AnyValue value;
        const ValueTable::Node* const before = old.find(name);
        const ValueCodec* const codec = read_type(archive, types);
        if (codec) codec->transfer(archive, value, before ? &before->value : nullptr);
        const ValueTable::Node* const declared = declaration_for(name, value.type());
        if (stream.ok() && declared && declared->value.type() != value.type()) {
            archive.reject(
                concat({"it is declared as ", declared->type_name(), ", but was saved as ", codec->type_name}));
        }
        if (!stream.ok()) {
            stream.blame({"blackboard key \"", name.text, "\""});
        } else if (values.find(name)) {
            stream.fail(LoadStatus::corrupt, {"blackboard key \"", name.text, "\" appears twice"});
        } else if (is_overfull(values.bucket(name.hash))) {
            stream.fail(LoadStatus::corrupt, {"too many blackboard keys have one hash"});
        } else {
            values.insert(name, std::move(value), codec->type_name).declared = declared != nullptr;
        }
    }
    return values;
}

}  // namespace stance::detail

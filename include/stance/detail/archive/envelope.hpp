// The ways into a payload: a save with its header, a part of someone else's archive, and a checksum.
// The manual specifies the header, and no later version may change it.
#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include <stance/archive.hpp>
#include <stance/detail/base/bytes.hpp>
#include <stance/error.hpp>
#include <stance/load_result.hpp>

namespace stance::detail {

/// The numbers are part of the format.
enum class SaveKind : std::uint16_t { machine = 1, crowd = 2, blackboard = 3, planning_agent = 4 };

constexpr std::string_view describe(SaveKind kind) noexcept {
    switch (kind) {
    case SaveKind::machine: return "a machine";
    case SaveKind::crowd: return "a crowd";
    case SaveKind::blackboard: return "a blackboard";
    case SaveKind::planning_agent: return "a planning agent";
    }
    return "something unknown";
}

namespace envelope {

STANCE_HIDDEN inline constexpr std::string_view magic = "STNC";

inline constexpr std::size_t version_at = 4;
inline constexpr std::size_t kind_at = 6;
inline constexpr std::size_t length_at = 8;
inline constexpr std::size_t payload_sum_at = 16;
inline constexpr std::size_t header_sum_at = 24;
inline constexpr std::size_t size = 32;

inline std::uint64_t checksum(const std::byte* bytes, std::size_t count) noexcept {
    WordSum sum{count};
    sum.add(bytes, count);
    return sum.value;
}

/// It leaves out the magic, so that a save whose magic is damaged can be told from foreign data.
inline std::uint64_t header_sum(const std::byte* header) noexcept {
    return checksum(header + version_at, header_sum_at - version_at);
}

/// Fills in the header that `save` has left room for.
STANCE_LAZY void seal(std::vector<std::byte>& save, SaveKind kind, std::uint64_t format = newest_version) noexcept {
    std::byte* const header = save.data();
    magic.copy(reinterpret_cast<char*>(header), magic.size());
    write_little_endian<2>(header + version_at, format);
    write_little_endian<2>(header + kind_at, static_cast<std::uint64_t>(kind));
    write_little_endian<8>(header + length_at, save.size() - size);
    write_little_endian<8>(header + payload_sum_at, checksum(header + size, save.size() - size));
    write_little_endian<8>(header + header_sum_at, header_sum(header));
}

STANCE_COLD LoadResult refusal(LoadStatus status, TextParts why) {
    return {status, concat({"stance: cannot load: ", concat(why), "."})};
}

/// Whether `save` is a whole, undamaged save of this kind, in a version that can be read.
STANCE_LAZY LoadResult inspect(std::span<const std::byte> save, SaveKind kind) {
    if (save.empty()) return refusal(LoadStatus::empty, {"the save is empty"});
    const std::byte* const header = save.data();
    const std::string_view start{reinterpret_cast<const char*>(header), save.size()};
    const bool has_magic = magic.starts_with(start.substr(0, magic.size()));
    const bool has_header = save.size() >= size && read_little_endian<8>(header + header_sum_at) == header_sum(header);
    if (!has_magic && !has_header) return refusal(LoadStatus::foreign, {"the data is not a Stance save"});
    if (save.size() < size) return refusal(LoadStatus::truncated, {"the save is truncated within its header"});

    const std::uint64_t format = read_little_endian<2>(header + version_at);
    if (!has_magic || !has_header || format == 0) return refusal(LoadStatus::corrupt, {"the save's header is corrupt"});
    if (format > newest_version) return refusal(LoadStatus::newer_version, {describe_newer_version(format)});
    const auto found = static_cast<SaveKind>(read_little_endian<2>(header + kind_at));
    if (found != kind) {
        return refusal(LoadStatus::foreign, {"the save is of ", describe(found), ", not ", describe(kind)});
    }
    const std::size_t payload = save.size() - size;
    const std::uint64_t length = read_little_endian<8>(header + length_at);
    if (payload < length) return refusal(LoadStatus::truncated, {"the save is truncated: its end is missing"});
    if (payload > length) return refusal(LoadStatus::corrupt, {"the save is corrupt: bytes follow its end"});
    if (read_little_endian<8>(header + payload_sum_at) != checksum(header + size, payload)) {
        return refusal(LoadStatus::corrupt, {"the save is corrupt: its checksum does not match"});
    }
    return {};
}

}  // namespace envelope

/// A sealed save of what `write(Archive&)` writes. If that rejects the save, `report(Error)` is told, and should it
/// return, the result is empty.
template <class Write, class Report = void (*)(const Error&)>
std::vector<std::byte> write_save(SaveKind kind, Write&& write, Report report = fail) {
    constexpr std::size_t typical_size = 256;
    std::vector<std::byte> save;
    save.reserve(typical_size);
    save.resize(envelope::size);
    Archive archive = Archive::writing(save);
    write(archive);
    if (!archive.ok()) {
        report(make_error({"cannot save: ", archive.message(), "."}));
        return {};
    }
    envelope::seal(save, kind);
    return save;
}

/// The checksum of all that `write(Archive&)` would save. It allocates only if `write` does. If that rejects the save,
/// `report(Error)` is told, and should it return, the result is 0.
template <class Write, class Report = void (*)(const Error&)>
std::uint64_t checksum_of(Write&& write, Report report = fail) {
    Archive archive = archive_on(ByteStream{WordSum{}});
    write(archive);
    if (archive.ok()) return stream_of(archive).sum();
    report(make_error({"cannot take a checksum: ", archive.message(), "."}));
    return 0;
}

/// Checks the envelope, then has `read(Archive&)` read the whole payload. `read` fills in a spare object, which the
/// caller commits only if the result is true.
template <class Read>
LoadResult read_save(std::span<const std::byte> save, SaveKind kind, Read&& read) {
    if (LoadResult result = envelope::inspect(save, kind); !result) return result;
    Archive archive = archive_on(ByteStream{save.data() + envelope::size, save.size() - envelope::size});
    ByteStream& stream = stream_of(archive);
    stream.read_version();
    read(archive);
    stream.expect_end();
    if (stream.ok()) return {};
    const bool corrupt = stream.status() == LoadStatus::corrupt;
    return envelope::refusal(stream.status(), {corrupt ? "the save is corrupt: " : "", stream.message()});
}

/// The first thing that the `serialize` of a machine, a crowd or an agent does, where `inside` is its whole value.
/// `has_chart` stands for an agent's role too.
/// @return whether to go on and transfer the payload.
template <class Inside>
bool begin_embedded(Archive& archive, SaveKind kind, Inside& inside, bool has_chart) {
    ByteStream& stream = stream_of(archive);
    if (stream.loans != nullptr) {
        stream.loans->transfer(stream, inside);
        return false;
    }
    if (stream.saving()) return true;
    stream.read_version();
    if (stream.ok() && !has_chart) {
        const char* const need = kind == SaveKind::planning_agent ? "role" : "chart";
        stream.fail(LoadStatus::mismatch,
                    {describe(kind), " has no ", need, " to load into. Give it one before the load. ",
                     "If it is in a container or an optional, leave one element there that has a ", need});
        stream.lacks_chart = true;
    }
    return stream.ok();
}

}  // namespace stance::detail

#pragma once

#include <bit>
#include <cstddef>
#include <cstdint>
#include <cstring>
#include <type_traits>

namespace stance::detail {

/// The first `Size` bytes as a little-endian number, whatever their alignment and the machine's byte order.
template <std::size_t Size, class Byte>
requires(Size <= 8 && sizeof(Byte) == 1) constexpr std::uint64_t read_little_endian(const Byte* bytes) noexcept {
    std::uint64_t number = 0;
    if (std::endian::native == std::endian::little && !std::is_constant_evaluated()) {
        std::memcpy(&number, bytes, Size);
    } else {
        for (std::size_t at = 0; at < Size; ++at) {
            number |= std::uint64_t{static_cast<unsigned char>(bytes[at])} << (8 * at);
        }
    }
    return number;
}

template <std::size_t Size>
requires(Size <= 8) constexpr void write_little_endian(std::byte* bytes, std::uint64_t number) noexcept {
    for (std::size_t at = 0; at < Size; ++at) bytes[at] = static_cast<std::byte>((number >> (8 * at)) & 0xFFU);
}

}  // namespace stance::detail

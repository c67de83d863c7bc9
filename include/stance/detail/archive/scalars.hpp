// How numbers are saved, so that neither their width nor their signedness on one compiler shows in the bytes.
#pragma once

#include <concepts>
#include <cstdint>
#include <limits>
#include <type_traits>

#include <stance/detail/archive/byte_stream.hpp>
#include <stance/detail/base/bit_cast.hpp>

namespace stance::detail {

/// Transfers `value` as a `Wide`, and refuses a saved number that it cannot hold.
template <class Wide, class Narrow>
void transfer_integer(ByteStream& stream, Narrow& value) {
    constexpr bool zigzag = std::is_signed_v<Wide>;  // 0, -1, 1, -2 become 0, 1, 2, 3
    auto bits = static_cast<std::uint64_t>(static_cast<Wide>(value));
    if constexpr (zigzag) bits = (bits << 1U) ^ (0 - (bits >> 63U));
    stream.number(bits);
    if (stream.saving()) return;
    if constexpr (zigzag) bits = (bits >> 1U) ^ (0 - (bits & 1U));
    const auto narrow = static_cast<Narrow>(bits);
    if (static_cast<Wide>(narrow) != static_cast<Wide>(bits)) {
        return stream.fail(LoadStatus::corrupt, {"a number is too large for its type"});
    }
    value = narrow;
}

template <std::integral T>
requires(sizeof(T) <= 8) void transfer_scalar(ByteStream& stream, T& value) {
    if constexpr (std::same_as<T, char> || std::same_as<T, wchar_t>) {  // signed on some platforms only
        auto code = bits_as<std::make_unsigned_t<T>>(value);
        transfer_integer<std::uint64_t>(stream, code);
        if (!stream.saving()) value = static_cast<T>(code);
    } else {
        transfer_integer<std::conditional_t<std::is_signed_v<T>, std::int64_t, std::uint64_t>>(stream, value);
    }
}

/// Always signed, because compilers disagree on a plain enum's underlying type.
template <class T>
requires std::is_enum_v<T>
void transfer_scalar(ByteStream& stream, T& value) {
    auto number = static_cast<std::underlying_type_t<T>>(value);
    transfer_integer<std::int64_t>(stream, number);
    if (!stream.saving()) value = static_cast<T>(number);
}

template <class T>
requires std::same_as<T, float> || std::same_as<T, double>
void transfer_scalar(ByteStream& stream, T& value) {
    static_assert(std::numeric_limits<T>::is_iec559, "stance: saves need IEEE 754 floating point");
    using Bits = std::conditional_t<sizeof(T) == 4, std::uint32_t, std::uint64_t>;
    std::uint64_t bits = bits_as<Bits>(value);
    stream.fixed<sizeof(T)>(bits);
    if (!stream.saving()) value = bits_as<T>(static_cast<Bits>(bits));
}

/// Its layout differs between platforms, so it goes as (a + b + c) * 2^(256 * scale), which is exact for all of them.
template <std::same_as<long double> T>
void transfer_scalar(ByteStream& stream, T& value) {
    constexpr T step = 0x1p256L;
    std::int8_t scale = 0;
    double parts[3] = {};
    if (stream.saving()) {
        T rest = value;
        const auto size = [&] { return rest < 0 ? -rest : rest; };
        const bool finite = size() <= (std::numeric_limits<T>::max)();
        for (; finite && size() > step; ++scale) rest /= step;
        for (; size() > 0 && size() < 1 / step; --scale) rest *= step;
        for (double& part : parts) {
            part = static_cast<double>(rest);
            rest = finite ? rest - part : 0;
        }
    }
    transfer_scalar(stream, scale);
    for (double& part : parts) transfer_scalar(stream, part);
    if (stream.saving() || !stream.ok()) return;
    value = parts[0];
    if (parts[1] != 0) value += T{parts[1]} + parts[2];  // adding zero would lose the sign of -0
    for (; scale > 0; --scale) value *= step;
    for (; scale < 0; ++scale) value /= step;
}

}  // namespace stance::detail

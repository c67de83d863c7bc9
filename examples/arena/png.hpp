// Writes an uncompressed PNG, which saves the arena a dependency.
#pragma once

#include <cstddef>
#include <cstdint>
#include <string>
#include <string_view>

namespace arena {

inline std::string big_endian(std::size_t value) {
    return {static_cast<char>(value >> 24U), static_cast<char>(value >> 16U), static_cast<char>(value >> 8U),
            static_cast<char>(value)};
}

inline std::string png_chunk(const char* type, const std::string& data) {
    const std::string body = type + data;
    std::uint32_t crc = ~0U;
    for (const char byte : body) {
        crc ^= static_cast<unsigned char>(byte);
        for (int bit = 0; bit < 8; ++bit) crc = (crc >> 1U) ^ (crc % 2 * 0xEDB88320U);
    }
    return big_endian(data.size()) + body + big_endian(~crc);
}

/// `pixels` is rows of red, green and blue bytes. Each row becomes one stored block, so `width` is at most 21,844.
inline std::string encode_png(std::string_view pixels, std::size_t width) {
    const std::size_t row_size = width * 3;
    std::string stream = "\x78\x01";
    std::uint32_t sum = 1;
    std::uint32_t sum_of_sums = 0;
    for (std::size_t at = 0; at < pixels.size(); at += row_size) {
        const std::string row = '\0' + std::string{pixels.substr(at, row_size)};  // a zero says it is not filtered
        const std::string size = {static_cast<char>(row.size()), static_cast<char>(row.size() >> 8U)};
        stream += at + row_size == pixels.size() ? '\1' : '\0';
        stream += size + static_cast<char>(~size[0]) + static_cast<char>(~size[1]);
        stream += row;
        for (const char byte : row) {
            sum = (sum + static_cast<unsigned char>(byte)) % 65521;
            sum_of_sums = (sum_of_sums + sum) % 65521;
        }
    }
    const std::string header = big_endian(width) + big_endian(pixels.size() / row_size) + std::string{8, 2, 0, 0, 0};
    return "\x89PNG\r\n\x1A\n" + png_chunk("IHDR", header) +
           png_chunk("IDAT", stream + big_endian(sum_of_sums << 16U | sum)) + png_chunk("IEND", "");
}

}  // namespace arena

// Turns pugixml's offsets into lines.
#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <string_view>
#include <vector>

#include <pugixml.hpp>

#include <stance/scxml/detail/problems.hpp>

namespace stance::detail::scxml {

class Lines {
public:
    Lines() = default;

    /// An offset counts bytes of the text once pugixml has made it UTF-8, so each unit is given its size in that.
    Lines(std::string_view bytes, pugi::xml_encoding encoding) {
        if (encoding == pugi::encoding_utf8) {
            for (std::size_t at = 0; at < bytes.size(); ++at) note(static_cast<unsigned char>(bytes[at]), at + 1);
            return;
        }
        const bool big_endian = encoding == pugi::encoding_utf16_be || encoding == pugi::encoding_utf32_be;
        const bool narrow = encoding == pugi::encoding_utf16_le || encoding == pugi::encoding_utf16_be;
        const std::size_t width = encoding == pugi::encoding_latin1 ? 1 : narrow ? 2 : 4;
        std::size_t offset = 0;
        for (std::size_t at = 0; at + width <= bytes.size(); at += width) {
            std::uint32_t unit = 0;
            for (std::size_t byte = 0; byte < width; ++byte) {
                unit = unit << 8U | static_cast<unsigned char>(bytes[at + (big_endian ? byte : width - 1 - byte)]);
            }
            note(unit, offset += size_in_utf8(unit));
        }
    }

    [[nodiscard]] Line at(std::ptrdiff_t offset) const noexcept {
        const auto place = static_cast<std::uint32_t>((std::max)(offset, std::ptrdiff_t{0}));
        return 1 + static_cast<Line>(std::upper_bound(starts_.begin(), starts_.end(), place) - starts_.begin());
    }

private:
    void note(std::uint32_t unit, std::size_t end) {
        if (unit > '\r') return;
        if (unit == '\n' && after_return_ == end - 1) starts_.pop_back();
        if (unit == '\n' || unit == '\r') starts_.push_back(static_cast<std::uint32_t>(end));
        if (unit == '\r') after_return_ = end;
    }

    static std::size_t size_in_utf8(std::uint32_t unit) noexcept {
        const bool half_of_a_pair = unit >= 0xD800 && unit < 0xE000;
        return unit < 0x80 ? 1 : unit < 0x800 || half_of_a_pair ? 2 : unit < 0x10000 ? 3 : 4;
    }

    std::vector<std::uint32_t> starts_;                  // of each line after the first
    std::size_t after_return_ = std::string_view::npos;  // the offset that follows the latest carriage return
};

}  // namespace stance::detail::scxml

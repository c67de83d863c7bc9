#pragma once

#include <exception>
#include <string>
#include <string_view>

namespace support {

/// The message of the exception that `work` throws, or "no error".
template <class Work>
std::string error_of(Work&& work) {
    try {
        static_cast<void>(work());
    } catch (const std::exception& error) {
        return error.what();
    }
    return "no error";
}

inline bool mentions(std::string_view text, std::string_view part) { return text.find(part) != std::string_view::npos; }

}  // namespace support

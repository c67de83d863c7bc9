#pragma once

#include <cstdio>
#include <cstdlib>
#include <stdexcept>
#include <string>

#include <stance/detail/base/config.hpp>
#include <stance/detail/base/text.hpp>

namespace stance {

/// A wrong chart or a misuse. `what()` names the place, the fault and the remedy.
class STANCE_VISIBLE Error : public std::runtime_error {
public:
    explicit Error(const std::string& message) : std::runtime_error{message} {}
};

namespace detail {

STANCE_COLD Error make_error(TextParts parts) {
    std::string message = "stance: ";
    append(message, parts);
    return Error{message};
}

/// For a fault that nothing can recover from.
[[noreturn]] STANCE_COLD void abort_with(const Error& error) noexcept {
    std::fputs(error.what(), stderr);
    std::fputc('\n', stderr);
    std::abort();
}

/// Throws `error`, or prints it and aborts where exceptions are off.
[[noreturn]] STANCE_COLD void fail(const Error& error) {
#if STANCE_HAS_EXCEPTIONS
    throw error;
#else
    abort_with(error);
#endif
}

[[noreturn]] STANCE_COLD void fail(TextParts parts) { fail(make_error(parts)); }

}  // namespace detail
}  // namespace stance

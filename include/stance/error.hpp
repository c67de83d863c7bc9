#pragma once
#pragma push_macro("new")
#undef new

#include <cstddef>
#include <cstdio>
#include <cstdlib>
#include <optional>
#include <stdexcept>
#include <string>

#include <stance/detail/base/access.hpp>
#include <stance/detail/base/config.hpp>
#include <stance/detail/base/text.hpp>
#include <stance/ids.hpp>

namespace stance {
namespace detail {

/// What an error's message is about. Any part may be absent.
struct Subject {
    StateId state{};
    TransitionId transition{};
    std::optional<std::size_t> agent{};
};

}  // namespace detail

/// A wrong chart or a misuse. `what()` names the place, the fault and the remedy.
class STANCE_VISIBLE Error : public std::runtime_error {
public:
    explicit Error(const std::string& message) : std::runtime_error{message} {}

    /// The state that the message is about, or null. If it is about a transition, this is the source.
    [[nodiscard]] StateId state() const noexcept { return subject_.state; }

    /// The transition that the message is about, or null.
    [[nodiscard]] TransitionId transition() const noexcept { return subject_.transition; }

    /// The index of the crowd's agent that the message is about, if it is about one.
    [[nodiscard]] std::optional<std::size_t> agent() const noexcept { return subject_.agent; }

private:
    friend struct detail::Access;

    Error(const std::string& message, const detail::Subject& about) : std::runtime_error{message}, subject_{about} {}

    /// Needs no `std::string`, whose code would be compiled into every file that drives a machine.
    Error(const char* message, std::nullptr_t) : std::runtime_error{message} {}

    detail::Subject subject_;
};

namespace detail {

STANCE_COLD Error make_error(TextParts parts, const Subject& subject = {}) {
    std::string message = "stance: ";
    append(message, parts);
    return Access::make<Error>(message, subject);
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

#pragma pop_macro("new")

#pragma once

#include <stance/detail/base/callable.hpp>
#include <stance/detail/base/config.hpp>

namespace stance::detail {

/// Runs `undo` when its scope ends, unless dismissed. It stands in for `catch`, so it needs no exceptions.
template <CallableWith Undo>
class ScopeGuard {
public:
    STANCE_INLINE explicit ScopeGuard(Undo undo) noexcept : undo_{undo} {}
    ScopeGuard(const ScopeGuard&) = delete;
    ScopeGuard& operator=(const ScopeGuard&) = delete;
    STANCE_INLINE ~ScopeGuard() {
        if (armed_) undo_();
    }

    STANCE_INLINE void dismiss() noexcept { armed_ = false; }

private:
    Undo undo_;
    bool armed_ = true;
};

}  // namespace stance::detail

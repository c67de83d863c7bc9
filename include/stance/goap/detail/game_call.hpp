// The game's lambdas, functions and member pointers, as an agent keeps them.
#pragma once

#include <memory>
#include <type_traits>
#include <utility>

#include <stance/detail/bind_callable.hpp>
#include <stance/goap/action.hpp>

namespace stance::detail::planning {

/// Calls `function` with the context and as much of `extra` as it takes. A `Tick` may be taken as `float dt`.
template <class F, class Context, class... Extra>
decltype(auto) call_with(const F& function, Context& context, Extra&&... extra) {
    if constexpr (std::is_invocable_v<const F&, Context&, Extra...>) {
        if constexpr (std::is_member_pointer_v<F>) {
            return call_member(function, context, std::forward<Extra>(extra)...);
        } else {
            return function(context, std::forward<Extra>(extra)...);
        }
    } else if constexpr (requires { (extra.dt, ...); } && sizeof...(Extra) == 1) {
        return call_with(function, context, extra.dt...);
    } else if constexpr (sizeof...(Extra) != 0) {
        return call_with(function, context);
    } else {
        static_assert(std::is_invocable_v<const F&>,
                      "stance: this callback does not fit. See the parameters in the comment on the function that it "
                      "was given to. It cannot be mutable, and one that only asks a question takes a const context.");
        return function();
    }
}

/// A callback that every agent of a role shares. It may be null.
template <class Result, class Context, class... Extra>
class GameCall {
public:
    /// @return false, having changed nothing, if `function` is null.
    template <class F>
    [[nodiscard]] bool set(F function) {
        if constexpr (std::is_null_pointer_v<F>) {
            return false;
        } else {
            if (is_null(function)) return false;
            function_ = std::make_shared<F>(std::move(function));
            call_ = &call<F>;
            return true;
        }
    }

    explicit operator bool() const noexcept { return call_ != nullptr; }
    Result operator()(Context& context, Extra... extra) const { return call_(function_.get(), context, extra...); }

private:
    template <class F>
    static Result call(const void* erased, Context& context, Extra... extra) {
        const F& function = *static_cast<const F*>(erased);
        using Returned = decltype(call_with(function, context, extra...));
        if constexpr (std::is_same_v<Result, goap::Progress> && std::is_void_v<Returned>) {
            call_with(function, context, extra...);
            return goap::Progress::done;
        } else {
            // A cast would let a bool pass for a Progress.
            static_assert(!std::is_same_v<Result, goap::Progress> || std::is_convertible_v<Returned, goap::Progress>,
                          "stance: move and perform return a goap::Progress, or nothing if they are done at once.");
            return static_cast<Result>(call_with(function, context, extra...));
        }
    }

    std::shared_ptr<const void> function_;
    Result (*call_)(const void*, Context&, Extra...) = nullptr;
};

}  // namespace stance::detail::planning

#pragma once

namespace stance::detail {

/// `std::invocable` for the library's own lambdas. That one instantiates a dozen classes for each, in every file.
template <class F, class... Arguments>
concept CallableWith = requires(F& callable, Arguments... arguments) {
    callable(arguments...);
};

}  // namespace stance::detail

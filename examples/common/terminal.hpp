// The only part of the examples that differs between systems.
#pragma once

#include <optional>

namespace example {

/// While it lives, keys arrive one by one without being echoed, and ANSI escape codes work.
class Terminal {
public:
    static constexpr char quit = 'q';

    Terminal();
    Terminal(const Terminal&) = delete;
    Terminal& operator=(const Terminal&) = delete;
    ~Terminal();

    /// The next key, if one is waiting. Arrows are w, a, s and d; Ctrl-C and the end of input are `quit`.
    std::optional<char> key();
};

}  // namespace example

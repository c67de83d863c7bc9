#pragma once
#pragma push_macro("new")
#undef new

#include <string>
#include <utility>

namespace stance {

/// For loading a machine or a crowd into a patched chart.
struct LoadOptions {
    /// Where an active leaf has gained children, or an active parallel state a region, take their initial states as
    /// active too, though their `enter` has never run. Without this such a save is refused.
    bool fill_new_states = false;

    /// No change to the states refuses the save. An active state that is gone gives way to its nearest ancestor that
    /// survives, or to the root, and initial states make up the rest as with `fill_new_states`. Of two saved states
    /// that now exclude each other, the first stays. No `exit` or `enter` runs for any of this.
    bool fall_back = false;
};

enum class LoadStatus {
    ok,
    empty,          ///< There were no bytes.
    truncated,      ///< The end is missing.
    corrupt,        ///< A checksum fails, or the contents break the format.
    foreign,        ///< Not a Stance save, or a save of another kind of thing.
    newer_version,  ///< Written in a format that this release does not know.
    mismatch,       ///< Intact, but it does not fit this chart, or these types and their hooks.
    misuse,         ///< Not the data's fault: the chart's `on_error` was told, and returned.
};

/// What `load` gives. It tests true on success; after a failure nothing has changed.
class [[nodiscard]] LoadResult {
public:
    LoadResult() = default;
    LoadResult(LoadStatus status, std::string message) noexcept : message_{std::move(message)}, status_{status} {}

    explicit operator bool() const noexcept { return status_ == LoadStatus::ok; }
    [[nodiscard]] LoadStatus status() const noexcept { return status_; }

    /// What was wrong, naming the state or key if one is to blame. Empty on success.
    [[nodiscard]] const std::string& message() const noexcept { return message_; }

private:
    std::string message_;
    LoadStatus status_ = LoadStatus::ok;
};

}  // namespace stance

#pragma pop_macro("new")

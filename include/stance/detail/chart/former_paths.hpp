#pragma once

#include <cstdint>
#include <string_view>

#include <stance/detail/base/hash.hpp>
#include <stance/detail/chart/chart_data.hpp>

namespace stance::detail {

/// Stands for a path, and is built up a name at a time, so that no path need be spelled out. The root's is 0.
using PathHash = std::uint64_t;

constexpr PathHash extend_path(PathHash parent, std::string_view name) noexcept {
    return hash_combine(parent, hash_text(name));
}

constexpr PathHash hash_path(std::string_view path) noexcept {
    for (PathHash hash = 0;;) {
        const std::size_t slash = path.find('/');
        hash = extend_path(hash, path.substr(0, slash));
        if (slash == std::string_view::npos) return hash;
        path.remove_prefix(slash + 1);
    }
}

/// A chart's `formerly` declarations, for look-up.
class FormerPaths {
public:
    explicit FormerPaths(const Draft& draft) noexcept : draft_{draft} {}

    /// Call it before any look-up.
    STANCE_COLD void index() {
        if (draft_.former_paths.empty()) return;
        owners_.reset(draft_.former_paths.size());
        for (const FormerPath& former : draft_.former_paths)
            owners_.at(0, hash_path(draft_.text(former.path))) = former.state;
    }

    /// The declared state that once had this path, or `none`.
    [[nodiscard]] std::uint32_t owner(PathHash path) const noexcept {
        return draft_.former_paths.empty() ? none : owners_.find(0, path);
    }

    /// Likewise for the path that a child of the declared state `parent` would have.
    [[nodiscard]] std::uint32_t owner(std::uint32_t parent, std::string_view name) const noexcept {
        return draft_.former_paths.empty() ? none : owner(extend_path(path_of(parent), name));
    }

private:
    [[nodiscard]] PathHash path_of(std::uint32_t state) const noexcept {
        return state == 0 ? 0 : extend_path(path_of(draft_.states[state].parent), draft_.name(state));
    }

    const Draft& draft_;
    IndexTable owners_;
};

}  // namespace stance::detail

#pragma once
#pragma push_macro("new")
#undef new

#include <cstddef>
#include <string>
#include <utility>
#include <vector>

#include <stance/chart.hpp>

namespace stance {

/// One thing that is wrong with an SCXML file, or that is probably not meant.
struct ScxmlProblem {
    std::size_t line = 1;  ///< Counted from 1.
    std::string message;   ///< The fault and its remedy.
};

/// What `read_scxml` gives. It tests true if the file has no problems.
template <class C>
class [[nodiscard]] ScxmlResult {
public:
    explicit operator bool() const noexcept { return static_cast<bool>(chart_); }

    /// It tests false, and cannot run, if there are problems.
    [[nodiscard]] Chart<C> chart() const noexcept { return chart_; }

    /// In the order of their lines.
    [[nodiscard]] const std::vector<ScxmlProblem>& problems() const& noexcept { return problems_; }
    [[nodiscard]] std::vector<ScxmlProblem> problems() && noexcept { return std::move(problems_); }

    /// What is probably not meant, but does not keep the chart from running. Likewise in order.
    [[nodiscard]] const std::vector<ScxmlProblem>& warnings() const& noexcept { return warnings_; }
    [[nodiscard]] std::vector<ScxmlProblem> warnings() && noexcept { return std::move(warnings_); }

private:
    friend struct detail::Access;

    ScxmlResult(Chart<C> built, std::vector<ScxmlProblem> found, std::vector<ScxmlProblem> doubts) noexcept
        : chart_{std::move(built)}, problems_{std::move(found)}, warnings_{std::move(doubts)} {}

    Chart<C> chart_;
    std::vector<ScxmlProblem> problems_;
    std::vector<ScxmlProblem> warnings_;
};

}  // namespace stance

#pragma pop_macro("new")

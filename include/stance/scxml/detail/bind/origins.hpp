// Gives what the builder and lint say of a chart the lines of the file that it came from.
#pragma once

#include <cstddef>
#include <map>
#include <string_view>
#include <utility>
#include <vector>

#include <stance/debug/lint.hpp>
#include <stance/scxml/detail/document.hpp>

namespace stance::detail::scxml {

/// Ids count in the order of declaration, and all of the file's come before any that C++ added.
class Origins {
public:
    explicit Origins(const Document& document) {
        for (const FileState& state : document.states) state_lines_.push_back(state.id.line);
    }

    /// The root's, and then each state's.
    [[nodiscard]] const std::vector<Line>& state_lines() const noexcept { return state_lines_; }

    /// Begins one of the file's transitions, which may become several of the chart's.
    void begin(Line line) { written_.push_back({line, 0}); }

    /// The builder has been given a transition for the one that was begun last.
    void note_declared() {
        ++written_.back().declared;
        written_of_.push_back(written_.size() - 1);
    }

    void report(const std::vector<Error>& errors, Problems& problems) const {
        std::size_t previous = absent;
        for (const Error& error : errors) {
            const std::size_t written = written_of(error.transition());
            if (written != absent && written == std::exchange(previous, written)) continue;  // for another event
            const std::string_view message = error.what();
            problems.add(line_of(written, error.state()),
                         {message.substr(message.find(' ') + 1)});  // without "stance: "
        }
    }

    /// A transition that matches several events is at fault only if it is for all of them.
    void report(const std::vector<LintWarning>& warnings, Problems& problems) const {
        std::map<std::size_t, std::size_t> at_fault;
        for (const LintWarning& warning : warnings) {
            const std::size_t written = written_of(warning.transition);
            if (written != absent && ++at_fault[written] != written_[written].declared) continue;
            problems.warn(line_of(written, warning.state), {warning.message});
        }
    }

private:
    struct Written {
        Line line;
        std::size_t declared;
    };

    [[nodiscard]] std::size_t written_of(TransitionId transition) const noexcept {
        return transition.index() < written_of_.size() ? written_of_[transition.index()] : absent;
    }

    [[nodiscard]] Line line_of(std::size_t written, StateId state) const noexcept {
        if (written != absent) return written_[written].line;
        return state_lines_[state.index() < state_lines_.size() - 1 ? state.index() + 1 : 0];
    }

    std::vector<Line> state_lines_;
    std::vector<Written> written_;
    std::vector<std::size_t> written_of_;  // for each of the builder's transitions
};

}  // namespace stance::detail::scxml

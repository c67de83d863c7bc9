// A file can be sound, and still chase its own tail once it runs. That is a designer's slip, and must not end the game.
#pragma once

#include <atomic>
#include <cstddef>
#include <cstdio>
#include <span>
#include <string_view>

#include <stance/control.hpp>
#include <stance/detail/base/owners.hpp>
#include <stance/scxml/detail/limits.hpp>

namespace stance::detail::scxml {

STANCE_HIDDEN inline constexpr std::string_view full_list_ending = " delayed events wait already.\n";

STANCE_COLD void report_full_list(std::string_view event, const Control& control) {
    const CallState& call = Access::call_of(control);
    report(call.machine.chart, make_error({"the event \"", event, "\" was dropped, because ", Number{max_waiting_sends},
                                           full_list_ending, "Cancel it before it is sent again."},
                                          {.state = control.state(), .agent = agent_of(&call)}));
}

/// The `on_error` of a file's chart, unless the vocabulary sets another. It prints a runaway once for each state, since
/// the same one comes again in every update. Any other misuse is the programmer's, and fails as usual.
class RunawayPrinter {
public:
    /// `lines` has the line of the root, and then of each state in the order declared.
    explicit RunawayPrinter(std::span<const std::size_t> lines)
        : lines_(lines.begin(), lines.end()), printed_{Shared<Vector<std::atomic<bool>>>::make(lines_.size())} {}

    void operator()(const Error& error) const {
        const std::string_view message = error.what();
        const bool is_circle = message.find(" in one call.\n") != std::string_view::npos;
        if (!is_circle && message.find(full_list_ending) == std::string_view::npos) fail(error);
        const std::size_t state = error.state().index() < lines_.size() - 1 ? error.state().index() + 1 : 0;
        if ((*printed_)[state].exchange(true)) return;
        const std::string_view remedy =
            is_circle ? "Change a cond, so that the circle ends, or give a transition in it an event that has a delay."
                      : message.substr(message.find('\n') + 1);
        std::fputs(concat({message.substr(0, message.find('\n')), " See line ", Number{lines_[state]},
                           " of the SCXML file. ", remedy, "\n"})
                       .c_str(),
                   stderr);
    }

private:
    Vector<std::size_t> lines_;
    Shared<Vector<std::atomic<bool>>> printed_;
};

}  // namespace stance::detail::scxml

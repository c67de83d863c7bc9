// Defines the entries of declare.hpp that check a draft and make a chart of it. They bring in the whole engine.
#pragma once

#include <string>
#include <vector>

#include <stance/detail/build/compile.hpp>
#include <stance/detail/build/declare.hpp>
#include <stance/detail/build/validate.hpp>
#include <stance/detail/fast/shortcut_maker.hpp>

namespace stance::detail {

STANCE_LAZY_ENTRY std::vector<Error> find_problems(ChartData& chart) {
    Problems problems;
    Validator{chart, problems}.run();
    std::vector<Error> errors;
    for (const Problems::Entry& problem : problems.entries) errors.push_back(problems.error(problem));
    return errors;
}

STANCE_COLD_ENTRY void build_chart(ChartData& chart) {
    Problems problems;
    Validator{chart, problems}.run();
    chart.sealed = true;
    if (chart.entry_points.start == nullptr) chart.entry_points = entry_points<true>();
    if (problems.entries.empty()) {
        Compiler{chart}.run();
        ShortcutMaker{chart}.run();
        chart.valid = true;
        return;
    }
    if (problems.entries.size() == 1) return report(&chart, problems.error(problems.entries[0]));
    std::string list = concat({"the chart has ", Number{problems.entries.size()}, " problems:"});
    for (const Problems::Entry& problem : problems.entries) append(list, {"\n- ", problems.text(problem)});
    report(&chart, {list});
}

}  // namespace stance::detail

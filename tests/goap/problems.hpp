// Planning problems as plain text values, their file format, and their translation for the planner.
// The benchmark uses these too.
#pragma once

#include <fstream>
#include <istream>
#include <optional>
#include <sstream>
#include <stdexcept>
#include <string>
#include <vector>

#include <stance/goap/planner.hpp>

namespace problems {

struct Condition {
    std::string fact;
    bool value = true;
};
using Conditions = std::vector<Condition>;

struct Action {
    std::string name;
    double cost = 1;
    Conditions needs;
    Conditions causes;
};

struct Problem {
    std::string name;
    std::vector<Action> actions;
    Conditions start;
    Conditions goal;
    std::optional<double> cost;  // of the cheapest plan, if there is one
};

/// Reads `a,!b`, or `-` for none.
inline Conditions read_conditions(std::istream& input) {
    std::string list;
    input >> list;
    Conditions conditions;
    std::istringstream items{list == "-" ? "" : list};
    for (std::string item; std::getline(items, item, ',');) {
        const bool negated = item.starts_with('!');
        conditions.push_back({item.substr(negated ? 1 : 0), !negated});
    }
    return conditions;
}

/// Reads the words after `problem`: NAME {action NAME COST NEEDS CAUSES} start FACTS goal FACTS cost N|none end.
inline Problem read_problem(std::istream& input) {
    Problem problem;
    input >> problem.name;
    for (std::string word; input >> word;) {
        if (word == "end") return problem;
        if (word == "action") {
            Action& action = problem.actions.emplace_back();
            input >> action.name >> action.cost;
            action.needs = read_conditions(input);
            action.causes = read_conditions(input);
        } else if (word == "start") {
            problem.start = read_conditions(input);
        } else if (word == "goal") {
            problem.goal = read_conditions(input);
        } else if (word == "cost" && input >> word) {
            if (word != "none") problem.cost = std::stod(word);
        } else {
            throw std::runtime_error{"problem " + problem.name + " has the unknown word " + word};
        }
    }
    throw std::runtime_error{"problem " + problem.name + " is cut short"};
}

inline std::vector<Problem> read_file(const std::string& path) {
    std::ifstream input{path};
    std::vector<Problem> all;
    for (std::string word; input >> word;) {
        if (word != "problem") throw std::runtime_error{"expected a problem in " + path};
        all.push_back(read_problem(input));
    }
    if (all.empty()) throw std::runtime_error{path + " is missing or empty"};
    return all;
}

struct Translated {
    stance::goap::Domain domain;
    stance::goap::World world;
    stance::goap::Goal goal;

    explicit Translated(const Problem& problem) {
        for (const Action& action : problem.actions) {
            const auto added = domain.action(action.name).cost(action.cost);
            for (const auto& [fact, value] : action.needs) added.needs(condition(fact, value));
            for (const auto& [fact, value] : action.causes) added.causes(condition(fact, value));
        }
        for (const auto& [fact, value] : problem.start) world.set(domain.fact(fact), value);
        for (const auto& [fact, value] : problem.goal) goal.add(condition(fact, value));
    }

    stance::goap::Condition condition(const std::string& fact, bool value) { return {domain.fact(fact), value}; }
};

}  // namespace problems

// Runs cases in the format of statecharts/FORMAT.md in STANCE_CASES_DIR, whose expectations come from W3C SCXML's
// algorithm.
#include <cstdlib>
#include <fstream>
#include <map>
#include <memory>
#include <sstream>
#include <string>
#include <vector>

#include <stance/stance.hpp>

#include "support/catch.hpp"

namespace {

using Words = std::vector<std::string>;
enum class Event {};

Words split(const std::string& line) {
    std::istringstream in{line};
    Words words;
    for (std::string word; in >> word;) words.push_back(word);
    return words;
}

/// The items of a comma list, or none for a dash.
Words items(std::string list) {
    if (list == "-") return {};
    for (char& letter : list) letter = letter == ',' ? ' ' : letter;
    return split(list);
}

/// One case, fed a record at a time. The machine's context is its trace.
class Case {
public:
    void read(const Words& record) {
        const std::string& type = record.front();
        if (type == "state") return add_state(record.at(1), record.at(2), record.at(3));
        if (type == "initial") return set_initial(record.at(1), states_.at(record.at(2)));
        if (type == "raise") return add_raise(record.at(1), states_.at(record.at(2)), record.at(3));
        if (type == "transition") return add_transition(record);
        if (type == "start") return start();
        if (type == "send") return send(record.at(1));
        REQUIRE((type == "trace" ? trace_ : active()) == record);
    }

private:
    using StateRef = stance::StateRef<Words>;

    static auto note(std::string entry) {
        return [entry = std::move(entry)](Words& trace) { trace.push_back(entry); };
    }

    Event event(const std::string& name) {
        return events_.try_emplace(name, static_cast<Event>(events_.size())).first->second;
    }

    auto raising(const std::string& name) {
        return [raised = event(name)](stance::Control& control) { control.raise(raised); };
    }

    template <class Parent>
    static StateRef add_child(Parent& parent, const std::string& name, const std::string& kind) {
        StateRef child = kind == "parallel" ? parent.parallel(name)
                         : kind == "final"  ? parent.final_state(name)
                                            : parent.state(name);
        return child.on_enter(note('+' + name)).on_exit(note('-' + name));
    }

    void add_state(const std::string& name, const std::string& parent, const std::string& kind) {
        states_.emplace(name, kind == "shallow" ? states_.at(parent).history()
                              : kind == "deep"  ? states_.at(parent).deep_history()
                              : parent == "-"   ? add_child(builder_, name, kind)
                                                : add_child(states_.at(parent), name, kind));
    }

    void set_initial(const std::string& name, StateRef target) {
        if (name == "-") {
            builder_.initial(target);
        } else {
            states_.at(name).initial(target);
        }
    }

    void add_raise(const std::string& moment, StateRef state, const std::string& name) {
        moment == "enter" ? state.on_enter(raising(name)) : state.on_exit(raising(name));
    }

    void add_transition(const Words& record) {
        StateRef source = states_.at(record.at(1));
        std::vector<stance::StateId> targets;
        for (const std::string& name : items(record.at(3))) targets.push_back(states_.at(name));
        auto transition = targets.empty() ? source.react() : source.to(targets);

        if (const std::string& cause = record.at(2); cause == "-") {
            transition.immediately();
        } else if (cause == "done") {
            transition.on_done();
        } else {
            transition.on(event(cause));
        }
        if (record.at(4) == "internal") transition.local();
        if (const std::string& guard = record.at(5); guard != "-") {
            const stance::StateId subject = states_.at(guard.substr(guard.find(':') + 1));
            const bool wanted = guard.starts_with("in:");
            transition.when([=](const stance::Control& control) { return control.is_in(subject) == wanted; });
        }
        transition.then(note('t' + std::to_string(transition_count_++)));
        for (const std::string& name : items(record.at(6))) transition.then(raising(name));
    }

    void start() {
        fsm_ = stance::FSM<Words>{builder_.build()};
        trace_ = {"trace"};
        fsm_.start(trace_);
    }

    void send(const std::string& name) {
        trace_ = {"trace"};
        fsm_.send(trace_, event(name));
    }

    [[nodiscard]] Words active() const {
        Words record{"active"};
        for (const stance::StateId leaf : fsm_.active()) record.emplace_back(fsm_.chart().name(leaf));
        return record;
    }

    stance::Builder<Words> builder_;
    std::map<std::string, StateRef> states_;
    std::map<std::string, Event> events_;
    int transition_count_ = 0;
    stance::FSM<Words> fsm_;
    Words trace_;
};

/// @return how many cases ran to their end.
int run_cases(const std::string& path) {
    std::ifstream file{path};
    std::unique_ptr<Case> current;
    int count = 0;
    int line_number = 0;
    for (std::string line; std::getline(file, line);) {
        INFO(path << ':' << ++line_number << ": " << line);
        const Words record = split(line);
        if (record.empty() || record.front().starts_with('#')) continue;
        if (record.front() == "case") {
            current = std::make_unique<Case>();
        } else if (current == nullptr) {
            FAIL("a record outside a case");
        } else if (record.front() == "end") {
            current.reset();
            ++count;
        } else {
            current->read(record);
        }
    }
    return count;
}

}  // namespace

TEST_CASE("Every case from the SCXML test suites matches, entry for entry") {
    CHECK(run_cases(STANCE_STATECHARTS_DIR "/public.txt") == 110);
}

TEST_CASE("Every random case matches, entry for entry") {
    CHECK(run_cases(STANCE_STATECHARTS_DIR "/random.txt") == 300);
}

TEST_CASE("Every case in the file that STANCE_MORE_CASES names matches", "[.more]") {
    const char* path = std::getenv("STANCE_MORE_CASES");
    REQUIRE(path != nullptr);
    CHECK(run_cases(path) > 0);
}

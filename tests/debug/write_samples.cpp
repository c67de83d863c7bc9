// Writes diagrams and a trace into the working directory, for other programs to read.
#include <cstdio>
#include <random>
#include <string>
#include <vector>

#include <stance/debug.hpp>

#include "charts.hpp"

namespace {

bool write(const std::string& name, const std::string& text) {
    std::FILE* const file = std::fopen(name.c_str(), "wb");
    if (file == nullptr) return false;
    const bool written = std::fwrite(text.data(), 1, text.size(), file) == text.size();
    return std::fclose(file) == 0 && written;
}

bool write_diagrams(const std::string& name, const stance::MachineView& machine,
                    const stance::DiagramOptions& options = {}) {
    return write(name + ".dot", to_dot(machine, options)) && write(name + ".mmd", to_mermaid(machine, options));
}

/// A small chart whose transitions join parents and leaves at random.
stance::Chart<charts::Guard> nested(std::mt19937& dice) {
    stance::Builder<charts::Guard> b;
    std::vector<stance::StateRef<charts::Guard>> states;
    for (std::size_t left = 5 + dice() % 4; left != 0; --left) {
        const std::string name(1, static_cast<char>('A' + states.size()));
        states.push_back(states.empty() || dice() % 3 == 0 ? b.state(name)
                                                           : states[dice() % states.size()].state(name));
    }
    for (std::size_t number = 0; number < states.size(); ++number) {
        const auto source = states[dice() % states.size()];
        source.to(states[dice() % states.size()]).manual().named("arrow " + std::to_string(number));
    }
    return b.build();
}

bool write_nested_charts() {
    std::mt19937 dice{1};
    std::string graphs;
    for (int count = 0; count < 150; ++count) graphs += to_dot(nested(dice));
    return write("nested.dot", graphs);
}

}  // namespace

int main() {
    charts::Guard guard{.sees_player = true};
    stance::FSM fighting{charts::guard()};
    fighting.start(guard);
    fighting.update(guard, 1);
    fighting.send(guard, charts::Hit{1});

    stance::FSM awkward{charts::awkward()};
    stance::Recorder recorder;
    observe(awkward, recorder);
    awkward.start(guard);
    std::string names;
    for (const std::string& name : charts::awkward_names) {
        awkward.go_to(guard, awkward.chart().find(name).value());
        awkward.update(guard, 1);
        names += name + '\n';
    }

    const bool written = write_diagrams("guard", fighting) && write_diagrams("tangle", stance::FSM{charts::tangle()}) &&
                         write_diagrams("awkward", awkward) && write_nested_charts() &&
                         write_diagrams("part", fighting, {.inside = fighting.chart().at("Combat"), .depth = 1}) &&
                         write("names.txt", names) && write("trace.json", recorder.chrome_trace(awkward));
    return written ? 0 : 1;
}

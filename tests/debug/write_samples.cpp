// Writes diagrams and a trace into the working directory, for other programs to read.
#include <cstdio>
#include <string>

#include <stance/debug.hpp>

#include "charts.hpp"

namespace {

bool write(const std::string& name, const std::string& text) {
    std::FILE* const file = std::fopen(name.c_str(), "wb");
    if (file == nullptr) return false;
    const bool written = std::fwrite(text.data(), 1, text.size(), file) == text.size();
    return std::fclose(file) == 0 && written;
}

bool write_diagrams(const std::string& name, const stance::MachineView& machine) {
    return write(name + ".dot", to_dot(machine)) && write(name + ".mmd", to_mermaid(machine));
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
                         write_diagrams("awkward", awkward) && write("names.txt", names) &&
                         write("trace.json", recorder.chrome_trace(awkward));
    return written ? 0 : 1;
}

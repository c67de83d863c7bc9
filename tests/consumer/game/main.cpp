#include <iostream>

#include <stance/stance.hpp>

struct Door {};
struct Knock {};

int main() {
    stance::Builder<Door> b;
    auto closed = b.state("Closed");
    closed.to(b.state("Open")).on<Knock>();

    Door door;
    stance::FSM<Door> fsm{b.build()};
    fsm.start(door);
    fsm.send(door, Knock{});
    std::cout << "Stance " << STANCE_VERSION_MAJOR << '.' << STANCE_VERSION_MINOR << '.' << STANCE_VERSION_PATCH << ": "
              << fsm.chart().path(fsm.current()) << '\n';
}

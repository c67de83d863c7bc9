// The header alone, with no exceptions and no RTTI: a bad file must not abort.
#include <stance/scxml.hpp>

#include <cstdio>

int main() {
    const stance::Vocabulary<int> words;
    const auto bad = stance::read_scxml(R"(<scxml><parallel id="A"><final id="B"/></parallel></scxml>)", words);
    const auto good =
        stance::read_scxml(R"(<scxml><state id="A"><onentry><log expr="'hello'"/></onentry></state></scxml>)", words);
    if (bad || bad.problems().size() != 1 || !good) return 1;
    stance::FSM<int> fsm{good.chart()};
    fsm.start(0);
    std::fputs(fsm.is_in("A") ? "passed" : "failed", stderr);  // after the log, which goes there by default
}

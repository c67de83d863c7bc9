// The header alone, with no exceptions and no RTTI: neither a bad file nor an endless circle may abort.
#include <stance/scxml.hpp>

#include <cstdio>

int main() {
    const stance::Vocabulary<int> words;
    const auto bad = stance::read_scxml(R"(<scxml><parallel id="A"><final id="B"/></parallel></scxml>)", words);
    const auto good = stance::read_scxml(R"(<scxml>
        <datamodel><data id="turns" expr="0"/></datamodel>
        <state id="A">
          <onentry><if cond="!turns"><log expr="'hello'"/></if><assign location="turns" expr="turns + 1"/></onentry>
          <transition cond="turns" target="A"/>
        </state></scxml>)",
                                         words);
    if (bad || bad.problems().size() != 1 || !good) return 1;
    stance::FSM<int> fsm{good.chart()};
    fsm.start(0);
    fsm.update(0, 1);  // the circle is reported only once
    std::fputs(fsm.is_in("A") ? "passed" : "failed",
               stderr);  // after the log and the report, which go there by default
}

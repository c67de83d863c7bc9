// A chart from an SCXML file, with each thing that such a chart holds beside its states.
#pragma once

#include <string_view>

#include <stance/scxml.hpp>

#include "game.hpp"

namespace game {

inline stance::FSM<Knight> play_file(Knight& knight) {
    stance::Vocabulary<Knight> words;
    words.guard("has_struck", [](const Knight& self, int times) { return self.blows >= times; });
    words.action("shout", [](Knight& self, std::string_view cry) { self.blows += static_cast<int>(cry.size()); });
    words.on_log([](Knight&, std::string_view) {});
    const auto read = stance::read_scxml(R"xml(<scxml>
        <datamodel><data id="the_number_of_rounds_so_far" expr="0"/></datamodel>
        <state id="Fight">
          <initial><transition target="Strike"><log expr="'a line too long for a short string'"/></transition></initial>
          <onentry><send id="bell" event="the_bell_that_ends_a_round" delay="1s"/></onentry>
          <state id="Strike">
            <onentry>
              <if cond="!the_number_of_rounds_so_far"><script>shout('a cry too long for a short string')</script></if>
              <assign location="the_number_of_rounds_so_far" expr="the_number_of_rounds_so_far + 1"/>
            </onentry>
            <transition cond="has_struck(the_number_of_rounds_so_far)" target="Rest">
              <send event="the_bell_that_ends_a_round" delay="9s"/><cancel sendid="bell"/>
            </transition>
          </state>
          <state id="Rest"><transition event="the_bell_that_ends_a_round" target="Strike"/></state>
        </state></scxml>)xml",
                                         words);
    stance::FSM<Knight> fsm{read.chart()};
    fsm.start(knight);
    fsm.update(knight, 0.5);
    return fsm;
}

}  // namespace game

// What a wrong file is told.
#include <string>
#include <utility>

#include "rig.hpp"
#include "support/catch.hpp"
#include "support/errors.hpp"

using namespace scxml_test;

namespace {

void expect_one(const Result& result, const std::string& part) {
    INFO(problems_of(result).substr(0, 1000));
    INFO(part);
    CHECK(!result);
    CHECK(!result.chart());
    CHECK(result.problems().size() == 1);
    CHECK(support::mentions(problems_of(result), part));
}

std::string repeated(const std::string& text, int times) {
    std::string all;
    for (int time = 0; time < times; ++time) all += text;
    return all;
}

}  // namespace

TEST_CASE("every problem is listed, in the order of its lines, with the name that was meant") {
    Words words = usual_words();
    words.guard("sees_player", &Actor::a).activity("hunt", [](stance::StateRef<Actor>) {});
    CHECK(problems_of(read_body(R"(
        <state id="Patrol">
          <transition event="alram"
                      cond="see_player"
                      target="Chace"/>
          <transition event="go" traget="Chase"/>
          <onentyr/>
        </state>
        <parallel id="Chase">
          <onentry><script>one;
            draw_swrod()</script><send id="timer" event="ring" delay="3"/></onentry>
          <onexit><assign location="helth" expr="1"/></onexit>
          <final id="Caught"/>
          <invoke src="hutn"/>
        </parallel>)",
                                words)) ==
          R"(3: nothing sends the event "alram". Did you mean "alarm"?
4: the vocabulary has no guard or value "see_player", and no <data> declares it in time. Did you mean "sees_player"?
5: no state has the id "Chace". Did you mean "Chase"?
6: <transition> cannot have the attribute "traget". Did you mean "target"?
7: <state> cannot have <onentyr>. Did you mean "onentry"?
11: the delay "3" is not a time. Write it like "2s" or "300ms", or put seconds in delayexpr.
11: the vocabulary has no action "draw_swrod". Did you mean "draw_sword"?
12: no <data> has the id "helth". Did you mean "health"?
13: "Chase/Caught" is final, so it cannot be a region of a parallel state. Put it inside a region.
14: the vocabulary has no activity "hutn". Did you mean "hunt"?)");
}

TEST_CASE("each mistake inside a state is one problem") {
    const std::pair<const char*, const char*> cases[] = {
        {R"(<datamodel><data id="x"/></datamodel>)", "<data> has no expr"},
        {R"(<datamodel><data id="x" expr="1">2</data></datamodel>)", "both an expr and text"},
        {R"(<datamodel><data id="x" expr="'far'"/></datamodel>)", "Text can only be an argument"},
        {R"(<datamodel><data id="x" expr="[1]"/></datamodel>)", R"(the expr "[1]" has)"},
        {R"(<datamodel><data id="x" expr="a || 1"/></datamodel>)", "may be either"},
        {R"(<datamodel><data id="x" expr="x"/></datamodel>)", "no <data> declares it in time"},
        {R"(<datamodel><data id="x" src="x.json"/></datamodel>)", "A chart is one file"},
        {R"(<datamodel><data id="x-1" expr="1"/></datamodel>)", R"(cannot name the <data> "x-1")"},
        {R"(<datamodel><data id="x" expr="1"/><data id="x" expr="1"/></datamodel>)", R"(the name "x" is taken)"},
        {R"(<datamodel><data id="health" expr="1"/></datamodel>)", R"(the name "health" is taken)"},
        {R"(<datamodel><data id="x" expr="1"/></datamodel><onexit><assign location="x" expr="a"/></onexit>)",
         R"(the value of "x" must be a number, and this is true or false)"},
        {R"(<onentry><assign location="health" expr="1"/></onentry>)", "Only an action can change what the game owns"},
        {R"(<onentry><if><raise event="go"/></if></onentry>)", "<if> has no cond"},
        {R"(<onentry><if cond="a"><else/><elseif cond="b"/></if></onentry>)", "<elseif> follows the <else>"},
        {R"(<onentry><if cond="a"><else><raise event="go"/></else></if></onentry>)", "<else> cannot have <raise>"},
        {R"(<onentry><else/></onentry>)", "<onentry> cannot have <else>"},
        {R"(<onentry><foreach array="x"/></onentry>)", "There are no lists"},
        {R"(<onentry><send eventexpr="x"/></onentry>)", R"(attribute "eventexpr". An expression cannot give a name)"},
        {R"(<onentry><send event="x" delay="1s" delayexpr="1"/></onentry>)", "both delay and delayexpr"},
        {R"(<onentry><send event="x" delayexpr="1 - 2"/></onentry>)", R"("1 - 2" is -1)"},
        {R"(<onentry><send event="x" delayexpr="a"/></onentry>)", "a delayexpr must be a number"},
        {R"(<onentry><send event="x" delayexpr="'soon'"/></onentry>)", "is not a time"},
        {R"(<onentry><script>play('roar')</script></onentry>)",
         R"("play" takes 2 arguments (quoted text; a number), and is given 1.)"},
        {R"(<onentry><script>one(1)</script></onentry>)", R"("one" takes 0 arguments, and is given 1.)"},
        {R"(<onentry><script>play(1, 2)</script></onentry>)",
         R"(argument 1 of "play" must be quoted text, and this is a number)"},
        {R"(<onentry><script>play('x', true)</script></onentry>)", R"(argument 2 of "play" must be a number)"},
        {R"(<onentry><script>play('x', 1.5)</script></onentry>)",
         "must be a whole number from -2147483648 to 2147483647, and this is 1.5"},
        {R"(<onentry><script>play('x', 3e9)</script></onentry>)", "must be a whole number"},
        {R"(<onentry><script>play('\x41', 1)</script></onentry>)", R"(has "\x41" where it needs one of)"},
        {R"(<transition event="go" cond="closer"/>)", R"("closer" takes 1 argument (a number), and is given 0.)"},
        {R"(<invoke type="scxml" src="child.scxml"/>)", "can only start one of the vocabulary's activities"},
        {R"(<invoke/>)", "Name that in src"},
        {R"(<xi:include xmlns:xi="http://www.w3.org/2001/XInclude" href="x"/>)", "<xi:include> cannot be followed"},
        {R"(<onexit><g:play xmlns:g="urn:game"/></onexit>)",
         "<g:play> is an action that only another interpreter knows"},
        {R"(<transition event="go"><editorinfo xmlns="urn:game"/></transition>)", "<editorinfo> is an action"},
        {R"(<onexit><if cond="a"><play xmlns="urn:game"/></if></onexit>)", "<play> is an action"},
        {R"(<onentry><send event="x" target="#_parent"/></onentry>)", R"(cannot go to the target "#_parent")"},
        {R"(<onentry><send event="x" type="http"/></onentry>)", R"(the type of <send> cannot be "http")"},
        {R"(<onentry><send event="x"><content/></send></onentry>)", "<send> cannot have <content>"},
        {R"(<onentry><send event="x" delay="-1s"/></onentry>)", "is not a time"},
        {R"(<onentry><send event="x" delay="1,5s"/></onentry>)", "is not a time"},
        {R"(<onentry><raise/></onentry>)", "<raise> has no event"},
        {R"(<onentry><raise event="x y"/></onentry>)", "has a blank in it"},
        {R"(<onentry><script>var x = 1;</script></onentry>)", R"(<script> has "= 1;")"},
        {R"(<onentry><script src="x.js"/></onentry>)", R"(attribute "src")"},
        {R"(<onentry>draw_sword</onentry>)", R"(the text "draw_sword" means nothing in <onentry>)"},
        {R"(<final><donedata/></final>)", "<final> cannot have <donedata>"},
        {R"(<final><transition target="A"/></final>)", "<final> cannot have <transition>"},
        {R"(<state id="A"/>)", R"(the id "A" is taken by the state on line 1)"},
        {R"(<state id="B" id="C"/>)", "<state> has id twice"},
        {R"(<qt:editorinfo/>)", R"(the prefix of "qt:editorinfo" is not declared)"},
        {R"(<transition event="go" type="local"/>)", R"(Use "external" or "internal")"},
        {R"(<transition event="done.state.A"/>)", "That state needs a <final> in it"},
        {R"(<transition event="error.execution"/>)", "nothing sends the event"},
        {R"-(<transition event="go" cond="In('H')"/><history id="H"/><state/>)-", "a history is never active"},
        {R"(<history type="full"/><state/>)", R"(Use "shallow" or "deep")"},
        {R"(<initial/><state/>)", "<initial> has no <transition>"},
        {R"(<initial><transition event="go" target="B"/></initial><state id="B"/>)", "is always taken"},
        {R"(<state initial="B"><initial><transition target="B"/></initial><state id="B"/></state>)",
         "more than one initial"},
        {R"(<initial><transition target="A"><log/></transition></initial><state/>)",
         R"(cannot have the initial state "A")"},
        {R"(<parallel><initial/></parallel>)", "starts all its regions"},
        {R"(<state initial="B C"><state id="B"/><state id="C"/></state>)",
         "initial states that cannot be entered together"},
        {R"(<parallel><state initial="B C"><state id="B"/></state><state id="C"/></parallel>)",
         "which is not inside it"},
        {R"(<transition><script>one</script></transition>)", R"(leads back to "A" without a pause)"},
        {R"(<state id="B"><transition target="C"/></state><state id="C"><transition target="A"/></state>)",
         "without a pause"},
    };
    for (const auto& [inside, part] : cases)
        expect_one(read_body(R"(<state id="A">)" + std::string{inside} + "</state>"), part);
}

TEST_CASE("a circle of eventless transitions is fine if something can end it") {
    CHECK(read_body(
        R"(<state id="A"><transition cond="a" target="End"/><transition target="A"/></state><final id="End"/>)"));
    CHECK(read_body(R"(<parallel><state><transition target="End"/></state>
                       <state><state id="A"><transition target="A"/></state></state></parallel><final id="End"/>)"));
}

TEST_CASE("the builder's problems have the line of their state or transition") {
    expect_one(read_body("<state id='A'/>\n<state id='B' initial='A'><state/></state>"),
               R"(2: "B" cannot have the initial state "A")");
    expect_one(read_body("<state id='A'>\n\n<transition event='*' target='A B'/></state><state id='B'/>"),
               "3: the transition");
    Words words = usual_words();
    words.state("B", [](stance::StateRef<Actor> s) { s.to(s).after(-1); });
    expect_one(read_body("<state id='A'><transition event='go'/></state>\n<state id='B'/>", words),
               "2: the transition \"B\" -> \"B\" has a negative");
}

TEST_CASE("a file cannot raise an event that cannot be made from nothing") {
    struct Order {
        explicit Order(int /*target*/) {}
    };
    expect_one(read_body("<state><onexit><raise event='order'/></onexit></state>", Words{}.event<Order>("order")),
               R"(only the game can send "order")");
}

TEST_CASE("a file that is not SCXML is one problem") {
    expect_one(read_file(""), "1: the file has no <scxml> element");
    expect_one(read_file("<scxml xmlns='urn:other'><state/></scxml>"), "no <scxml> element in the namespace");
    expect_one(read_file("<!DOCTYPE scxml [<!ENTITY x '1'>]><scxml><state/></scxml>"),
               "what a DOCTYPE declares is not read");
    expect_one(read_file("\n<scxml/>"), "2: <scxml> has no states");
    expect_one(read_file("<scxml>\n<state>\n</scxml>"), "3: the XML is broken here");
    expect_one(read_file("<scxml><state/></scxml>\n<scxml/>"), "2: the file has a second <scxml>");
    expect_one(read_file("<scxml><state/></scxml>\n\n=======\n"),
               R"(3: the text "=======" means nothing outside <scxml>)");
}

TEST_CASE("a file past a limit is refused by that limit") {
    expect_one(read_file(std::string((16U << 20U) + 1, ' ')), "limit of 16 MiB");
    CHECK(read_body(repeated("<state>", 100) + repeated("</state>", 100)));
    expect_one(read_body(repeated("<state>", 50'000) + repeated("</state>", 50'000)), "nested more than 100 deep");
    expect_one(
        read_body("<state><onexit>" + repeated("<if cond='a'>", 5000) + repeated("</if>", 5000) + "</onexit></state>"),
        "<if> is nested more than 100 deep");
    expect_one(read_body(repeated("<state/>", 65'001)), "more states than the limit of 65000");
    expect_one(read_body("<state id='" + std::string(201, 'x') + "'/>"),
               "xxx...\" is longer than the limit of 200 bytes");

    std::string raises;
    for (int event = 0; event < 1000; ++event) raises += "<raise event='e" + std::to_string(event) + "'/>";
    expect_one(
        read_body("<state><onexit>" + raises + "</onexit>" + repeated("<transition event='*'/>", 500) + "</state>"),
        "limit of 500000");

    const Result hopeless = read_body("<state>" + repeated("<what/>", 5000) + "</state>");
    REQUIRE(hopeless.problems().size() == 1001);
    CHECK(support::mentions(hopeless.problems().back().message, "more than 1000 problems"));
}

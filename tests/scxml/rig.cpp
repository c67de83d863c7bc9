#include "rig.hpp"

#include <cstdlib>
#include <stdexcept>
#include <utility>

#include <stance/scxml.hpp>

namespace scxml_test {

Words usual_words() {
    Words words;
    words.guard("a", &Actor::a).guard<&Actor::b>("b");
    words.guard("c", [](const Actor& actor, const stance::Control&) { return actor.c; });
    words.action("one", [](Actor& actor) { actor.diary += "one "; });
    words.action("two", [](Actor& actor, stance::Control&) { actor.diary += "two "; });
    words.action<&Actor::draw_sword>("draw_sword");
    words.event("go", Cue::go).event("back", Cue::back).event<Hit>("hit");
    words.event("alarm", Cue::alarm).event("alarm.fire", Cue::alarm_fire).event("alarmed", Cue::alarmed);
    words.on_send([](Actor& actor, std::string_view event) { actor.diary += ">" + std::string{event} + " "; });
    words.on_log([](Actor& actor, std::string_view text) { actor.diary += std::string{text} + " "; });
    return words;
}

Result read_file(std::string_view text, const Words& words) { return stance::read_scxml(text, words); }

Result read_body(std::string_view body, const Words& words) {
    return read_file(R"(<scxml xmlns="http://www.w3.org/2005/07/scxml">)" + std::string{body} + "</scxml>", words);
}

std::string problems_of(const Result& result) {
    std::string text;
    for (const stance::ScxmlProblem& problem : result.problems()) {
        text += (text.empty() ? "" : "\n") + std::to_string(problem.line) + ": " + problem.message;
    }
    return text;
}

void read_anything(std::string_view bytes) {
    // A file may still raise events in a circle, which only running it shows.
    static const Words words =
        usual_words().builder([](auto& b) { b.max_steps(8).on_error([](const stance::Error&) {}); });
    std::string in_cond = R"(<state id="A"><transition event="go" cond=")";
    for (const char letter : bytes)
        in_cond += letter == '"' ? "&quot;" : letter == '&' ? "&amp;" : std::string(1, letter);
    for (const Result& result : {read_file(bytes, words), read_body(in_cond + R"("/></state>)", words)}) {
        if (static_cast<bool>(result) != result.problems().empty()) std::abort();
        if (result) Game{result}.send(Cue::go).wait(1).send(Hit{});
    }
}

Game::Game(const Result& result) : fsm{result.chart()} {
    if (!result) throw std::runtime_error{problems_of(result)};
    fsm.start(actor);
}

Game& Game::wait(double seconds) {
    fsm.update(actor, seconds);
    return *this;
}

std::string Game::where() const {
    std::string names;
    for (const stance::StateId leaf : fsm.active())
        names += (names.empty() ? "" : " ") + std::string{fsm.chart().name(leaf)};
    return names;
}

std::string Game::diary() { return std::exchange(actor.diary, {}); }

}  // namespace scxml_test

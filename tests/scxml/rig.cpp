#include "rig.hpp"

#include <cstdint>
#include <cstdlib>
#include <stdexcept>
#include <utility>
#include <vector>

#include <stance/scxml.hpp>

namespace scxml_test {

Words usual_words() {
    Words words;
    words.guard("a", &Actor::a).guard<&Actor::b>("b");
    words.guard("c", [](const Actor& actor, const stance::Control&) { return actor.c; });
    words.guard("closer", [](const Actor& actor, float range) { return actor.distance < range; });
    words.value("health", &Actor::health).value<&Actor::distance>("distance");
    words.action("play", [](Actor& actor, std::string_view clip, int times) {
        actor.diary += std::string{clip} + "*" + std::to_string(times) + " ";
    });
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

static std::string lines_of(const std::vector<stance::ScxmlProblem>& problems) {
    std::string text;
    for (const stance::ScxmlProblem& problem : problems) {
        text += (text.empty() ? "" : "\n") + std::to_string(problem.line) + ": " + problem.message;
    }
    return text;
}

std::string problems_of(const Result& result) { return lines_of(result.problems()); }
std::string warnings_of(const Result& result) { return lines_of(result.warnings()); }

std::string escaped(std::string_view text) {
    std::string written;
    for (const char letter : text)
        written += letter == '"' ? "&quot;" : letter == '&' ? "&amp;" : letter == '<' ? "&lt;" : std::string(1, letter);
    return written;
}

void read_anything(std::string_view bytes) {
    // A file may still raise events in a circle, which only running it shows.
    static const Words words =
        usual_words().builder([](auto& b) { b.max_steps(8).on_error([](const stance::Error&) {}); });
    const auto run = [](const Result& result) {
        if (static_cast<bool>(result) != result.problems().empty()) std::abort();
        if (!result) return;
        Game game{result};
        game.send(Cue::go).wait(1).send(Hit{});
        const std::uint64_t checksum = game.fsm.checksum();
        if (!game.fsm.load(game.fsm.save()) || game.fsm.checksum() != checksum) std::abort();
        game.wait(10);
    };
    run(read_file(bytes, words));
    for (const std::string_view place :
         {R"(<if cond="@"><script>one</script></if></transition><transition event="hit" cond="@">)",
          R"(<assign location="x" expr="@"/><send event="go" delayexpr="@"/><script>play('', @)</script>)",
          R"(<log expr="@"/><script>@</script>)"}) {
        std::string body = R"(<datamodel><data id="x" expr="2"/><data id="k" expr="3"/></datamodel>
            <state id="A"><onexit><assign location="x" expr="0"/></onexit><transition event="go">)";
        for (const char letter : place) body += letter == '@' ? escaped(bytes) : std::string(1, letter);
        run(read_body(body + "</transition></state>", words));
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

Game& Game::wait_frames(int frames, double seconds) {
    while (frames-- != 0) wait(seconds);
    return *this;
}

Game& Game::reload(std::string_view body) {
    const Result result = read_body(body);
    if (!result) throw std::runtime_error{problems_of(result)};
    stance::FSM<Actor> next{result.chart()};
    if (const auto loaded = next.load(fsm.save(), {.fall_back = true}); !loaded)
        throw std::runtime_error{loaded.message()};
    fsm = std::move(next);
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

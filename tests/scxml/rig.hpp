// One context and one vocabulary for all the SCXML tests, so that the reader is compiled once.
#pragma once

#include <string>
#include <string_view>

#include <stance/scxml/result.hpp>
#include <stance/scxml/vocabulary.hpp>
#include <stance/stance.hpp>

namespace scxml_test {

struct Actor {
    std::string diary;  ///< each action's name, each ">send" and each "log", with a blank after it
    bool a = false;
    bool b = false;
    bool c = false;
    double health = 100;
    float distance = 20;

    void draw_sword() { diary += "draw_sword "; }
};

enum class Cue { go, back, alarm, alarm_fire, alarmed };

struct Hit {
    int damage = 0;
};

using Words = stance::Vocabulary<Actor>;
using Result = stance::ScxmlResult<Actor>;

/// The guards a, b, c and closer(range), the values health and distance, the actions one, two, draw_sword and
/// play(clip, times), and the events go, back, alarm, alarm.fire, alarmed and hit.
Words usual_words();

Result read_file(std::string_view text, const Words& words = usual_words());

/// Wraps `body` in a root element, on the body's first line.
Result read_body(std::string_view body, const Words& words = usual_words());

/// One "line: message" for each problem.
std::string problems_of(const Result& result);
std::string warnings_of(const Result& result);

/// Text as it must be written in an attribute.
std::string escaped(std::string_view text);

/// Reads any bytes as a file, and in each place that holds an expression, and runs what is accepted. It aborts if a
/// result is not sound.
void read_anything(std::string_view bytes);

/// A machine that has been started. It throws if the file had problems.
struct Game {
    explicit Game(const Result& result);
    explicit Game(std::string_view body) : Game{read_body(body)} {}

    template <class Event>
    Game& send(Event event) {
        fsm.send(actor, event);
        return *this;
    }
    Game& wait(double seconds);
    Game& wait_frames(int frames, double seconds = 1.0F / 60);
    /// Goes on in another file, as a game does when the designer saves.
    Game& reload(std::string_view body);

    /// The names of the active leaves, with blanks between them.
    [[nodiscard]] std::string where() const;
    /// What was noted since the last call.
    std::string diary();

    Actor actor;
    stance::FSM<Actor> fsm;
};

}  // namespace scxml_test

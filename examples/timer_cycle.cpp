// A machine written with classes: A goes to B on a timer, and keys take B to C and C to A.
#include <stance/stance.hpp>

#include "common/inspect.hpp"
#include "common/shell.hpp"

namespace {

using example::say;

struct Game {
    double clock = 0;
    char key = 0;  // pressed in this frame
};

class Announcer : public stance::State<Game> {
public:
    explicit Announcer(char name) : name_{name} {}

    void enter(Game&, stance::Control&) override {
        say("Enter ", name_);
        has_stayed_ = false;
    }
    void stay(Game&, stance::Control&) override {
        if (!has_stayed_) say("Stay ", name_);  // it runs every frame; one line a visit is enough
        has_stayed_ = true;
    }
    void exit(Game&, stance::Control&) override { say("Exit ", name_); }
    void serialize(stance::Archive& archive) override { archive(has_stayed_); }

private:
    char name_;
    bool has_stayed_ = false;
};

/// What `after(seconds)` does, written out to show a transition with data of its own.
class Timer : public stance::Transition<Game> {
public:
    explicit Timer(double seconds) : seconds_{seconds} {}

    // Runs each time the source state is entered.
    void arm(Game& game, stance::Control&) override { due_ = game.clock + seconds_; }
    bool decide(const Game& game, const stance::Control&) const override { return game.clock >= due_; }
    void serialize(stance::Archive& archive) override { archive(due_); }

private:
    double seconds_;
    double due_ = 0;
};

class KeyPress : public stance::Transition<Game> {
public:
    explicit KeyPress(char key) : key_{key} {}

    bool decide(const Game& game, const stance::Control&) const override { return game.key == key_; }
    void serialize(stance::Archive&) override {}  // the key never changes, so nothing needs saving

private:
    char key_;
};

stance::Chart<Game> make_chart() {
    stance::Builder<Game> builder;
    builder.stay_on_entry();  // a state's first stay is in the frame that entered it, not the next

    // Objects given by value are copied into each machine, so their members belong to one agent.
    auto a = builder.state("A", Announcer{'A'});
    auto b = builder.state("B", Announcer{'B'});
    auto c = builder.state("C", Announcer{'C'});
    a.to(b).via(Timer{3}).named("3 seconds");
    b.to(c).via(KeyPress{'c'}).named("key c");
    c.to(a).via(KeyPress{'a'}).named("key a");
    return builder.build();
}

}  // namespace

int main(int argc, char** argv) {
    Game game;
    stance::FSM<Game> fsm{make_chart()};

    example::Shell shell{"timer_cycle", "Three states in a ring: A waits 3 seconds, B waits for c, and C waits for a.",
                         "wait 1, c, wait 3, c, wait 1, a, wait 3"};
    shell.on_start = [&] { fsm.start(game); };
    shell.on_frame = [&](float dt) {
        game.clock += dt;
        fsm.update(game, dt);
        game.key = 0;  // so a key pressed in the wrong state is forgotten
    };
    shell.draw = [&] { return example::text("In ", fsm.chart().path(fsm.current()), '\n'); };
    shell.inspection = example::inspect(fsm);

    shell.command("c", "press c, which takes B to C", [&] { game.key = 'c'; });
    shell.command("a", "press a, which takes C to A", [&] { game.key = 'a'; });
    shell.key('c', "c");
    shell.key('a', "a");
    return shell.run(argc, argv);
}

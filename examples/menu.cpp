// Menus as nested states. History remembers where the player was, so no code has to.
#include <string>

#include <stance/stance.hpp>

#include "common/inspect.hpp"
#include "common/shell.hpp"

namespace {

using example::say;

struct Menu {
    std::string buttons;  // on the screen that is showing
    float time_played = 0;
};

enum class Button { play, pause, options, video, advanced, audio, controls, back, close, quit };

stance::Chart<Menu> make_chart() {
    const auto show = [](const char* buttons) { return [buttons](Menu& menu) { menu.buttons = buttons; }; };
    stance::Builder<Menu> b;

    auto screens = b.state("Main");
    auto title = screens.state("Title").on_enter(show("play, options, quit"));
    auto game = screens.state("Game");
    auto playing = game.state("Playing").on_enter(show("pause"));
    auto paused = game.state("Paused").on_enter(show("play, options, quit"));
    playing.on_stay([](Menu& menu, float dt) { menu.time_played += dt; });

    auto options = b.state("Options");
    auto index = options.state("Index").on_enter(show("video, audio, controls, back, close"));
    auto video = options.state("Video");
    auto basic = video.state("Basic").on_enter(show("advanced, back, close"));
    auto advanced = video.state("Advanced").on_enter(show("back, close"));
    auto audio = options.state("Audio").on_enter(show("back, close"));
    auto controls = options.state("Controls").on_enter(show("back, close"));

    auto closed = b.final_state("Closed").on_enter(show("none"));

    // As a target, a deep history resumes the very screen that was left, however far down it is.
    auto last_screen = screens.deep_history();
    auto last_submenu = options.deep_history();
    for (auto screen : {title, paused}) screen.to(last_submenu).on(Button::options);
    options.to(last_screen).on(Button::close);

    // A child's transition beats its parent's, so `back` climbs one level at a time.
    advanced.to(basic).on(Button::back);
    for (auto submenu : {video, audio, controls}) submenu.to(index).on(Button::back);
    options.to(last_screen).on(Button::back);

    // Plain entry starts afresh: Video always opens on Basic.
    index.to(video).on(Button::video);
    index.to(audio).on(Button::audio);
    index.to(controls).on(Button::controls);
    basic.to(advanced).on(Button::advanced);

    title.to(game).on(Button::play).then([](Menu& menu) { menu.time_played = 0; });
    playing.to(paused).on(Button::pause);
    paused.to(playing).on(Button::play);
    paused.to(title).on(Button::quit);
    title.to(closed).on(Button::quit);
    return b.build();
}

std::string describe(const Menu& menu, const stance::FSM<Menu>& fsm) {
    const std::string played = fsm.is_in("Main/Game") ? example::text(", ", menu.time_played, " s played") : "";
    return example::text(fsm.chart().path(fsm.current()), played, "  (buttons: ", menu.buttons, ')');
}

}  // namespace

int main(int argc, char** argv) {
    Menu menu;
    stance::FSM<Menu> fsm{make_chart()};

    example::Shell shell{"menu", "A title screen, options with submenus, and a game that pauses.",
                         "options, video, advanced, close, play, wait 5, pause, options, back, back, back, play"};
    shell.frame_after_command = false;
    shell.on_start = [&] {
        fsm.start(menu);
        say(describe(menu, fsm));
    };
    shell.on_frame = [&](float dt) { fsm.update(menu, dt); };
    shell.draw = [&] { return describe(menu, fsm) + '\n'; };
    shell.inspection = example::inspect(fsm);

    const auto add_button = [&](Button button, char key, const std::string& name, const std::string& help) {
        shell.command(name, help, [&menu, &fsm, button, name] {
            // send() tells whether any transition took the event.
            const bool taken = fsm.send(menu, button);
            say(taken ? describe(menu, fsm) : example::text("There is no ", name, " button here"));
        });
        shell.key(key, name);
    };
    add_button(Button::play, 'p', "play", "start or resume the game");
    add_button(Button::pause, ' ', "pause", "pause the game");
    add_button(Button::options, 'o', "options", "open the options where they were left");
    add_button(Button::video, '1', "video", "open the video submenu");
    add_button(Button::audio, '2', "audio", "open the audio submenu");
    add_button(Button::controls, '3', "controls", "open the controls submenu");
    add_button(Button::advanced, '4', "advanced", "open the advanced video submenu");
    add_button(Button::back, 'b', "back", "go up one level of the options");
    add_button(Button::close, 'c', "close", "leave the options from any depth");
    add_button(Button::quit, 'x', "quit", "leave the paused game, or the title screen");
    return shell.run(argc, argv);
}

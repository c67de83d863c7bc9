// An enemy whose chart is an SCXML file, which is read again whenever it changes.
#include <array>
#include <cstddef>
#include <iostream>
#include <optional>
#include <stdexcept>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include <stance/scxml.hpp>

#include "common/field.hpp"
#include "common/files.hpp"
#include "common/inspect.hpp"
#include "common/shell.hpp"

namespace {

using example::say;
using example::Vec;

struct Noise {};

struct Sentry {
    static constexpr std::array<Vec, 2> beat{{{24, 3}, {6, 3}}};

    Vec position{6, 3};
    std::size_t end_of_beat = 0;
    std::optional<Vec> player = Vec{0, 11};  // nothing while hidden
    Vec last_clue;
    float speed = 3;

    [[nodiscard]] bool sees_player(float range) const { return player && distance(position, *player) <= range; }

    void walk(float dt) {
        if (move_toward(position, beat[end_of_beat], speed * dt)) end_of_beat = 1 - end_of_beat;
    }
    void investigate(float dt) { move_toward(position, last_clue, speed * dt); }
    void chase(float dt) {
        last_clue = player.value_or(last_clue);
        investigate(dt);
    }
};

/// The programmer's half: all that the designer's file may name. The numbers are all in the file.
stance::Vocabulary<Sentry> make_vocabulary() {
    stance::Vocabulary<Sentry> words;
    words.guard("sees_player", &Sentry::sees_player);
    words.value("clue_distance", [](const Sentry& sentry) { return distance(sentry.position, sentry.last_clue); });
    words.action("set_speed", [](Sentry& sentry, float speed) { sentry.speed = speed; });
    words.action("draw_sword", [] { say("Draws a sword"); });
    words.action("sheathe_sword", [] { say("Sheathes the sword"); });
    words.action("swing", [](int damage) { say("Swings at you for ", damage); });
    words.event<Noise>("noise");

    // What runs on every frame is an activity, which any state can ask for with <invoke>.
    words.activity("walk", [](stance::StateRef<Sentry> state) { state.on_stay<&Sentry::walk>(); });
    words.activity("investigate", [](stance::StateRef<Sentry> state) { state.on_stay<&Sentry::investigate>(); });
    words.activity("chase", [](stance::StateRef<Sentry> state) { state.on_stay<&Sentry::chase>(); });

    words.on_send([](Sentry&, std::string_view event) {
        if (event.starts_with("sound.")) say("The game plays ", event);
    });
    words.on_log([](Sentry&, std::string_view text) { say('"', text, '"'); });
    return words;
}

/// A machine that follows a file.
class LiveChart {
public:
    stance::FSM<Sentry> fsm;
    example::Action after_reload = [] {};

    /// A file that cannot be read throws, and the one before it is still followed.
    void open(const std::string& path) {
        on_disk_ = text_of(path);
        path_ = path;
        reload(on_disk_);
    }

    void reload_if_changed() {
        try {
            if (std::string text = text_of(path_); text != on_disk_) reload(on_disk_ = std::move(text));
            missing_ = false;
        } catch (const std::runtime_error& error) {  // some editors remove a file as they save it
            if (!std::exchange(missing_, true)) say(error.what());
        }
    }

    /// Reloads as though the file had been saved with each `from` replaced.
    void try_edit(const std::string& from, const std::string& to) {
        std::string text = in_use_;
        std::size_t at = text.find(from);
        if (from.empty() || at == std::string::npos) return say("The chart has no \"", from, "\" to replace");
        for (; at != std::string::npos; at = text.find(from, at + to.size())) text.replace(at, from.size(), to);
        reload(text);
    }

private:
    static std::string text_of(const std::string& path) {
        const std::vector<std::byte> bytes = example::read_file(path);
        return {reinterpret_cast<const char*>(bytes.data()), bytes.size()};
    }

    void reload(const std::string& text) {
        const auto read = stance::read_scxml(text, words_);
        for (const stance::ScxmlProblem& problem : read.problems()) say("Line ", problem.line, ": ", problem.message);
        for (const stance::ScxmlProblem& warning : read.warnings())
            say("Warning for line ", warning.line, ": ", warning.message);
        if (!read) {
            if (fsm.chart()) say("The game goes on with the old chart");
            return;
        }
        stance::FSM<Sentry> next{read.chart()};
        if (fsm.running()) {
            const stance::LoadResult carried = next.load(fsm.save(), {.fall_back = true});
            if (!carried) return say(carried.message());
            say("Reloaded");
        }
        fsm = std::move(next);
        in_use_ = text;
        after_reload();
    }

    stance::Vocabulary<Sentry> words_ = make_vocabulary();
    std::string path_;
    std::string on_disk_;
    std::string in_use_;
    bool missing_ = false;
};

std::string draw(const Sentry& sentry, const std::string& state) {
    example::Picture picture;
    if (sentry.player) picture.put(*sentry.player, '@');
    picture.put(sentry.position, 'S');
    return example::text(picture.text(), "@ you   S the sentry, ", state, '\n');
}

int run(int argc, char** argv) {
    Sentry sentry;
    LiveChart live;
    live.open(SENTRY_FILE);
    if (!live.fsm.chart()) throw std::runtime_error{"cannot start until " SENTRY_FILE " is mended"};

    std::string state;
    const auto note_state = [&] {
        const std::string now = live.fsm.chart().path(live.fsm.current());
        if (std::exchange(state, now) != now) say("In ", state);
    };

    example::Shell shell{"sentry",
                         "An enemy that a designer draws. With --play, edit and save this file:\n" SENTRY_FILE,
                         "wait 4.5, edit Rest Doze, wait 5, edit sees_player see_player, "
                         "player 20 9, noise, wait 3, hide, wait 5"};
    shell.on_start = [&] {
        live.fsm.start(sentry);
        note_state();
    };
    shell.on_frame = [&](float dt) {
        if (example::frame % (example::frames_per_second / 4) == 0) live.reload_if_changed();
        live.fsm.update(sentry, dt);
        note_state();
    };
    shell.draw = [&] { return draw(sentry, state); };
    shell.inspection = example::inspect(live.fsm);
    // An observer goes with the old machine, so a trace has to be attached to each new one.
    shell.inspection.record = [&, record = shell.inspection.record] { (live.after_reload = record)(); };

    shell.command_with("open FILE", "follow another SCXML file", [&](example::Words& words) {
        return [&, path = words.word("a file name")] { live.open(path); };
    });
    shell.command_with("edit FROM TO", "try an edit of the chart's text, without saving it",
                       [&](example::Words& words) {
                           const std::string from = words.word("a text to replace");
                           return [&live, from, to = words.word("its replacement")] { live.try_edit(from, to); };
                       });
    shell.command_with("player X Y", "put the player in the world (30 by 11)", [&](example::Words& words) {
        return [&, place = example::read_place(words)] { sentry.player = place; };
    });
    shell.command("hide", "take the player out of the world", [&] { sentry.player.reset(); });
    shell.command("noise", "make a noise where the player is", [&] {
        sentry.last_clue = sentry.player.value_or(sentry.position);
        live.fsm.send(sentry, Noise{});
    });
    shell.command("look", "draw the world", [&] { std::cout << draw(sentry, state); });

    const std::pair<const char*, Vec> steps[] = {
        {"up", {0, -1}}, {"left", {-1, 0}}, {"down", {0, 1}}, {"right", {1, 0}}};
    const char* key = "wasd";
    for (const auto& entry : steps) {
        shell.command(entry.first, "move the player one step", [&sentry, step = entry.second] {
            if (sentry.player) sentry.player = example::within_field(*sentry.player + step);
        });
        shell.key(*key++, entry.first);
    }
    shell.key('n', "noise");
    shell.key('h', "hide");
    shell.key('r', "player 0 11");
    return shell.run(argc, argv);
}

}  // namespace

int main(int argc, char** argv) {
    try {
        return run(argc, argv);
    } catch (const std::runtime_error& error) {
        std::cerr << "sentry: " << error.what() << '\n';
        return 1;
    }
}

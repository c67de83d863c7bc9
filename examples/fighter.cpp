// A fighting game's frame data: a combo with cancel windows, hitstop and buffered presses. It is played by two peers,
// which hear of each other's presses late, roll back, and compare checksums.
#include <array>
#include <cstddef>
#include <cstdint>
#include <deque>
#include <sstream>
#include <string>
#include <utility>

#include <stance/stance.hpp>

#include "common/inspect.hpp"
#include "common/shell.hpp"

namespace {

using example::say;

constexpr double frame = 1.0 / 60;

struct Fighter {
    [[nodiscard]] bool in_hitstop() const { return hitstop > 0; }
    void hitbox_off() { hitbox = 0; }

    int health = 100;
    int hitbox = 0;   // the damage of the blow that is out, or 0
    int hitstop = 0;  // frames left
    int combo = 0;
};

enum class Button { attack };

struct Hit {
    int damage;
};

stance::Chart<Fighter> make_chart() {
    stance::Builder<Fighter> b;

    // A blow freezes both fighters for a few frames. Every timer inside Alive waits for them.
    auto alive = b.state("Alive").paused_while(&Fighter::in_hitstop);
    auto idle = alive.state("Idle");
    auto hurt = alive.state("Hurt");
    auto knocked_out = b.final_state("KnockedOut");

    const auto add_move = [&](const char* name, int damage, int startup, int length) {
        auto move = alive.state(name);
        move.on_enter([idle](Fighter& f, stance::Control& c) { f.combo = c.from() == idle ? 1 : f.combo + 1; });
        move.at(startup * frame, [damage](Fighter& f) { f.hitbox = damage; });
        move.at((startup + 2) * frame, &Fighter::hitbox_off);
        move.on_exit(&Fighter::hitbox_off);  // a blow from the other side can cut the move short
        move.to(idle).after(length * frame);
        return move;
    };
    auto jab = add_move("Jab", 5, 3, 20);
    auto cross = add_move("Cross", 10, 4, 26);
    auto uppercut = add_move("Uppercut", 25, 6, 36);

    // A press counts for 8 frames, so one that comes a little early, or in hitstop, is not lost.
    constexpr double buffer = 8 * frame;
    idle.to(jab).on(Button::attack).within(buffer);
    jab.to(cross).on(Button::attack).within(buffer).after(6 * frame).before(9 * frame);
    cross.to(uppercut).on(Button::attack).within(buffer).after(7 * frame).before(11 * frame);

    // These are outside Alive, so they reach a frozen fighter too.
    const auto is_fatal = [](const Fighter& f, const Hit& hit) { return hit.damage >= f.health; };
    const auto take = [](Fighter& f, const Hit& hit) { f.health -= hit.damage; };
    b.any().to(knocked_out).on<Hit>().when(is_fatal).then([](Fighter& f) { f.health = 0; });
    b.any().to(hurt).on<Hit>().reenter().then(take);
    hurt.to(idle).after(16 * frame);
    return b.build();
}

constexpr std::array names{"Red", "Blue"};

/// Whether each player pressed the button in one frame.
using Presses = std::array<bool, 2>;

/// All of the game's state. A copy is a snapshot.
struct Match {
    void play(Presses presses) {
        for (const std::size_t side : {0U, 1U}) {
            if (presses[side]) machines[side].send(fighters[side], Button::attack);
            machines[side].update(fighters[side], frame);
            if (fighters[side].in_hitstop()) --fighters[side].hitstop;
        }
        // The two are always in reach of each other, and a blow lands only once.
        const std::array blows{std::exchange(fighters[0].hitbox, 0), std::exchange(fighters[1].hitbox, 0)};
        for (const std::size_t side : {0U, 1U}) {
            if (blows[side] == 0 || !machines[1 - side].send(fighters[1 - side], Hit{blows[side]})) continue;
            fighters[0].hitstop = fighters[1].hitstop = 4;
        }
    }

    /// A machine's checksum does not cover its context, so the game adds that.
    [[nodiscard]] std::uint64_t checksum() const {
        std::uint64_t sum = 0;
        for (const std::size_t side : {0U, 1U}) {
            const Fighter& f = fighters[side];
            sum = sum * 31 + machines[side].checksum();
            for (const int value : {f.health, f.hitbox, f.hitstop, f.combo})
                sum = sum * 31 + static_cast<unsigned>(value);
        }
        return sum;
    }

    std::array<Fighter, 2> fighters;
    std::array<stance::FSM<Fighter>, 2> machines;
};

/// One player's computer. It guesses that the other player presses nothing, and corrects itself when news arrives.
struct Peer {
    Peer(std::size_t own_side, const stance::Chart<Fighter>& chart) : side{own_side} {
        shown.machines.fill(stance::FSM<Fighter>{chart});
    }

    void start() {
        for (const std::size_t each : {0U, 1U}) shown.machines[each].start(shown.fighters[each]);
        confirmed = shown;
    }

    /// The other player's part of `presses` reaches this peer `lag` frames later.
    void play(Presses presses, std::size_t lag) {
        shown.play(guess(presses));
        in_flight.push_back(presses);
        for (; in_flight.size() > lag; in_flight.pop_front()) {
            confirmed.play(in_flight.front());
            if (in_flight.front()[1 - side]) roll_back();
        }
    }

    void roll_back() {
        say(names[side], "'s peer hears of a press, and replays ", in_flight.size(), " frames");
        shown = confirmed;
        for (std::size_t later = 1; later < in_flight.size(); ++later) shown.play(guess(in_flight[later]));
    }

    [[nodiscard]] Presses guess(Presses presses) const {
        presses[1 - side] = false;
        return presses;
    }

    std::size_t side;
    Match shown;      // the present, as far as this peer knows
    Match confirmed;  // the latest frame for which it has both players' presses
    std::deque<Presses> in_flight;
};

std::string describe(const Match& match, std::size_t side) {
    const Fighter& fighter = match.fighters[side];
    const stance::FSM<Fighter>& fsm = match.machines[side];
    const bool attacks = fsm.is_in("Alive") && !fsm.is_in("Alive/Idle") && !fsm.is_in("Alive/Hurt");
    return example::text(names[side], ": ", fsm.chart().name(fsm.current()),
                         attacks ? example::text(", move ", fighter.combo, " of the combo") : "", ", health ",
                         fighter.health);
}

std::string compare(const Match& one, const Match& other) {
    std::ostringstream line;
    line << std::hex << "Checksums " << (one.checksum() == other.checksum() ? "agree: " : "differ: ") << one.checksum()
         << " and " << other.checksum();
    return line.str();
}

}  // namespace

int main(int argc, char** argv) {
    const stance::Chart<Fighter> chart = make_chart();
    std::array peers{Peer{0, chart}, Peer{1, chart}};
    const Match& screen = peers[0].shown;
    Presses presses{};
    std::size_t lag = 3;
    std::array<std::string, 2> last_said;

    example::Shell shell{"fighter",
                         "Combos, hitstop and buffered presses, on two peers that roll back. Red's is shown.",
                         "red, wait 0.07, red, wait 0.2, red, wait 1, blue, check, wait 0.5, check"};
    shell.on_start = [&] {
        for (Peer& peer : peers) peer.start();
    };
    shell.on_frame = [&](float) {
        for (Peer& peer : peers) peer.play(presses, lag);
        presses = {};
        for (const std::size_t side : {0U, 1U}) {
            const std::string line = describe(screen, side);
            if (std::exchange(last_said[side], line) != line) say(line);
        }
    };
    shell.draw = [&] { return describe(screen, 0) + '\n' + describe(screen, 1) + '\n'; };
    shell.inspection = example::inspect(peers[0].shown.machines[0]);

    const auto press = [&](std::size_t side) {
        presses[side] = true;
        say(names[side], " presses attack", peers[side].shown.fighters[side].in_hitstop() ? ", in hitstop" : "");
    };
    shell.command("red", "Red presses attack", [&] { press(0); });
    shell.command("blue", "Blue presses attack", [&] { press(1); });
    shell.command("check", "compare the two peers' checksums", [&] { say(compare(peers[0].shown, peers[1].shown)); });
    shell.command_with("lag FRAMES", "how late each peer hears of the other's presses", [&](example::Words& words) {
        return [&lag, frames = words.whole_number("a number of frames", 0, 60)] {
            lag = static_cast<std::size_t>(frames);
        };
    });
    shell.key('r', "red");
    shell.key('b', "blue");
    shell.key('c', "check");
    return shell.run(argc, argv);
}

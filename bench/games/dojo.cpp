// "dojo": students with a machine each. A hit makes one forget its buffered press, and the game locks and unlocks their
// taunt with `set_enabled`, so that it is locked for half of them.
#include <cstddef>
#include <cstdint>

#include "games/game.hpp"

namespace workload {
namespace {

struct Lunge {};
struct Tap {};
struct Permission {
    bool may_taunt;
};

constexpr int patience_frames = 8;  // for which a press is kept
constexpr int lunge_frames = 16;
constexpr int taunt_frames = 32;

struct Student {
    static constexpr int warm_up_frames = 400;

    std::uint32_t seed = 0;
    int calm = 0;
    std::uint32_t steps = 0;
    std::uint32_t taunts = 0;

    explicit Student(std::uint32_t id) : seed(seed_of(id)) {}

    void bow() { calm = roll(seed, 20, 100); }
    void wait() { --calm; }
    void step() { ++steps; }
    void taunt() { ++taunts; }

    [[nodiscard]] bool restless() const { return calm <= 0; }
    [[nodiscard]] std::uint32_t checksum() const { return mix(seed, calm, steps, taunts); }
};

struct Syllabus {
    Syllabus() {
        const auto frames = [](int count) { return count * double{frame_seconds}; };
        stance::Builder<Student> b;
        auto ready = b.state("Ready").on_enter<&Student::bow>().on_stay<&Student::wait>();
        auto lunge = b.state("Lunge").on_stay<&Student::step>();
        auto taunt = b.state("Taunt").on_enter<&Student::taunt>();
        ready.to(lunge).on<Lunge>().within(frames(patience_frames));
        to_taunt = ready.to(taunt).when<&Student::restless>();
        lunge.to(ready).after(frames(lunge_frames));
        taunt.to(ready).after(frames(taunt_frames));
        b.any().react().on<Tap>().then([](stance::Control& control) { control.forget(Lunge{}); });
        chart = b.build();
    }

    static const Syllabus& shared() {
        static const Syllabus syllabus;
        return syllabus;
    }
    static stance::Chart<Student> make_chart() { return shared().chart; }

    stance::Chart<Student> chart;
    stance::TransitionId to_taunt;
};

struct StudentFsm : OwnFsm<Syllabus::make_chart, Student> {
    using OwnFsm::OwnFsm;
    using OwnFsm::send;

    void send(Student& /*student*/, Permission given) { fsm.set_enabled(Syllabus::shared().to_taunt, given.may_taunt); }
};

struct StudentSwitch {
    enum class State : std::uint8_t { ready, lunge, taunt };

    explicit StudentSwitch(Student& s) { s.bow(); }

    STANCE_INLINE void update(Student& s, float /*dt*/) {
        buffer -= buffer > 0 ? 1 : 0;
        if (state == State::ready) {
            if (!may_taunt || !s.restless()) return s.wait();
            s.taunt();
            enter(State::taunt, taunt_frames);
        } else if (--left == 0) {
            s.bow();
            state = State::ready;
            if (buffer != 0) send(s, Lunge{});
        } else if (state == State::lunge) {
            s.step();
        }
    }

    STANCE_INLINE void send(Student& /*student*/, Lunge /*lunge*/) {
        buffer = state == State::ready ? 0 : patience_frames + 1;
        if (state == State::ready) enter(State::lunge, lunge_frames);
    }
    STANCE_INLINE void send(Student& /*student*/, Tap /*tap*/) { buffer = 0; }
    STANCE_INLINE void send(Student& /*student*/, Permission given) { may_taunt = given.may_taunt; }

    STANCE_INLINE void enter(State next, int frames) {
        state = next;
        left = frames;
    }

    State state = State::ready;
    bool may_taunt = true;
    int buffer = 0;
    int left = 0;
};

struct Lesson {
    template <class AnyGame>
    static void frame(AnyGame& game) {
        for (std::size_t left = game.agents.size() / 100; left != 0; --left) {
            game.send(game.anyone(), Lunge{});
            game.send(game.anyone(), Tap{});
            const std::size_t student = game.anyone();
            game.send(student, Permission{roll(game.seed, 0, 2) == 0});
        }
        game.update(frame_seconds);
    }
};

using DojoSwitches = Game<Singly<StudentSwitch, Student>, Lesson>;

BENCHMARK(crowd<DojoSwitches, DojoSwitches>)->Name("dojo/switch")->Arg(20'000);
BENCHMARK(crowd<Game<Singly<StudentFsm, Student>, Lesson>, DojoSwitches>)->Name("dojo/fsm")->Arg(20'000);

}  // namespace
}  // namespace workload

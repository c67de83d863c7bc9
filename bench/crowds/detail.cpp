// "detail": levels of detail for the enemies of "crowd". The tenth of them that the camera sees update on every frame,
// and the rest on every eighth. After each far update the camera moves, and 1% of all the enemies change level.
#include <cstddef>
#include <cstdint>
#include <utility>
#include <vector>

#include <stance/crowd.hpp>

#include "machines/charts.hpp"
#include "machines/harness.hpp"
#include "shuffle.hpp"

namespace workload {
namespace {

constexpr int frames_per_cycle = 8;
constexpr float cycle_seconds = frames_per_cycle * frame_seconds;

template <class T>
T take_from(std::vector<T>& items, std::size_t at) {
    const T item = std::exchange(items[at], items.back());
    items.pop_back();
    return item;
}

/// An array of switches, with the calls of a `Crowd`.
struct Switches {
    void add(Enemy&) { machines.emplace_back(); }
    EnemySwitch take(std::size_t at) { return take_from(machines, at); }
    void adopt(EnemySwitch machine) { machines.push_back(machine); }

    void update(std::vector<Enemy>& enemies, float dt) {
        for (std::size_t at = 0; at < enemies.size(); ++at) machines[at].update(enemies[at], dt);
    }

    std::vector<EnemySwitch> machines;
};

struct EnemyCrowd : stance::Crowd<Enemy> {
    EnemyCrowd() : Crowd{Started<Enemy, enemy_chart>::chart()} {}
};

/// Arrays of its own for each level, so that skipping the far enemies costs nothing.
template <class Machines>
class TwoLevels {
public:
    explicit TwoLevels(std::size_t count) {
        for (std::uint32_t id = 0; id < count; ++id) {
            far_.machines.add(far_.enemies.emplace_back(id));
            far_.ids.push_back(id);
            places_.push_back({id, false});
        }
    }

    void frame(bool far_too) {
        near_.machines.update(near_.enemies, frame_seconds);
        if (far_too) far_.machines.update(far_.enemies, cycle_seconds);
    }

    void change_level(std::uint32_t id) {
        const Place place = places_[id];
        Level& from = place.is_near ? near_ : far_;
        Level& to = place.is_near ? far_ : near_;
        places_[from.ids.back()].index = place.index;
        places_[id] = {static_cast<std::uint32_t>(to.ids.size()), !place.is_near};
        to.machines.adopt(from.machines.take(place.index));
        to.enemies.push_back(take_from(from.enemies, place.index));
        to.ids.push_back(take_from(from.ids, place.index));
    }

    [[nodiscard]] const Enemy& enemy(std::uint32_t id) const {
        return (places_[id].is_near ? near_ : far_).enemies[places_[id].index];
    }

private:
    struct Level {
        Machines machines;
        std::vector<Enemy> enemies;
        std::vector<std::uint32_t> ids;
    };
    struct Place {
        std::uint32_t index;
        bool is_near;
    };

    Level near_;
    Level far_;
    std::vector<Place> places_;
};

/// The enemies stand in a ring, in no relation to their order in memory, and the camera goes round it.
template <class Levels>
class Scene {
public:
    static constexpr std::size_t count = 100'000;

    /// Warming up takes far longer than measuring, so each scene is made once.
    static Scene& warm() {
        static Scene scene;
        return scene;
    }

    void cycle() {
        for (int frame = 1; frame <= frames_per_cycle; ++frame) levels_.frame(frame == frames_per_cycle);
        for (std::size_t step = 0; step < count / 200; ++step, ++camera_) {
            levels_.change_level(ring_[camera_ % count]);
            levels_.change_level(ring_[(camera_ + in_view) % count]);
        }
    }

    std::uint32_t checksum = 0;

private:
    static constexpr std::size_t in_view = count / 10;
    static constexpr int warm_up_cycles = 600;

    Scene() {
        for (std::size_t at = 0; at < in_view; ++at) levels_.change_level(ring_[at]);
        for (int done = 0; done < warm_up_cycles; ++done) cycle();
        for (std::uint32_t id = 0; id < count; ++id) checksum = checksum * 31U + levels_.enemy(id).checksum();
    }

    Levels levels_{count};
    std::vector<std::uint32_t> ring_ = shuffled_numbers(count);
    std::size_t camera_ = 0;
};

template <class Levels>
void detail(benchmark::State& state) {
    auto& scene = Scene<Levels>::warm();
    while (state.KeepRunning()) {
        scene.cycle();
        benchmark::ClobberMemory();
    }
    finish(state, scene.checksum == Scene<TwoLevels<Switches>>::warm().checksum, scene.count * frames_per_cycle);
}

BENCHMARK_TEMPLATE(detail, TwoLevels<Switches>)->Name("detail/switch/100000");
BENCHMARK_TEMPLATE(detail, TwoLevels<EnemyCrowd>)->Name("detail/crowd_lambdas/100000");

}  // namespace
}  // namespace workload

// Crowds beside an EnTT registry, with two levels of detail. Deer near the player think on every frame, and the rest
// on every eighth. What the chart works on lies in plain vectors, which is the fastest way; a component points there.
#include <chrono>
#include <cstddef>
#include <string>
#include <utility>
#include <vector>

#include <entt/entity/registry.hpp>
#include <stance/crowd.hpp>
#include <stance/debug.hpp>
#include <stance/stance.hpp>

#include "common/field.hpp"
#include "common/shell.hpp"

namespace {

using namespace std::chrono_literals;
using example::say;
using example::Vec;

constexpr float sight = 8;
constexpr int frames_per_far_update = 8;

struct Scare {
    Vec from;
};

/// A scare on its way. It names an entity, since that deer may be in either crowd, or gone, when it arrives.
struct Warning {
    entt::entity to;
    Scare scare;
};

/// The context: all that the chart reads and writes.
struct Deer {
    int number = 0;
    entt::entity entity = entt::null;
    entt::entity mate = entt::null;  // whom it warns
    Vec position;
    Vec goal;
    std::vector<Warning>* warnings = nullptr;
    float stride = 1;

    void run(float speed, float dt) { example::move_toward(position, goal, speed * dt); }
    [[nodiscard]] bool has_arrived() const { return example::distance(position, goal) < 0.01F; }

    void choose_pasture() {
        stride = -stride;
        goal = example::within_field(position + Vec{stride, 0});
    }

    void take_fright(const Scare& scare) {
        say("Deer ", number, " bolts");
        goal = example::within_field(position + Vec{scare.from.x < position.x ? 5.0F : -5.0F, 0});
        warnings->push_back({mate, scare});
    }
};

stance::Chart<Deer> make_chart() {
    stance::Builder<Deer> b;
    auto calm = b.state("Calm");
    auto graze = calm.state("Graze");
    auto wander = calm.state("Wander").on_enter<&Deer::choose_pasture>();
    wander.on_stay([](Deer& deer, float dt) { deer.run(1, dt); });
    auto flee = b.state("Flee").on_stay([](Deer& deer, float dt) { deer.run(3, dt); });

    graze.to(wander).after(3s);
    wander.to(graze).when<&Deer::has_arrived>().named("arrived");
    calm.to(flee).on<Scare>().then<&Deer::take_fright>();
    flee.to(calm).after(2s).then([](const Deer& deer) { say("Deer ", deer.number, " calms down"); });
    return b.build();
}

/// One level of detail: a crowd, and its contexts.
struct Level {
    stance::Crowd<Deer> crowd;
    std::vector<Deer> deer{};
};

// The components.

/// An entity's agent. An id belongs to one crowd, so the agent gets a new one when it changes levels.
struct Brain {
    Level* level;
    stance::AgentId agent;
};

/// What the rest of the game reads.
struct Sprite {
    Vec position;
    char mark = ' ';
};

class Herd {
public:
    Vec player{4, 5};

    /// Each deer warns the one that came before it.
    void spawn(Vec place) {
        const entt::entity entity = registry_.create();
        Level& level = level_at(place);
        level.deer.push_back({++spawned_, entity, std::exchange(youngest_, entity), place, place, &warnings_});
        registry_.emplace<Sprite>(entity, place);
        note_arrival(level, level.crowd.add(level.deer.back()));
        say("Deer ", spawned_, " appears ", &level == &near_ ? "nearby" : "far off");
    }

    void shout() {
        near_.crowd.broadcast(near_.deer, Scare{player});
        deliver_warnings();
    }

    void shoot() {
        const Deer* nearest = nullptr;
        for (const Deer& deer : near_.deer) {
            if (nearest == nullptr || range_of(deer.position) < range_of(nearest->position)) nearest = &deer;
        }
        if (nearest == nullptr) return say("No deer is in sight");
        say("Deer ", nearest->number, " falls");
        despawn(nearest->entity);
    }

    void update(float dt) {
        think(near_, dt, 'D');
        far_dt_ += dt;
        if (++frames_ % frames_per_far_update == 0) {
            think(far_, std::exchange(far_dt_, 0.0F), 'd');
            // Both crowds have now had the same time, so a deer that changes over neither gains nor loses any.
            send_strays(near_, far_);
            send_strays(far_, near_);
        }
        deliver_warnings();
    }

    [[nodiscard]] std::string census() const {
        const stance::StateId flee = chart_.at("Flee");
        return example::text("Near: ", near_.crowd.size(), ", far: ", far_.crowd.size(),
                             ", fleeing: ", near_.crowd.count(flee) + far_.crowd.count(flee));
    }

    [[nodiscard]] std::string draw() const {
        example::Picture picture;
        for (auto [entity, sprite] : registry_.view<Sprite>().each()) picture.put(sprite.position, sprite.mark);
        picture.put(player, '@');
        return picture.text() + census() + '\n';
    }

    [[nodiscard]] example::Inspection inspection() const {
        return {.dot = [this] { return stance::to_dot(chart_); },
                .mermaid = [this] { return stance::to_mermaid(chart_); },
                .record = [] {},  // the first deer is always recorded
                .trace = [this] { return first_deer_.chrome_trace(); }};
    }

private:
    [[nodiscard]] float range_of(Vec place) const { return example::distance(place, player); }
    Level& level_at(Vec place) { return range_of(place) <= sight ? near_ : far_; }

    void think(Level& level, float dt, char mark) {
        level.crowd.update(level.deer, dt);
        auto& sprites = registry_.storage<Sprite>();
        for (const Deer& deer : level.deer) sprites.get(deer.entity) = {deer.position, mark};
    }

    /// Goes backwards, since each gap is filled from the end.
    void send_strays(Level& from, Level& to) {
        for (std::size_t agent = from.deer.size(); agent-- != 0;) {
            if (&level_at(from.deer[agent].position) == &from) continue;
            say("Deer ", from.deer[agent].number, &to == &near_ ? " comes into sight" : " goes out of sight");
            to.deer.push_back(from.deer[agent]);
            const stance::FSM<Deer> machine = from.crowd.take(agent);
            from.deer[agent] = from.deer.back();
            from.deer.pop_back();
            note_arrival(to, to.crowd.adopt(machine));
        }
    }

    /// The agent goes first, while the entity's components are still there for its exits.
    void despawn(entt::entity entity) {
        const auto [level, agent] = registry_.get<Brain>(entity);
        level->crowd.erase(level->deer, level->crowd.find(agent).value());
        registry_.destroy(entity);
    }

    void note_arrival(Level& level, std::size_t agent) {
        registry_.emplace_or_replace<Brain>(level.deer[agent].entity, &level, level.crowd.id(agent));
        if (level.deer[agent].number == 1) stance::observe(level.crowd, agent, first_deer_);
    }

    /// A deer that is warned may warn another. That ends, because one that is already fleeing does not.
    void deliver_warnings() {
        while (!warnings_.empty()) {
            for (const Warning& warning : std::exchange(warnings_, {})) {
                if (!registry_.valid(warning.to)) continue;
                const auto [level, agent] = registry_.get<Brain>(warning.to);
                level->crowd.send(level->deer, agent, warning.scare);
            }
        }
    }

    stance::Recorder first_deer_;
    stance::Chart<Deer> chart_ = make_chart();
    Level near_{stance::Crowd<Deer>{chart_}};
    Level far_{stance::Crowd<Deer>{chart_}};
    std::vector<Warning> warnings_;
    entt::registry registry_;
    entt::entity youngest_ = entt::null;
    int spawned_ = 0;
    int frames_ = 0;
    float far_dt_ = 0;
};

}  // namespace

int main(int argc, char** argv) {
    Herd herd;

    example::Shell shell{
        "herd", "Deer as EnTT entities, in a near crowd and a far one that thinks less often.",
        "spawn 24 3, spawn 9 6, spawn 2 2, wait 1, shout, count, wait 3, shoot, walk 22 5, wait 1, count"};
    shell.frame_after_command = false;
    shell.on_frame = [&](float dt) { herd.update(dt); };
    shell.draw = [&] { return herd.draw(); };
    shell.inspection = herd.inspection();

    shell.command_with("spawn X Y", "add a deer", [&](example::Words& words) {
        return [&, place = example::read_place(words)] { herd.spawn(place); };
    });
    shell.command_with("walk X Y", "put the player there", [&](example::Words& words) {
        return [&, place = example::read_place(words)] { herd.player = place; };
    });
    shell.command("left", "step left", [&] { herd.player = example::within_field(herd.player - Vec{1, 0}); });
    shell.command("right", "step right", [&] { herd.player = example::within_field(herd.player + Vec{1, 0}); });
    shell.command("shout", "scare the deer in sight, who warn their mates", [&] { herd.shout(); });
    shell.command("shoot", "destroy the nearest deer in sight", [&] { herd.shoot(); });
    shell.command("count", "print how many deer each crowd has", [&] { say(herd.census()); });
    shell.key('a', "left");
    shell.key('d', "right");
    shell.key('n', "spawn 15 5");
    shell.key('h', "shout");
    shell.key('x', "shoot");
    return shell.run(argc, argv);
}

// Machines as EnTT components. A machine never stores its context, so the registry may move it at will.
#include <chrono>
#include <string>
#include <vector>

#include <entt/entity/registry.hpp>
#include <stance/debug.hpp>
#include <stance/stance.hpp>

#include "common/shell.hpp"

namespace {

using namespace std::chrono_literals;
using example::say;

struct Name {
    std::string text;
};
struct Growth {
    float height = 0;
    float rate = 1;
};

/// The context: a temporary, made for each call.
struct Plant {
    entt::registry& registry;
    entt::entity entity;

    [[nodiscard]] Growth& growth() const { return registry.get<Growth>(entity); }
    void tell(const char* news) const { say(registry.get<Name>(entity).text, ' ', news); }
};

using Life = stance::FSM<Plant>;  // a component like any other

struct Frost {};

stance::Chart<Plant> make_chart() {
    stance::Builder<Plant> b;
    auto seed = b.state("Seed").on_enter([](const Plant& plant) { plant.tell("is sown"); });
    auto growing = b.state("Growing").on_enter([](const Plant& plant) { plant.tell("sprouts"); });
    auto flowering = b.state("Flowering").on_enter([](const Plant& plant) { plant.tell("flowers"); });
    auto withered = b.final_state("Withered").on_enter([](const Plant& plant) { plant.tell("withers"); });
    growing.on_stay([](Plant& plant, float dt) { plant.growth().height += plant.growth().rate * dt; });

    seed.to(growing).after(1s);
    growing.to(flowering).when([](const Plant& plant) { return plant.growth().height >= 2; }).named("tall");
    growing.to(withered).on<Frost>();
    flowering.to(withered).after(2s);
    return b.build();
}

class Garden {
public:
    void sow() {
        const entt::entity entity = registry_.create();
        ++sown_;
        registry_.emplace<Name>(entity, example::text("Plant ", sown_));
        registry_.emplace<Growth>(entity, 0.0F, sown_ % 2 == 0 ? 2.0F : 1.0F);
        Life& life = registry_.emplace<Life>(entity, chart_);
        if (sown_ == 1) stance::observe(life, first_plant_);
        life.start(Plant{registry_, entity});
    }

    void frost() {
        for (auto [entity, life] : registry_.view<Life>().each()) life.send(Plant{registry_, entity}, Frost{});
    }

    void update(float dt) {
        std::vector<entt::entity> dead;
        for (auto [entity, life] : registry_.view<Life>().each()) {
            life.update(Plant{registry_, entity}, dt);
            if (life.finished()) dead.push_back(entity);
        }
        // Never from a callback: destroying an entity destroys its machine, and moves another into the gap.
        registry_.destroy(dead.begin(), dead.end());
    }

    [[nodiscard]] std::size_t size() const { return registry_.view<Life>().size(); }

    [[nodiscard]] example::Inspection inspection() const {
        return {.dot = [this] { return stance::to_dot(chart_); },
                .mermaid = [this] { return stance::to_mermaid(chart_); },
                .record = [] {},  // a plant's life is short enough to be always recorded
                .trace = [this] { return first_plant_.chrome_trace(); }};
    }

private:
    stance::Recorder first_plant_;
    entt::registry registry_;
    stance::Chart<Plant> chart_ = make_chart();
    int sown_ = 0;
};

}  // namespace

int main(int argc, char** argv) {
    Garden garden;

    example::Shell shell{"ecs", "Plants as EnTT entities, each with a machine as a component.",
                         "sow, wait 1.5, sow, sow, wait 2.2, frost, wait 2, count"};
    shell.frame_after_command = false;
    shell.on_frame = [&](float dt) { garden.update(dt); };
    shell.draw = [&] { return example::text("Plants: ", garden.size(), '\n'); };
    shell.inspection = garden.inspection();

    shell.command("sow", "create a plant; every second one grows twice as fast", [&] { garden.sow(); });
    shell.command("frost", "wither the plants that are still growing", [&] { garden.frost(); });
    shell.command("count", "print how many plants there are", [&] { say("Plants: ", garden.size()); });
    shell.key('s', "sow");
    shell.key('f', "frost");
    return shell.run(argc, argv);
}

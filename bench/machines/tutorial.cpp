// The design that tutorials teach: each agent has its own heap state objects, with lists of std::function.
#include <functional>
#include <memory>
#include <utility>
#include <vector>

#include "machines/harness.hpp"

namespace workload {
namespace {

using Actions = std::vector<std::function<void()>>;

struct Node {
    struct Link {
        Node* target;
        std::function<bool()> condition;
        Actions actions;
    };

    Actions enter, stay, exit;
    std::vector<Link> links;
};

class Graph {
protected:
    Node& add(Actions enter = {}, Actions stay = {}, Actions exit = {}) {
        nodes_.push_back(std::make_unique<Node>(Node{std::move(enter), std::move(stay), std::move(exit), {}}));
        current_ = nodes_.front().get();
        return *nodes_.back();
    }

    void step() {
        for (const Node::Link& link : current_->links) {
            if (!link.condition()) continue;
            run(current_->exit);
            run(link.actions);
            current_ = link.target;
            return run(current_->enter);
        }
        run(current_->stay);
    }

private:
    static void run(const Actions& actions) {
        for (const auto& action : actions) action();
    }

    std::vector<std::unique_ptr<Node>> nodes_;
    Node* current_ = nullptr;
};

class TutorialCharacter : Graph {
public:
    explicit TutorialCharacter(Character& c) {
        Node& idle = add({[&c] { c.enter_idle(); }});
        Node& moving = add({[&c] { c.enter_moving(); }});
        Node& sprinting = add({[&c] { c.enter_sprinting(); }}, {}, {[&c] { c.exit_sprinting(); }});
        Node& crouch_idle = add({[&c] { c.enter_crouch_idle(); }});
        Node& crouch_moving = add({[&c] { c.enter_crouch_moving(); }});
        Node& jumping = add({[&c] { c.enter_jumping(); }});
        const auto on = [this](Input input, Node& target) {
            return Node::Link{&target, [this, input] { return input_ == input; }, {}};
        };
        const Node::Link jump = on(Input::jump, jumping);
        const Node::Link sprint{&sprinting, [this, &c] { return input_ == Input::sprint && c.has_energy(); }, {}};
        idle.links = {on(Input::move, moving), on(Input::crouch, crouch_idle), jump};
        moving.links = {on(Input::stop, idle), sprint, on(Input::crouch, crouch_moving), jump};
        sprinting.links = {on(Input::stop, idle), on(Input::stop_sprinting, moving), jump};
        crouch_idle.links = {on(Input::move, crouch_moving), on(Input::crouch, idle), jump};
        crouch_moving.links = {on(Input::stop, crouch_idle), on(Input::crouch, moving), jump};
        jumping.links = {on(Input::land, idle)};
    }

    void send(Character&, Input input) {
        input_ = input;
        step();
    }

private:
    Input input_{};
};

// Its lambdas point to it, so it is made in place and never moved.
class TutorialEnemy : Graph {
public:
    explicit TutorialEnemy(Enemy& e) {
        Node& search = add({}, {[&e] { e.search(); }});
        Node& chase = add({}, {[&e] { e.chase(); }});
        Node& attack = add({[&e] { e.engage(); }}, {[&e] { e.attack(); }});
        Node& flee = add({}, {[&e] { e.flee(); }});
        Node& sleep = add({[this] { slept_ = 0; }});
        search.links = {{&chase, [&e] { return e.sees_player(); }, {}}, {&sleep, [&e] { return e.tired(); }, {}}};
        chase.links = {{&attack, [&e] { return e.in_range(); }, {}}};
        attack.links = {{&flee, [&e] { return e.hurt(); }, {}},
                        {&search, [&e] { return e.won(); }, {[&e] { e.score(); }}}};
        flee.links = {{&sleep, [&e] { return e.safe(); }, {}}};
        sleep.links = {{&search, [this] { return slept_ >= sleep_seconds; }, {[&e] { e.wake(); }}}};
    }

    void update(Enemy&, float dt) {
        slept_ += dt;
        step();
    }

private:
    float slept_ = 0;
};

BENCHMARK(events<TutorialCharacter>)->Name("events/tutorial");
BENCHMARK(tick<TutorialEnemy>)->Name("tick/tutorial");
BENCHMARK(crowd<OneByOne<TutorialEnemy>>)->Name("crowd/tutorial")->Arg(100'000);

}  // namespace
}  // namespace workload

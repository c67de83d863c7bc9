// Naming agents by id, and erasing them together with their contexts.
#include <cstddef>
#include <optional>
#include <set>
#include <string>
#include <type_traits>
#include <unordered_set>
#include <vector>

#include <stance/archive.hpp>
#include <stance/detail/archive/envelope.hpp>

#include "herd.hpp"
#include "support/errors.hpp"

using stance::AgentId;

namespace {

static_assert(std::is_trivially_copyable_v<AgentId>);
static_assert(!AgentId{});

struct Following : stance::State<Sheep> {
    void serialize(stance::Archive& archive) override { archive(leader, nobody); }

    AgentId leader;
    AgentId nobody;
};

/// Its sheep note a poke, and finish when they are called to sleep.
struct Fold : Herd {
    Fold() {
        awake.react().on(Call::poke).then(say("poked"));
        awake.to(asleep).on(Call::sleep);
    }

    [[nodiscard]] std::vector<AgentId> ids() const {
        std::vector<AgentId> all(crowd.size());
        for (std::size_t agent = 0; agent < all.size(); ++agent) all[agent] = crowd.id(agent);
        return all;
    }

    /// The number that each context was born with.
    [[nodiscard]] std::string numbers() const {
        std::string text;
        for (const Sheep& each : sheep) text += std::to_string(each.id);
        return text;
    }

    stance::StateRef<Sheep> awake = builder.state("Awake");
    stance::StateRef<Sheep> asleep = builder.final_state("Asleep");
};

}  // namespace

TEST_CASE_METHOD(Fold, "an id follows its agent when erase moves it, and finds nothing once the agent is gone") {
    std::string exits;
    awake.on_exit([&exits](Sheep& each) { exits += std::to_string(each.id); });
    gather(4);
    const std::vector<AgentId> born = ids();
    crowd.erase(sheep, 1);
    CHECK(numbers() == "032");
    CHECK((ids() == std::vector{born[0], born[3], born[2]}));
    CHECK((crowd.find(born[3]) == 1U));
    CHECK_FALSE(crowd.find(born[1]).has_value());
    CHECK_FALSE(crowd.find(AgentId{}).has_value());

    crowd.erase(sheep, 2);
    CHECK(numbers() == "03");
    CHECK(exits == "12");
    CHECK(support::mentions(support::error_of([this] { crowd.erase(sheep, 2); }), "erase() was given agent 2"));
    CHECK(numbers() == "03");
}

TEST_CASE_METHOD(Fold, "no id is given twice, however an agent went, and ids serve as keys") {
    gather(3);
    std::vector<AgentId> given = ids();
    for (std::size_t round = 0; round < 60; ++round) {
        const std::size_t agent = round / 3 % 3;
        const AgentId gone = crowd.id(agent);
        if (round % 3 == 2) {
            crowd.adopt(crowd.take(agent));
        } else {
            round % 3 == 0 ? crowd.erase(sheep, agent) : remove(agent);
            add();
        }
        given.push_back(crowd.id(2));
        REQUIRE(static_cast<bool>(given.back()));
        REQUIRE_FALSE(crowd.find(gone).has_value());
    }
    CHECK(std::set<AgentId>(given.begin(), given.end()).size() == 63);
    CHECK(std::unordered_set<AgentId>(given.begin(), given.end()).size() == 63);
}

TEST_CASE_METHOD(Fold, "ids last through a copy and a save, and so do those that newcomers will get") {
    const stance::StateId follow = builder.state("Follow", Following{});
    gather(4);
    const AgentId gone = crowd.id(0);
    crowd.erase(sheep, 0);
    add();
    crowd.erase(sheep, 1);
    crowd.get<Following>(0, follow)->leader = crowd.id(1);

    stance::Crowd<Sheep> other{crowd.chart()};
    SECTION("a copy") { other = crowd; }
    SECTION("a save") { REQUIRE(other.load(crowd.save())); }
    CHECK((other.find(other.get<Following>(0, follow)->leader) == 1U));
    CHECK_FALSE(static_cast<bool>(other.get<Following>(0, follow)->nobody));
    for (int newcomer = 0; newcomer < 2; ++newcomer) {
        add();
        other.add(sheep.back());
    }
    for (std::size_t agent = 0; agent < 5; ++agent) CHECK((other.id(agent) == crowd.id(agent)));
    CHECK_FALSE(other.find(gone).has_value());
}

TEST_CASE_METHOD(Fold, "a save whose ids contradict each other is refused, and changes nothing") {
    gather(3);
    const std::vector<std::byte> sound = crowd.save();
    REQUIRE((sound.back() == std::byte{3}));  // the last agent's id
    crowd.erase(sheep, 0);
    const std::vector<AgentId> before = ids();
    // A null id, another agent's, and one that no crowd of three has given.
    for (const int number : {0, 2, 100}) {
        std::vector<std::byte> damaged = sound;
        damaged.back() = static_cast<std::byte>(number);
        stance::detail::envelope::seal(damaged, stance::detail::SaveKind::crowd);
        const stance::LoadResult result = crowd.load(damaged);
        CHECK((result.status() == stance::LoadStatus::corrupt));
        CHECK(support::mentions(result.message(), "ids contradict each other"));
        CHECK((ids() == before));
    }
}

TEST_CASE_METHOD(Fold, "a send by id reaches the agent wherever it is now, and nobody once it is gone") {
    awake.react().on<AgentId>().then([](const AgentId& target, Control& control) { control.send(target, Call::poke); });
    gather(3);
    const std::vector<AgentId> born = ids();
    crowd.erase(sheep, 0);
    add();
    SECTION("from outside") {
        CHECK(crowd.send(sheep, born[2], Call::poke));
        CHECK_FALSE(crowd.send(sheep, born[0], Call::poke));
        CHECK_FALSE(crowd.send(sheep, AgentId{}, Call::poke));
    }
    SECTION("from a callback") {
        for (const AgentId target : {born[2], born[0], AgentId{}}) CHECK(crowd.send(sheep, born[1], target));
    }
    CHECK(sheep[0].log == "poked");
    CHECK((sheep[1].log.empty() && sheep[2].log.empty()));
}

TEST_CASE_METHOD(Fold, "a callback knows its agent's id from the first entry on, and an FSM can send to its own") {
    std::vector<AgentId> seen;
    awake.on_enter([&seen](Control& control) {
        seen.push_back(control.agent_id());
        control.send(control.agent_id(), Call::poke);
        control.send(AgentId{}, Call::poke);
    });
    gather(2);
    crowd.erase(sheep, 0);
    add();
    CHECK((ids() == std::vector{seen.at(1), seen.at(2)}));
    CHECK(sheep[1].log == "poked");

    Sheep alone;
    stance::FSM<Sheep> fsm{crowd.chart()};
    fsm.start(alone);
    CHECK(alone.log == "poked");
    CHECK(seen.back());
    CHECK_FALSE(crowd.find(seen.back()));
}

TEST_CASE_METHOD(Fold, "an agent that was taken out does not get what it sends to those that it left") {
    AgentId other;
    awake.on_stay([&other](Control& control) { control.send(other, Call::poke); });
    gather(2);
    other = crowd.id(0);
    stance::FSM<Sheep> fsm = crowd.take(1);
    fsm.update(sheep[1], 1);
    CHECK(sheep[1].log.empty());
}

TEST_CASE_METHOD(Fold, "erase_finished ends at an erase that is refused") {
    int errors = 0;
    builder.on_error([&errors](const stance::Error&) { REQUIRE(++errors < 10); });
    asleep.on_exit([this] { sheep.emplace_back(); });  // which leaves the vector longer than the crowd
    sheep.reserve(20);
    gather(3);
    crowd.broadcast(sheep, Call::sleep);
    CHECK(crowd.erase_finished(sheep) == 1);
    CHECK(errors == 1);
}

TEST_CASE_METHOD(Fold, "erase_finished erases those that have finished, in every block, and runs their exits") {
    std::size_t exits = 0;
    asleep.on_exit([&exits](Sheep& each) { exits += each.id % 5 == 0 ? 1U : many; });
    gather(many);
    const std::vector<AgentId> born = ids();
    CHECK(crowd.erase_finished(sheep) == 0);
    crowd.stop(sheep, 1);  // which is not to finish
    for (std::size_t agent = 0; agent < many; agent += 5) crowd.send(sheep, agent, Call::sleep);
    CHECK(crowd.erase_finished(sheep) == many / 5);
    CHECK(exits == many / 5);
    REQUIRE(sheep.size() == many - many / 5);
    REQUIRE(crowd.size() == sheep.size());
    std::size_t right = 0;
    for (std::size_t agent = 0; agent < sheep.size(); ++agent) {
        if (sheep[agent].id % 5 != 0 && crowd.id(agent) == born[sheep[agent].id]) ++right;
    }
    CHECK(right == sheep.size());
    CHECK(crowd.erase_finished(sheep) == 0);
}

TEST_CASE_METHOD(Fold, "erase_finished also erases an agent that another's exit finishes, before or behind it") {
    std::vector<AgentId> victims;
    asleep.on_exit([&victims](Control& control) {
        for (const AgentId victim : victims) {
            if (victim != control.agent_id()) control.send(victim, Call::sleep);
        }
    });
    gather(6);
    victims = {crowd.id(0), crowd.id(4), crowd.id(5)};
    crowd.send(sheep, 2, Call::sleep);
    CHECK(crowd.erase_finished(sheep) == 4);
    CHECK((numbers() == "13" || numbers() == "31"));
    CHECK(crowd.count(awake) == 2);
}

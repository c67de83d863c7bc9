// Runs the code of docs/engines.md.
#include "docs_engines.cpp"
#include "support/catch.hpp"

TEST_CASE("an agent's exits see its own row, whenever the group was made and whatever else has Health") {
    std::vector<int> exited;
    stance::Builder<Row> b;
    b.state("Alive").on_exit([&](const Row& row) { exited.push_back(row.health->points); });
    stance::Crowd<Row> crowd{b.build()};
    std::vector<Row> rows;
    entt::registry registry;
    if (GENERATE(false, true)) static_cast<void>(registry.group<Health, stance::AgentId>());

    std::vector<entt::entity> entities;
    const auto enlist = [&] {
        registry.emplace<Health>(registry.create(), -1);  // a crate, which has no agent
        entities.push_back(registry.create());
        registry.emplace<Health>(entities.back(), static_cast<int>(entities.size()) - 1);
        spawn_row(registry, crowd, rows, entities.back());
    };
    for (int count = 0; count < 5; ++count) enlist();
    despawn_row(registry, crowd, rows, entities[1]);
    enlist();
    for (const std::size_t at : {4U, 0U, 5U, 3U, 2U}) despawn_row(registry, crowd, rows, entities[at]);
    CHECK(exited == std::vector{1, 4, 0, 5, 3, 2});
}

TEST_CASE("a letter finds its unit after others have gone and it has changed crowds") {
    std::vector<entt::entity> hit;
    stance::Builder<Unit> b;
    b.state("Alive").react().on<Hit>().then([&](const Unit& unit) { hit.push_back(unit.entity); });
    const stance::Chart<Unit> chart = b.build();
    Army army{{stance::Crowd<Unit>{chart}, {}}, {stance::Crowd<Unit>{chart}, {}}};
    entt::registry registry;
    std::vector<Letter> outbox;
    for (int count = 0; count < 4; ++count) {
        spawn(registry, army.nearby);
        outbox.push_back({army.nearby.units.back().entity, {}});
    }
    const std::vector survivors{outbox[1].to, outbox[2].to, outbox[3].to};
    army.nearby.units[1].distance = 60;
    despawn(registry, outbox[0].to);
    for (int frame = 0; frame < 8; ++frame) army.update(registry, 0.1F);
    CHECK(army.distant.crowd.size() == 1);
    deliver(registry, outbox);
    CHECK((hit == survivors));
}

// Machines, crowds, boards and agents as parts of something larger: in containers, in a game's own file, and in sums.
#include <algorithm>
#include <cstdint>
#include <map>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "fixtures.hpp"
#include "garrison.hpp"
#include "support/allocations.hpp"
#include "support/catch.hpp"
#include "support/errors.hpp"

namespace embedding {
namespace {

using stance::Archive;
using support::mentions;
using Bytes = std::vector<std::byte>;
using Brain = stance::FSM<int>;
using Cook = stance::goap::Agent<camp::Worker>;

template <class T>
Bytes bytes_of(T&& value) {
    Bytes bytes;
    Archive::writing(bytes)(value);
    return bytes;
}

/// "ok" if `to` has become `from`, or else why not.
template <class T>
std::string carry(T& from, T& to) {
    const Bytes bytes = bytes_of(from);
    Archive archive = Archive::reading(bytes);
    archive(to);
    return !archive.ok() ? archive.message() : bytes_of(to) == bytes ? "ok" : "different";
}

Brain aged(const std::string& first, double seconds) {
    int context = 0;
    Brain brain{garrison::chart(first)};
    brain.start(context);
    brain.update(context, seconds);
    return brain;
}

/// It claims to be copyable, and is not.
struct Tower {
    int ammo = 0;
    Brain brain;
    std::vector<Brain> guns;
    std::vector<std::unique_ptr<int>> parts;

    void serialize(Archive& archive) {
        archive(ammo, guns);
        brain.serialize(archive, {.fill_new_states = true});
    }
};

struct Boss : stance::State<int> {
    std::vector<Brain> turrets;
    void serialize(Archive& archive) override { archive(turrets); }
};

TEST_CASE("a loaded machine takes the chart of the element at its position, or else of the last") {
    std::vector<Brain> from{aged("Aim", 0.25), aged("Load", 0.5), aged("Load", 0.75)};
    std::vector<Brain> to{aged("Aim", 0), aged("Load", 0)};
    REQUIRE(carry(from, to) == "ok");
    CHECK(to.at(0).is_in("Aim"));
    CHECK(to.at(2).time_in(to.at(2).current()) == 0.75);

    from.resize(1);
    CHECK(carry(from, to) == "ok");
}

TEST_CASE("a machine in a map takes the chart under its key, and one in an optional the chart that was there") {
    std::map<std::string, Brain> from{{"b", aged("Load", 0.5)}, {"z", aged("Load", 2)}};
    std::map<std::string, Brain> to{{"a", aged("Aim", 0)}, {"b", aged("Load", 0)}};
    CHECK(carry(from, to) == "ok");

    std::optional<Brain> pet = aged("Aim", 0.5);
    std::optional<Brain> other = aged("Aim", 0);
    CHECK(carry(pet, other) == "ok");
}

TEST_CASE("machines deep inside elements take their charts, even where an element cannot be copied") {
    std::vector<Tower> from;
    for (int ammo = 1; ammo <= 3; ++ammo) {
        from.push_back({ammo, aged("Load", 0.5), std::vector(static_cast<std::size_t>(ammo), aged("Aim", 0.25)), {}});
    }
    std::vector<Tower> to;
    to.push_back({0, aged("Load", 0), {aged("Aim", 0)}, {}});
    REQUIRE(carry(from, to) == "ok");
    CHECK(to.at(2).guns.at(2).is_in("Aim"));
}

TEST_CASE("an element that needs no chart starts from its default, whatever was there") {
    struct Mark {
        int saved = 0;
        int unsaved = 0;
        void serialize(Archive& archive) { archive(saved); }
    };
    std::vector<Mark> from{{1, 1}};
    std::vector<Mark> to{{2, 2}};
    REQUIRE(carry(from, to) == "ok");
    CHECK(to.at(0).unsaved == 0);
}

TEST_CASE("a state's container of machines loads from the prototype, and is a mismatch if that has none") {
    for (const std::size_t in_prototype : {0U, 1U}) {
        Boss prototype;
        prototype.turrets.assign(in_prototype, Brain{garrison::chart()});
        stance::Builder<int> b;
        const stance::StateId id = b.state("Boss", prototype);
        Brain boss{b.build()};
        boss.get<Boss>(id)->turrets.assign(2, aged("Aim", 0.5));

        const stance::LoadResult result = boss.load(boss.save());
        CHECK(result.status() == (in_prototype == 0 ? stance::LoadStatus::mismatch : stance::LoadStatus::ok));
        CHECK(mentions(result.message(), "\"Boss\": a machine has no chart to load into") == (in_prototype == 0));
        CHECK(boss.get<Boss>(id)->turrets.at(1).is_in("Aim"));
    }
}

TEST_CASE("agents in a container take their roles likewise") {
    camp::Camp camp;
    camp.start();
    std::vector<Cook> to{camp.agent};
    camp.run(4);
    std::vector<Cook> from(2, camp.agent);
    REQUIRE(carry(from, to) == "ok");
    CHECK(to.at(1).action() == camp.chop);
    to.clear();
    CHECK(mentions(carry(from, to), "a planning agent has no role to load into"));
}

TEST_CASE("a machine on a blackboard takes the chart of the value that its key held") {
    stance::SavedTypes types;
    types.add<Brain>("Brain");
    stance::Blackboard board;
    board["pet"] = aged("Aim", 2);
    const Bytes save = board.save(types);
    board["pet"] = aged("Aim", 0);
    REQUIRE(board.load(save, types));
    CHECK(board.get<Brain>("pet").is_in("Fire"));
    CHECK(stance::Blackboard{}.load(save, types).status() == stance::LoadStatus::mismatch);
}

TEST_CASE("an archive refuses to save or load the bytes that it is working on") {
    Bytes other(100);
    Bytes bytes = bytes_of(other);
    const Bytes before = bytes;
    Archive writing = Archive::writing(bytes);
    writing(bytes);
    CHECK(mentions(writing.message(), "its own bytes"));
    Archive reading = Archive::reading(bytes);
    reading(bytes);
    CHECK(mentions(reading.message(), "its own bytes"));
    CHECK(bytes == before);
}

TEST_CASE("version 1 loads from inside a game's own file") {
    const Bytes file = read_fixture("saving/fixtures/embedded_v1.save");
    garrison::Garrison loaded;
    Archive reading = Archive::reading(file);
    loaded.transfer(reading);
    REQUIRE(reading.message().empty());
    CHECK(reading.at_end());
    CHECK(loaded.captain.time_in(loaded.captain.current()) == 0.5);
    CHECK(loaded.archers.is_in(0, "Fire"));
    CHECK(loaded.archers.is_in(1, "Aim"));
    CHECK(loaded.board.get<int>("arrows") == 40);
    CHECK(loaded.cook.agent.action() == loaded.cook.chop);
    CHECK(loaded.motto == "hold");

    garrison::Garrison played;
    played.play();
    loaded.cook.worker = played.cook.worker;
    for (garrison::Garrison* each : {&played, &loaded}) each->cook.run();  // version 1 lacks the priority that it keeps
    Bytes written;
    Archive writing = Archive::writing(written);
    played.transfer(writing);
    Bytes rewritten;
    Archive rewriting = Archive::writing(rewritten);
    loaded.transfer(rewriting);
    CHECK(written == rewritten);
}

/// What a payload of any version but the first starts with.
constexpr std::uint64_t mark_of(std::uint64_t version) { return (std::uint64_t{1} << 63U) + version; }

TEST_CASE("every kind of save is written in the newest version, whatever it holds") {
    const Bytes mark = bytes_of(mark_of(3));
    garrison::Garrison all;
    for (const Bytes& save : {all.captain.save(), all.archers.save(), all.board.save(), all.cook.agent.save()}) {
        CHECK((save.at(stance::detail::envelope::version_at) == std::byte{3}));
        CHECK(std::equal(mark.begin(), mark.end(), save.begin() + stance::detail::envelope::size));
    }
}

TEST_CASE("an embedded part of a newer version is refused as that") {
    struct FromTheFuture : stance::State<int> {
        stance::Blackboard board;
        void serialize(Archive& archive) override {
            if (archive.loading()) return board.serialize(archive);
            stance::detail::stream_of(archive).write_number(mark_of(99));
        }
    };
    stance::Builder<int> b;
    b.state("A", FromTheFuture{});
    Brain outer{b.build()};
    CHECK(outer.load(outer.save()).status() == stance::LoadStatus::newer_version);

    const Bytes part = bytes_of(mark_of(99));
    const auto refusal = [&](auto& value) {
        Archive archive = Archive::reading(part);
        value.serialize(archive);
        return archive.message();
    };
    garrison::Garrison all;
    CHECK(mentions(refusal(all.captain), "newer format version 99"));
    CHECK(mentions(refusal(all.board), "newer format version 99"));
    CHECK(mentions(refusal(all.cook.agent), "newer format version 99"));
}

TEST_CASE("a reader has its own payload's version again after a nested payload of another") {
    Bytes bytes;
    stance::detail::ByteStream out{bytes};
    out.write_number(mark_of(2));
    out.group([&] { out.write_number(7); });

    stance::detail::ByteStream in{bytes.data(), bytes.size()};
    in.read_version();
    in.group([&] {
        in.read_version();
        CHECK(in.version() == 1);
        CHECK(in.read_number() == 7);
    });
    CHECK(in.version() == 2);
    CHECK(in.ok());
}

TEST_CASE("a board's checksum follows its keys, types, values and order, and allocates nothing") {
    stance::Blackboard board;
    board["hp"] = 10;
    board["name"] = "Greta of the northern gate";
    board["route"] = std::vector{1.5F, 2.5F};
    std::uint64_t sum = 0;
    CHECK(support::allocations_in([&] { sum = board.checksum(); }) == 0);
    CHECK(sum == 0x7289733C0DEFE6D9U);  // on every platform

    stance::Blackboard loaded;
    REQUIRE(loaded.load(board.save()));
    CHECK(loaded.checksum() == sum);

    const auto after = [&](auto change) {
        stance::Blackboard copy = board;
        change(copy);
        return copy.checksum();
    };
    CHECK(after([](auto&) {}) == sum);
    CHECK(after([](auto& b) { b["hp"] = 11; }) != sum);
    CHECK(after([](auto& b) { b["hp"] = 20U; }) != sum);
    CHECK(after([](auto& b) { b["name"] = "Greta of the northern gatE"; }) != sum);
    CHECK(after([](auto& b) { b["route"] = std::vector{2.5F, 1.5F}; }) != sum);
    CHECK(after([](auto& b) { b.erase("hp"), b["hp"] = 10; }) != sum);

    board["target"] = &sum;
    CHECK(mentions(support::error_of([&] { return board.checksum(); }), "checksum: blackboard key \"target\""));
}

TEST_CASE("two agents have one checksum exactly when they have one save, through loads, failures and surprises") {
    camp::Camp camp;
    camp.start();
    std::map<std::uint64_t, Bytes> seen;
    for (int frame = 0; frame < 60; ++frame) {
        camp.worker.chop_fails = frame % 7 == 4;
        camp.worker.hungry = frame % 11 == 10;
        camp.worker.food = frame % 3 != 0;
        camp.run();
        if (frame % 13 == 12) camp.agent.world().set(!camp.wood);

        std::uint64_t sum = 0;
        REQUIRE(support::allocations_in([&] { sum = camp.agent.checksum(); }) == 0);
        const Bytes save = camp.agent.save();
        REQUIRE(seen.emplace(sum, save).first->second == save);
        Cook other = camp.agent;
        REQUIRE(other.checksum() == sum);
        REQUIRE(other.load(save));
        REQUIRE(other.checksum() == sum);
        if (frame == 3) CHECK(sum == 0x8C306650B25DADE3U);  // on every platform
    }
    CHECK(seen.size() > 20);
}

}  // namespace
TEST_CASE("crowds in a container take their charts likewise") {
    garrison::Garrison played;
    played.play();
    std::vector from(2, played.archers);
    std::vector<stance::Crowd<int>> to{stance::Crowd<int>{garrison::chart()}};
    REQUIRE(carry(from, to) == "ok");
    CHECK(to.at(1).is_in(0, "Fire"));
    to.clear();
    CHECK(mentions(carry(from, to), "a crowd has no chart to load into"));
}

}  // namespace embedding

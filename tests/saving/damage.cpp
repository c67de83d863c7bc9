#include <algorithm>
#include <new>
#include <random>

#include "fixtures.hpp"
#include "loaders.hpp"
#include "siege.hpp"
#include "support/allocations.hpp"
#include "support/catch.hpp"
#include "support/errors.hpp"

using siege::Bytes;
using stance::LoadStatus;
using stance::detail::SaveKind;
using support::mentions;

namespace {

/// Calls `test(subject, save, types...)` for each kind, with a save that differs from the subject's own.
template <class Test>
void for_each_kind(Test test) {
    stance::FSM<siege::Soldier> fsm{siege::chart(siege::Edition::patched)};
    siege::Army army{siege::Edition::patched, 3};
    fsm.start(army.soldiers[0]);
    stance::Blackboard board;
    board["kept"] = 1;
    test(fsm, read_fixture(machine_fixture));
    test(army.crowd, read_fixture(crowd_fixture));
    test(board, read_fixture(blackboard_fixture), siege::types());
}

/// A well-sealed save whose payload is these numbers.
Bytes save_of(SaveKind kind, std::vector<std::uint64_t> numbers) {
    return stance::detail::write_save(kind, [&](stance::Archive& archive) {
        for (std::uint64_t& number : numbers) archive(number);
    });
}

void mutate(Bytes& bytes, std::mt19937& random) {
    constexpr std::size_t header = stance::detail::envelope::size;
    const auto anywhere = [&] {
        return bytes.begin() + static_cast<std::ptrdiff_t>(header + random() % (bytes.size() - header));
    };
    const auto at = anywhere();
    switch (random() % 6) {
    case 0: *at ^= static_cast<std::byte>(1U << (random() % 8)); break;
    case 1: *at = static_cast<std::byte>(random() % 24); break;
    case 2: *at = static_cast<std::byte>(static_cast<unsigned>(*at) + 2); break;
    case 3: std::iter_swap(at, anywhere()); break;
    case 4: bytes.erase(at); break;
    default: bytes.insert(at, 1 + random() % 8, std::byte{0xFF}); break;
    }
}

}  // namespace

TEST_CASE("every cut and every flipped bit is refused as such, and changes nothing") {
    for_each_kind([](auto& subject, Bytes save, const auto&... types) {
        const Bytes before = subject.save(types...);
        CHECK(subject.load({}, types...).status() == LoadStatus::empty);
        std::size_t wrong = 0;
        for (std::size_t size = 1; size < save.size(); ++size) {
            if (subject.load(std::span{save}.first(size), types...).status() != LoadStatus::truncated) ++wrong;
        }
        for (std::size_t bit = 0; bit < 8 * save.size(); ++bit) {
            const auto mask = static_cast<std::byte>(1U << (bit % 8));
            save[bit / 8] ^= mask;
            if (subject.load(save, types...).status() != LoadStatus::corrupt) ++wrong;
            save[bit / 8] ^= mask;
        }
        CHECK(wrong == 0);
        save.push_back({});
        CHECK(mentions(subject.load(save, types...).message(), "bytes follow its end"));
        CHECK(mentions(subject.load(loaders::resealed(save), types...).message(), "more was saved than was read"));
        CHECK((subject.save(types...) == before));
    });
}

TEST_CASE("foreign data, another kind of save and a newer version are each refused as such") {
    stance::FSM<siege::Soldier> fsm{siege::chart()};
    for (const std::size_t size : {1U, 1000U}) {
        CHECK(fsm.load(Bytes(size)).status() == LoadStatus::foreign);
    }
    const stance::LoadResult other = fsm.load(read_fixture(crowd_fixture));
    CHECK(other.status() == LoadStatus::foreign);
    CHECK(other.message() == "stance: cannot load: the save is of a crowd, not a machine.");

    Bytes save = read_fixture(machine_fixture);
    stance::detail::envelope::seal(save, SaveKind::machine, 99);
    CHECK(fsm.load(save).status() == LoadStatus::newer_version);
    CHECK(mentions(fsm.load(save).message(), "version 99"));
}

TEST_CASE("a well-sealed machine that could not exist is refused") {
    stance::Builder<int> b;
    b.state("A");
    stance::FSM<int> fsm{b.build()};
    const auto in_state_a = [&](std::uint64_t now, std::uint64_t age) {
        return fsm.load(save_of(SaveKind::machine, {0, 2, now, 1, 1, 1, 'A', 0, 0, 2, age, 0, 0, 0})).status();
    };
    CHECK(in_state_a(5, 5) == LoadStatus::ok);
    CHECK(in_state_a(5, 6) == LoadStatus::corrupt);
    CHECK(in_state_a(std::uint64_t{1} << 62U, 0) == LoadStatus::corrupt);
    CHECK(mentions(fsm.load(save_of(SaveKind::machine, {0, 2, 0, 0, 0, 0, 0})).message(), "has no active state"));
    CHECK(mentions(fsm.load(save_of(SaveKind::machine, {0, 2, 0, 1, 0, 0, 0, 0, 0})).message(), "the root"));
    CHECK(mentions(fsm.load(save_of(SaveKind::machine, {0, 2, 0, 1, 2, 0, 0, 0, 0})).message(), "out of range"));
}

TEST_CASE("a length that the input does not back costs no memory") {
    constexpr std::uint64_t huge = 4'000'000'000;
    siege::Army army;
    stance::Blackboard board;
    const Bytes agents = save_of(SaveKind::crowd, {0, 0, huge, 1, 0});
    const Bytes objects = save_of(SaveKind::crowd, {huge, 0, 0, 0});
    const Bytes entries = save_of(SaveKind::blackboard, {huge, 1, 'k', 1, 1});
    const support::AllocationCounter counter;
    const bool refused = !army.crowd.load(agents) && !army.crowd.load(objects) && !board.load(entries);
    CHECK(counter.bytes() < 4000);
    CHECK(refused);
}

TEST_CASE("a load that runs out of memory at any point changes nothing and leaks nothing") {
    for_each_kind([](auto& subject, const Bytes& save, const auto&... types) {
        const Bytes before = subject.save(types...);
        std::size_t failures = 0;
        for (;; ++failures) {
            const support::AllocationCounter counter;
            try {
                const support::FailingAllocation failure{failures};
                static_cast<void>(subject.load(save, types...));
                break;
            } catch (const std::bad_alloc&) {
                const std::ptrdiff_t leaked = counter.live();
                REQUIRE(leaked == 0);
                REQUIRE((subject.save(types...) == before));
            }
        }
        CHECK(failures > 5);
        CHECK((subject.save(types...) != before));
    });
}

TEST_CASE("a mutated save with repaired checksums is refused cleanly, or loads and runs") {
    siege::Army flat{siege::Edition::flat, 6};
    for (int frame = 0; frame < 6; ++frame) flat.play(frame);
    std::mt19937 random{7};
    for (const Bytes& original : {read_fixture(machine_fixture), read_fixture(crowd_fixture), flat.crowd.save(),
                                  read_fixture(blackboard_fixture), read_fixture(agent_fixture)}) {
        constexpr int rounds = 250;
        int loaded = 0;
        for (int round = 0; round < rounds; ++round) {
            CAPTURE(original.size(), round);
            Bytes bytes = original;
            for (int left = 1 + round % 3; left != 0; --left) mutate(bytes, random);
            loaded += loaders::offer(loaders::resealed(bytes)) != 0 ? 1 : 0;
        }
        CHECK(loaded > 0);
        CHECK(loaded < rounds);
    }
}

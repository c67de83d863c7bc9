#include "loaders.hpp"

#include <stdexcept>
#include <string>

#include "goap/camp.hpp"
#include "siege.hpp"

namespace loaders {
namespace {

using siege::Edition;
using siege::Order;

void expect(bool holds, const char* promise) {
    if (!holds) throw std::logic_error{promise};
}

/// Machines and crowds that are refused get a second chance, with new states filled in.
template <class Subject, class... Types>
bool load_checked(Subject& subject, std::span<const std::byte> bytes, const Types&... types) {
    const siege::Bytes before = subject.save(types...);
    stance::LoadResult result = subject.load(bytes, types...);
    if constexpr (requires { subject.load(bytes, stance::LoadOptions{}); }) {
        if (!result) result = subject.load(bytes, {.fill_new_states = true});
    }
    const siege::Bytes after = subject.save(types...);
    if (!result) {
        expect(!result.message().empty(), "a refusal has a message");
        expect(after == before, "a refusal changes nothing");
        return false;
    }
    Subject twin = subject;
    expect(static_cast<bool>(twin.load(after, types...)), "what was loaded saves to something that loads");
    expect(twin.save(types...) == after, "a save survives loading and saving");
    return true;
}

bool offer_to_machine(Edition edition, std::span<const std::byte> bytes) {
    std::string log;
    siege::Soldier soldier{&log};
    stance::FSM<siege::Soldier> fsm{siege::chart(edition)};
    fsm.start(soldier);
    if (!load_checked(fsm, bytes)) return false;
    if (!fsm.running()) fsm.start(soldier);
    for (const Order order : {Order::resume, Order::recall, Order::resume, Order::hold, Order::attack, Order::fall}) {
        fsm.update(soldier, 0.75);
        fsm.send(soldier, order);
        expect(fsm.time_in(fsm.current()) >= 0 && fsm.is_in(fsm.current()), "a loaded machine is in a state");
    }
    expect(static_cast<bool>(fsm.load(fsm.save())), "a loaded machine saves after it has run");
    fsm.stop(soldier);
    return true;
}

bool offer_to_crowd(Edition edition, std::span<const std::byte> bytes) {
    siege::Army army{edition, 2};
    if (!load_checked(army.crowd, bytes)) return false;
    army.muster();
    for (int frame = 0; frame < 3; ++frame) army.play(frame);
    expect(static_cast<bool>(army.crowd.load(army.crowd.save())), "a loaded crowd saves after it has run");
    while (!army.crowd.empty()) {
        army.crowd.remove(army.soldiers, 0);
        army.soldiers.pop_back();
    }
    return true;
}

bool offer_to_board(std::span<const std::byte> bytes) {
    stance::Blackboard board = siege::stores();
    if (!load_checked(board, bytes, siege::types())) return false;
    for (const stance::BlackboardEntry entry : board) expect(board.contains(entry.name()), "a loaded key is found");
    return true;
}

bool offer_to_agent(std::span<const std::byte> bytes) {
    camp::Camp camp;
    camp.start();
    if (!load_checked(camp.agent, bytes)) return false;
    if (!camp.agent.running()) camp.agent.start(camp.worker);
    camp.run(8);
    return true;
}

stance::detail::SaveKind kind_of(std::span<const std::byte> save) {
    using stance::detail::envelope::kind_at;
    return static_cast<stance::detail::SaveKind>(stance::detail::read_little_endian<2>(save.data() + kind_at));
}

}  // namespace

std::vector<std::byte> resealed(std::span<const std::byte> bytes) {
    std::vector<std::byte> save{bytes.begin(), bytes.end()};
    if (save.size() >= stance::detail::envelope::size) stance::detail::envelope::seal(save, kind_of(save));
    return save;
}

int offer(std::span<const std::byte> bytes) {
    using stance::detail::SaveKind;
    // The others would only refuse it for its kind.
    const SaveKind kind = bytes.size() < stance::detail::envelope::size ? SaveKind::blackboard : kind_of(bytes);
    if (kind == SaveKind::planning_agent) return offer_to_agent(bytes) ? 1 : 0;
    if (kind != SaveKind::machine && kind != SaveKind::crowd) return offer_to_board(bytes) ? 1 : 0;
    int loads = 0;
    for (const Edition edition : {Edition::first, Edition::patched, Edition::flat}) {
        loads += (kind == SaveKind::machine ? offer_to_machine : offer_to_crowd)(edition, bytes) ? 1 : 0;
    }
    return loads;
}

}  // namespace loaders

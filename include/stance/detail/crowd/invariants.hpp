// What must be true of a crowd between calls. The model tests ask after each call.
#pragma once

#include <cstddef>

#include <stance/detail/crowd/store.hpp>
#include <stance/detail/fast/invariants.hpp>

namespace stance::detail {

/// Checks one agent, and counts the lists that it is in.
inline const char* find_flaw(const CrowdStore& store, std::size_t agent, std::size_t& listings) noexcept {
    const Machine machine = store.view(agent);
    if (const char* const flaw = find_flaw(machine)) return flaw;
    const Block home = store.block(store.block_of(agent));
    const Slot slot = store.slot_of(agent);
    const Ticks next_pass = store.next_pass(store.block_of(agent));
    for (StateIndex lane = 0; lane < store.layout().lanes; ++lane) {
        const StateIndex leaf = home.leaves[home.seat(lane, slot)];
        if (leaf != machine.deepest(lane)) return "a seat has the wrong leaf";
        if (const Group* const group = home.group_of(leaf)) {
            const Slot place = home.groups.places_in(lane)[slot];
            if (place >= group->count || home.groups.members(*group)[place] != slot)
                return "an agent is not in its group";
            if (next_pass > store.now) return "a block with a busy agent would be skipped";
            ++listings;
        }
    }
    if (store.ids.find(store.ids.id(agent), store.size()) != agent) return "an id does not lead to its agent";
    // An alarm that rings for nothing would change the order between agents, and a load would not bring it back.
    const Ticks alarm = later(earlier(Block::alarm_of(machine), store.now + longest_span / 2), store.now);
    if (later(earlier(home.alarms.at(slot), store.now + longest_span / 2), store.now) != alarm)
        return "an alarm is wrong";
    const bool rings = alarm < store.now + longest_span / 2;
    return rings && (home.alarms.bound_of(slot) > alarm || next_pass > alarm) ? "an alarm would ring too late"
                                                                              : nullptr;
}

/// @return what is wrong, or null.
inline const char* find_flaw(const CrowdStore& store) noexcept {
    std::size_t listings = 0;
    for (std::size_t agent = 0; agent < store.size(); ++agent) {
        if (const char* const flaw = find_flaw(store, agent, listings)) return flaw;
    }
    for (std::size_t index = 0; index < store.block_count(); ++index) {
        const StateGroups groups = store.block(index).groups;
        for (const Group& group : Slice<Group>{groups.groups, groups.groups + groups.count}) {
            if (group.first + group.count > (&group)[1].first) return "two groups overlap";
            listings -= group.count;
        }
    }
    return listings == 0 ? nullptr : "a group lists an agent that is not in its state";
}

}  // namespace stance::detail

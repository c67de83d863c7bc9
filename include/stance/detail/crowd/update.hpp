// One frame of a crowd.
//
// A crowd keeps no `Machine` for each agent. Its agents lie in blocks of 1,024 or more, in the order of their indices,
// and an agent's place in its block is its slot. A block is a set of columns:
//
//     slot            0       1       2       3       4
//     leaves        Chase   Sleep   Idle    Chase   Idle      one such row for each lane
//     alarms        never   9.0 s   2.5 s   never   2.1 s     when it next has a timer due
//     entry_times   1.2 s   0.0 s   0.5 s   1.9 s   0.1 s     of its leaf
//     storages      when it started, and any other cells, lanes and histories
//
//     groups        Idle: 4 2        Chase: 0 3               the slots in each leaf that has work on every frame
//
// Sleep has no group, since it only waits. Agent 1 therefore costs nothing until its alarm rings.
//
// A block's update has three phases:
//
// 1. Each agent whose alarm has rung leaves its groups, and has its whole update alone (waking.hpp).
// 2. For the rest nothing is due, so their update is only their leaves' chains. Each link runs over a whole group
//    (batches.hpp). An agent at which one stops leaves its groups, and finishes its update alone.
// 3. Those who left join the groups of the leaves that they are in now (absentees.hpp).
//
// Alone means through fast/follower.hpp, as an FSM does. So the rules of an update are not in this folder.
#pragma once

#include <cstddef>

#include <stance/detail/crowd/batches.hpp>
#include <stance/detail/crowd/waking.hpp>

namespace stance::detail {

/// What an update works in. It may be on a small fiber, so this is most of the stack that it takes.
struct UpdateRoom {
    LookAhead look_ahead;
    Slot absentees[largest_block];
    Slot spare[largest_block];
};

/// The second phase for a chart that is too large to be grouped by state. Each agent runs its chains, as an FSM does.
template <bool one_lane>
STANCE_NOINLINE void run_one_by_one(CrowdPass& pass, Absentees<one_lane>& absentees, Ticks frame) {
    const Block block = pass.block();
    Group& group = *block.groups.groups;
    const Slot* const members = block.groups.members(group);
    for (const Slot* at = members; at != members + group.count;) {
        const Slot slot = *at;
        void* const context = pass.contexts.at(pass.first_agent + slot);
        pass.take_up_from_batch(block, slot);
        const Callback* const link = run_chains(pass.call, context);
        if (link == nullptr && pass.call.queue.empty()) {
            ++at;
        } else {
            absentees.add(block, group, at);
            link != nullptr ? follow_alone<one_lane>(pass.call, context, frame, *link)
                            : Engine{pass.call, context}.drain();
        }
        pass.put_down<one_lane>(block, slot, pass.store.now);
    }
}

template <bool one_lane>
STANCE_NOINLINE void update_block(CrowdPass& pass, std::size_t index, Ticks frame, UpdateRoom& room) {
    pass.turn_to_block(index);
    ScopeGuard recover{[&] {
        if (pass.has_taken_up()) pass.put_down<false>(pass.block(), *pass.cursor, pass.store.now);
    }};
    Absentees<one_lane> absentees{room.absentees};
    wake_agents<one_lane>(pass, absentees, frame, room.spare, room.absentees);
    BatchRunner<one_lane> runner{pass, absentees, room.look_ahead, frame, room.spare};
    const Block block = pass.block();
    for (const Batch& batch : block.layout->batches) runner.run(block, batch);
    if (!block.layout->grouped && block.groups.count != 0) run_one_by_one(pass, absentees, frame);
    absentees.bring_back(block);
    recover.dismiss();
    room.look_ahead.note_absentees(absentees.all().size());
    pass.store.next_pass(index) = block.groups.has_members() ? 0 : block.alarms.bound();
}

/// Updates the blocks `first` up to `last`, once the crowd's clock has advanced. It ends early if `go_on` says so, or
/// if a callback throws. The store must then be refiled.
template <CallableWith GoOn>
void update_blocks(CrowdPass& pass, std::size_t first, std::size_t last, GoOn go_on) {
    const CrowdStore& store = pass.store;
    const Ticks frame = pass.call.frame();
    UpdateRoom room;
    room.look_ahead.begin(store, pass.contexts, last);
    for (std::size_t index = first; index != last && go_on(); ++index) {
        if ((index - first) % LookAhead::wave == 0) room.look_ahead.fetch_sleepers(index);
        if (store.next_pass(index) > store.now) continue;
        if (store.layout().group_count != 0) room.look_ahead.aim_past(index, pass.ahead);
        store.layout().one_lane ? update_block<true>(pass, index, frame, room)
                                : update_block<false>(pass, index, frame, room);
    }
    pass.cursor = nullptr;
}

}  // namespace stance::detail

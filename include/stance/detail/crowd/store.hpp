// All of a crowd's agents at rest, in blocks, with the one clock that they share.
#pragma once

#include <cstddef>
#include <cstdint>
#include <cstring>
#include <optional>
#include <utility>

#include <stance/detail/base/owners.hpp>
#include <stance/detail/crowd/agent_ids.hpp>
#include <stance/detail/crowd/block.hpp>
#include <stance/detail/engine/late_delays.hpp>
#include <stance/detail/machine/storage.hpp>

namespace stance::detail {

class CrowdStore {
public:
    Ticks now = 0;
    Ticks earliest = 0;            ///< no agent started before this, which is below 0 if one is older than the crowd
    bool has_late_delays = false;  ///< some agent may have a computed delay that is not yet worked out
    AgentIds ids;

    /// @pre The chart is valid.
    explicit CrowdStore(ChartShare share) : chart_{std::move(share)}, layout_{*chart()} {}
    CrowdStore(const CrowdStore&) = delete;
    CrowdStore& operator=(const CrowdStore&) = delete;

    ~CrowdStore() {
        destroy_all_objects();
        for (std::byte* const memory : blocks_) deallocate(memory, layout_.block_bytes(), cache_line);
        for (std::byte* const memory : object_pages_) deallocate(memory, page_bytes(), chart()->storage.alignment);
    }

    [[nodiscard]] STANCE_INLINE const ChartData* chart() const noexcept { return chart_.get(); }
    [[nodiscard]] STANCE_INLINE const CrowdLayout& layout() const noexcept { return layout_; }
    [[nodiscard]] STANCE_INLINE std::size_t size() const noexcept { return size_; }
    [[nodiscard]] std::size_t block_count() const noexcept { return blocks_for(size_); }
    [[nodiscard]] STANCE_INLINE std::byte* memory_of(std::size_t index) const noexcept {
        STANCE_ASSERT(index < blocks_.size());
        return blocks_[index];
    }
    [[nodiscard]] STANCE_INLINE Block block(std::size_t index) const noexcept { return {layout_, memory_of(index)}; }
    [[nodiscard]] STANCE_INLINE std::size_t block_of(std::size_t agent) const noexcept {
        return agent >> layout_.block_shift;
    }
    [[nodiscard]] STANCE_INLINE std::size_t first_of(std::size_t block) const noexcept {
        return block << layout_.block_shift;
    }
    [[nodiscard]] STANCE_INLINE Slot slot_of(std::size_t agent) const noexcept {
        return static_cast<Slot>(agent & (layout_.block_size() - 1));
    }

    /// The deepest state of an agent's first lane.
    [[nodiscard]] STANCE_INLINE StateIndex leaf_of(std::size_t agent) const noexcept {
        STANCE_ASSERT(agent < size_);
        return block(block_of(agent)).leaves[slot_of(agent)];
    }

    /// Where the owned objects are of each agent from this one on; null if the chart has none. They never move.
    [[nodiscard]] STANCE_INLINE std::byte* const* objects_from(std::size_t agent) const noexcept {
        return layout_.objects_stride == 0 ? nullptr : objects_.data() + agent;
    }

    /// How many agents a block has.
    [[nodiscard]] std::uint32_t size_of(std::size_t index) const noexcept {
        const std::size_t rest = size_ - first_of(index);
        return rest < layout_.block_size() ? static_cast<std::uint32_t>(rest) : layout_.block_size();
    }

    /// A block needs no pass before this time. These are kept together, so that an idle block is never touched.
    [[nodiscard]] STANCE_INLINE Ticks& next_pass(std::size_t index) noexcept { return next_pass_[index]; }
    [[nodiscard]] STANCE_INLINE Ticks next_pass(std::size_t index) const noexcept { return next_pass_[index]; }

    void reserve(std::size_t agents) {
        const std::size_t count = blocks_for(agents);
        if (count > next_pass_.size()) next_pass_.resize(count, 0);
        if (count > blocks_.capacity()) blocks_.reserve(next_pass_.capacity());
        while (blocks_.size() < count) {
            blocks_.push_back(static_cast<std::byte*>(allocate(layout_.block_bytes(), cache_line)));
            block(blocks_.size() - 1).clear();
        }
        ids.reserve(first_of(count));
        if (layout_.objects_stride != 0) reserve_objects(count);
    }

    /// Adds a stopped agent whose storage and objects are copies of those of `from`, or new if that is null.
    /// @return its index.
    std::size_t append(const Machine* from = nullptr) {
        if (slot_of(size_) == 0 || size_ == ids.all().size()) reserve(size_ + 1);
        if (layout_.objects_stride != 0)
            copy_objects(*chart(), objects_[size_], from == nullptr ? nullptr : from->objects());
        std::byte* const storage = storage_of(size_);
        from == nullptr ? std::memset(storage, 0, layout_.stride)
                        : std::memcpy(storage, from->storage(), chart()->storage.disabled);
        ids.provide(size_);
        return size_++;
    }

    /// Removes an agent, with no hooks. The last takes its index.
    void erase(std::size_t agent) noexcept {
        STANCE_ASSERT(agent < size_);
        const std::size_t last = size_ - 1;
        // A stop would have taken it out of its groups. Doing that here gives the same order if the stop was skipped.
        if (agent != last) block(block_of(agent)).vacate(slot_of(agent));
        const Block last_home = block(block_of(last));
        Machine moved = view(last);
        moved.next_deadline = last_home.alarms.at(slot_of(last));
        last_home.vacate(slot_of(last));
        if (agent != last) {
            std::memcpy(storage_of(agent), moved.storage(), layout_.stride);
            file(agent, moved);
        }
        ids.erase(agent, last);
        size_ = last;
        if (layout_.objects_stride == 0) return;
        std::swap(objects_[agent], objects_[last]);
        destroy_objects(*chart(), objects_[last]);
    }

    /// A running machine on the crowd's clock, for `Block::unpack` to point at one agent after another.
    [[nodiscard]] STANCE_INLINE Machine blank_machine() const noexcept {
        Machine machine;
        machine.chart = chart();
        machine.now = now;
        machine.flags = Machine::has_storage;
        return machine;
    }

    /// Makes a machine of this chart into an agent of `home`.
    STANCE_INLINE void unpack(const Block& home, Slot slot, Machine& machine) const noexcept {
        machine.now = now;
        machine.next_deadline = 0;
        home.unpack(slot, home.leaves[slot], machine);
        machine.flags = machine.leaf == 0 ? Machine::has_storage | Machine::halted : Machine::has_storage;
        if (has_late_delays) [[unlikely]]
            note_late_delays(machine);
    }

    /// Makes an unpacked machine into one through which all of an agent can be read.
    STANCE_INLINE void make_view(std::size_t agent, Machine& machine) const noexcept {
        machine.set(Machine::observed, false);
        machine.set(Machine::is_view, true);
        machine.viewed_objects = layout_.objects_stride == 0 ? nullptr : objects_[agent];
    }

    [[nodiscard]] STANCE_INLINE Machine view(std::size_t agent) const noexcept {
        STANCE_ASSERT(agent < size_);
        Machine machine;
        machine.chart = chart();
        unpack(block(block_of(agent)), slot_of(agent), machine);
        make_view(agent, machine);
        return machine;
    }

    /// Packs an agent outside its block's update, whatever its clock says.
    STANCE_NOINLINE void file(std::size_t agent, Machine& machine) noexcept {
        if (machine.now != now) [[unlikely]]
            set_clock(machine, now);
        const std::size_t index = block_of(agent);
        layout_.one_lane ? file<true>(index, slot_of(agent), machine) : file<false>(index, slot_of(agent), machine);
    }

    /// Likewise for one that is on the crowd's clock.
    template <bool one_lane>
    STANCE_INLINE void file(std::size_t index, Slot slot, const Machine& machine) noexcept {
        STANCE_ASSERT(machine.now == now);
        const Ticks due = block(index).file<one_lane>(slot, machine);
        next_pass(index) = earlier(next_pass(index), due);
    }

    /// Files a newly appended agent that has been given another machine's states, on that machine's clock.
    STANCE_NOINLINE void file_newcomer(Machine& machine) noexcept {
        earliest = earlier(earliest, now - machine.now);
        has_late_delays = has_late_delays || machine.is(Machine::has_late_delays);
        machine.next_deadline = 0;
        if (machine.is(Machine::never_started)) note_unstarted(machine);
        file(size_ - 1, machine);
    }

    /// Makes all groups and alarms anew, after an update was cut short.
    STANCE_COLD void refile() noexcept {
        for (std::size_t index = 0; index < block_count(); ++index) {
            const Block home = block(index);
            home.groups.clear(layout_.list_capacity);
            for (Slot slot = 0, count = static_cast<Slot>(size_of(index)); slot < count; ++slot) {
                home.pack(slot, view(first_of(index) + slot));
                home.list(slot);
            }
            next_pass(index) = 0;
        }
    }

    /// Moves the clock on. Long before it could overflow, it is wound back, keeping times in a state up to the longest
    /// span.
    void advance(Ticks ticks) noexcept {
        if (now + ticks - earliest >= clock_limit) [[unlikely]]
            wind_back();
        now += ticks;
    }

    /// The last agent that has finished, among the blocks before `end`.
    [[nodiscard]] std::optional<std::size_t> last_finished(std::size_t end) const noexcept {
        for (std::size_t index = end < block_count() ? end : block_count(); index-- != 0;) {
            if (const std::uint32_t slot = block(index).last_finished(*chart()); slot != none)
                return first_of(index) + slot;
        }
        return std::nullopt;
    }

    [[nodiscard]] std::size_t count(StateId id) const noexcept {
        const StateIndex state = chart()->index_of(id);
        if (state == 0) return 0;
        const StateNode& node = chart()->states[state];
        std::size_t total = 0;
        if (node.lane >= layout_.lanes) {
            for (std::size_t agent = 0; agent < size_; ++agent) total += view(agent).is_active(state) ? 1U : 0U;
            return total;
        }
        const auto span = static_cast<StateIndex>(node.end - state);
        for (std::size_t first = 0; first < size_; first += Alarms::page_size) {
            const Block home = block(block_of(first));
            const StateIndex* const leaves = home.leaves + home.seat(node.lane, slot_of(first));
            StateIndex here = 0;  // narrow, so that the loop vectorises well
            for (std::uint32_t at = 0; at < Alarms::page_size; ++at) {
                here = static_cast<StateIndex>(here + (static_cast<StateIndex>(leaves[at] - state) < span));
            }
            total += here;
        }
        return total;
    }

    /// Becomes a copy of a store of the same chart, in the memory that it has. Only copying an owned object can fail
    /// after the first change, and this is then fit only to be destroyed.
    void overwrite(const CrowdStore& other) {
        reserve(other.size_);
        ids.reserve(other.ids.all().size());
        ids = other.ids;
        destroy_all_objects();
        for (std::size_t at = other.block_count(); at < block_count(); ++at) block(at).clear();
        for (std::size_t at = 0; at < other.block_count(); ++at) {
            std::memcpy(blocks_[at], other.blocks_[at], layout_.storages + other.size_of(at) * layout_.stride);
            next_pass_[at] = other.next_pass_[at];
        }
        now = other.now;
        earliest = other.earliest;
        has_late_delays = other.has_late_delays;
        for (size_ = layout_.objects_stride != 0 ? 0 : other.size_; size_ < other.size_; ++size_) {
            copy_objects(*chart(), objects_[size_], other.objects_[size_]);
        }
    }

private:
    [[nodiscard]] std::size_t blocks_for(std::size_t agents) const noexcept {
        return block_of(agents) + (slot_of(agents) != 0 ? 1 : 0);
    }

    [[nodiscard]] std::size_t page_bytes() const noexcept { return layout_.block_size() * layout_.objects_stride; }

    [[nodiscard]] STANCE_INLINE std::byte* storage_of(std::size_t agent) const noexcept {
        return block(block_of(agent)).storage(slot_of(agent));
    }

    void reserve_objects(std::size_t pages) {
        if (first_of(pages) > objects_.capacity()) objects_.reserve(first_of(blocks_.capacity()));
        object_pages_.reserve(blocks_.capacity());
        while (object_pages_.size() < pages) {
            object_pages_.push_back(static_cast<std::byte*>(allocate(page_bytes(), chart()->storage.alignment)));
            for (std::size_t at = 0; at < layout_.block_size(); ++at)
                objects_.push_back(object_pages_.back() + at * layout_.objects_stride);
        }
    }

    void destroy_all_objects() noexcept {
        if (layout_.objects_stride == 0) return;
        for (std::size_t agent = 0; agent < size_; ++agent) destroy_objects(*chart(), objects_[agent]);
    }

    STANCE_COLD void wind_back() noexcept {
        for (std::size_t agent = 0; agent < size_; ++agent) {
            Machine machine = view(agent);
            set_clock(machine, wound_back, wound_back);
            block(block_of(agent)).pack(slot_of(agent), machine);
            next_pass(block_of(agent)) = 0;
        }
        now = wound_back;
        earliest = 0;
    }

    ChartShare chart_;
    CrowdLayout layout_;
    Vector<std::byte*> blocks_;  // emptied blocks are kept, so that a rollback can refill them
    Vector<Ticks> next_pass_;
    Vector<std::byte*> objects_;  // for each agent, and then the places that are free
    Vector<std::byte*> object_pages_;
    std::size_t size_ = 0;
};

}  // namespace stance::detail

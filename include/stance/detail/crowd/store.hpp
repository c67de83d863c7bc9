// All of a crowd's agents at rest, in blocks, with the one clock that they share.
#pragma once

#include <cstddef>
#include <cstdint>
#include <cstring>
#include <utility>
#include <vector>

#include <stance/detail/crowd/block.hpp>
#include <stance/detail/engine/late_delays.hpp>
#include <stance/detail/machine/storage.hpp>

namespace stance::detail {

class CrowdStore {
public:
    Ticks now = 0;
    Ticks earliest = 0;            ///< no agent started before this, which is below 0 if one is older than the crowd
    bool has_late_delays = false;  ///< some agent may have

    /// @pre The chart is valid.
    explicit CrowdStore(ChartShare share) : chart_{std::move(share)}, layout_{*chart()} {}
    CrowdStore(const CrowdStore&) = delete;
    CrowdStore& operator=(const CrowdStore&) = delete;

    ~CrowdStore() {
        destroy_all_objects();
        for (std::byte* const memory : blocks_) free_aligned(memory, layout_.alignment);
    }

    [[nodiscard]] STANCE_INLINE const ChartData* chart() const noexcept { return chart_.get(); }
    [[nodiscard]] STANCE_INLINE const CrowdLayout& layout() const noexcept { return layout_; }
    [[nodiscard]] STANCE_INLINE std::size_t size() const noexcept { return size_; }
    [[nodiscard]] std::size_t block_count() const noexcept { return blocks_for(size_); }
    [[nodiscard]] STANCE_INLINE Block block(std::size_t index) const noexcept { return {layout_, blocks_[index]}; }
    [[nodiscard]] STANCE_INLINE std::size_t block_of(std::size_t agent) const noexcept {
        return agent >> layout_.block_shift;
    }
    [[nodiscard]] STANCE_INLINE std::size_t first_of(std::size_t block) const noexcept {
        return block << layout_.block_shift;
    }
    [[nodiscard]] STANCE_INLINE Slot slot_of(std::size_t agent) const noexcept {
        return static_cast<Slot>(agent & (layout_.block_size() - 1));
    }

    /// How many agents a block has.
    [[nodiscard]] std::uint32_t size_of(std::size_t index) const noexcept {
        const std::size_t rest = size_ - first_of(index);
        return rest < layout_.block_size() ? static_cast<std::uint32_t>(rest) : layout_.block_size();
    }

    /// A block needs no pass before this time. These are kept together, so that an idle block is never touched.
    [[nodiscard]] Ticks& next_pass(std::size_t index) noexcept { return next_pass_[index]; }
    [[nodiscard]] Ticks next_pass(std::size_t index) const noexcept { return next_pass_[index]; }

    void reserve(std::size_t agents) {
        const std::size_t count = blocks_for(agents);
        if (count > next_pass_.size()) next_pass_.resize(count, 0);
        if (count > blocks_.capacity()) blocks_.reserve(next_pass_.capacity());
        while (blocks_.size() < count) {
            blocks_.push_back(allocate_aligned(layout_.block_bytes(), layout_.alignment));
            block(blocks_.size() - 1).clear();
        }
    }

    /// Adds a stopped agent whose storage is a copy of `from`, or new if that is null. @return its index.
    std::size_t append(const std::byte* from = nullptr) {
        if (slot_of(size_) == 0) reserve(size_ + 1);
        const Block home = block(block_of(size_));
        if (layout_.stride != 0)
            construct_storage(*chart(), home.storage(slot_of(size_)), from, layout_.entered, layout_.stride);
        home.alarms.at(slot_of(size_)) = now + never;
        return size_++;
    }

    /// Removes an agent, with no hooks. The last takes its index.
    void erase(std::size_t agent) {
        const std::size_t last = size_ - 1;
        Machine moved = view(last);
        if (agent != last && layout_.stride != 0) {
            std::byte* const storage = storage_of(agent);
            for (const OwnedObject& object : chart()->draft.objects) {
                object.type->take(storage + object.offset, moved.storage() + object.offset);
            }
            const std::size_t plain = chart()->storage.started;
            std::memcpy(storage + plain, moved.storage() + plain, layout_.stride - plain);
            moved.point_at(storage);
        }
        block(block_of(last)).vacate(slot_of(last));
        if (agent != last) file(agent, moved);
        if (layout_.stride != 0) destroy_objects(*chart(), storage_of(last));
        size_ = last;
    }

    /// Makes a machine of this chart into an agent of `home`.
    STANCE_INLINE void unpack(const Block& home, Slot slot, Machine& machine) const noexcept {
        machine.now = now;
        machine.flags = layout_.stride == 0 ? 0 : Machine::has_storage;
        home.unpack(slot, machine);
        if (machine.leaf == 0) machine.set(Machine::halted, true);
        if (has_late_delays) [[unlikely]]
            note_late_delays(machine);
    }

    [[nodiscard]] Machine view(std::size_t agent) const noexcept {
        Machine machine;
        machine.chart = chart();
        unpack(block(block_of(agent)), slot_of(agent), machine);
        return machine;
    }

    /// Packs an agent outside its block's update, whatever its clock says.
    STANCE_INLINE void file(std::size_t agent, const Block& home, Machine& machine) noexcept {
        if (machine.now != now) [[unlikely]]
            set_clock(machine, now);
        Ticks& next = next_pass(block_of(agent));
        next = earlier(next, home.file(slot_of(agent), machine));
    }

    STANCE_NOINLINE void file(std::size_t agent, Machine& machine) noexcept {
        file(agent, block(block_of(agent)), machine);
    }

    /// Files a newly appended agent that has been given another machine's states, on that machine's clock.
    void file_newcomer(Machine& machine) noexcept {
        earliest = earlier(earliest, now - machine.now);
        has_late_delays = has_late_delays || machine.is(Machine::has_late_delays);
        file(size_ - 1, machine);
    }

    /// Makes a block's groups and alarms anew, after an update of it was cut short.
    STANCE_COLD void refile(std::size_t index) noexcept {
        block(index).groups.clear(layout_.list_capacity);
        for (std::size_t agent = first_of(index); agent < first_of(index) + size_of(index); ++agent) {
            block(index).pack(slot_of(agent), view(agent));
            block(index).list(slot_of(agent));
        }
        next_pass(index) = 0;
    }

    /// Moves the clock on. Long before it could overflow, it is wound back, keeping times in a state up to the longest
    /// span.
    void advance(Ticks ticks) noexcept {
        now += ticks;
        if (now - earliest < clock_limit) [[likely]]
            return;
        const Ticks span = wound_back(*chart(), ticks);
        for (std::size_t agent = 0; agent < size_; ++agent) {
            Machine machine = view(agent);
            set_clock(machine, span, span);
            block(block_of(agent)).pack(slot_of(agent), machine);
            next_pass(block_of(agent)) = 0;
        }
        now = span;
        earliest = 0;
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
        destroy_all_objects();
        const bool has_objects = !chart()->draft.objects.empty();
        for (std::size_t at = other.block_count(); at < block_count(); ++at) block(at).clear();
        for (std::size_t at = 0; at < other.block_count(); ++at) {
            const std::size_t plain = has_objects ? 0 : other.size_of(at) * layout_.stride;
            std::memcpy(blocks_[at], other.blocks_[at], layout_.storages + plain);
            next_pass_[at] = other.next_pass_[at];
        }
        now = other.now;
        earliest = other.earliest;
        has_late_delays = other.has_late_delays;
        for (size_ = has_objects ? 0 : other.size_; size_ < other.size_; ++size_) {
            construct_storage(*chart(), storage_of(size_), other.storage_of(size_), layout_.stride, layout_.stride);
        }
    }

private:
    [[nodiscard]] std::size_t blocks_for(std::size_t agents) const noexcept {
        return block_of(agents) + (slot_of(agents) != 0 ? 1 : 0);
    }

    [[nodiscard]] std::byte* storage_of(std::size_t agent) const noexcept {
        return block(block_of(agent)).storage(slot_of(agent));
    }

    void destroy_all_objects() noexcept {
        if (chart()->draft.objects.empty()) return;
        for (std::size_t agent = 0; agent < size_; ++agent) destroy_objects(*chart(), storage_of(agent));
    }

    ChartShare chart_;
    CrowdLayout layout_;
    std::vector<std::byte*> blocks_;  // emptied blocks are kept, so that a rollback can refill them
    std::vector<Ticks> next_pass_;
    std::size_t size_ = 0;
};

}  // namespace stance::detail

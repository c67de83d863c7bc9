// A crowd's agents at rest. The engine runs a `Machine`, so each agent is unpacked into one and packed again.
#pragma once

#include <cstddef>
#include <cstdint>
#include <cstring>
#include <memory>
#include <utility>
#include <vector>

#include <stance/detail/build/declare.hpp>
#include <stance/detail/crowd/alarms.hpp>
#include <stance/detail/crowd/state_groups.hpp>
#include <stance/detail/machine/storage.hpp>

namespace stance::detail {

struct CrowdBlock {
    CrowdBlock(std::uint32_t expected_groups, std::size_t stride, std::size_t record_alignment)
        : roster{expected_groups},
          alignment{record_alignment},
          extras{stride == 0 ? nullptr : allocate_aligned(stride * block_size, record_alignment)} {}
    CrowdBlock(const CrowdBlock&) = delete;
    CrowdBlock& operator=(const CrowdBlock&) = delete;
    ~CrowdBlock() { free_aligned(extras, alignment); }

    Alarms alarms;
    StateIndex leaves[block_size] = {};  ///< 0 for a stopped agent or an empty slot
    StateGroups roster;
    std::size_t alignment;
    std::byte* extras;  ///< for each slot, its storage and then its `AgentClock`; null for a compact chart
};

struct AgentClock {
    Ticks origin;  ///< the crowd's time when the agent started
    Ticks entered;
};

/// An agent of a compact chart, one whose machines have no storage and never ask when they started, is only a leaf
/// and an alarm: the alarm is a fixed time after the entry, so it gives that too.
class CrowdStore {
public:
    Ticks now = 0;
    bool has_late_delays = false;  ///< some agent has, since a load

    CrowdStore() = default;

    explicit CrowdStore(ChartShare share) noexcept : chart_{std::move(share)} {
        if (!chart_.valid()) return;
        const StorageLayout& layout = chart()->storage;
        clock_offset_ = align_up(layout.disabled, alignof(AgentClock));
        if (layout.needed || chart()->root_timed)
            stride_ = align_up(clock_offset_ + sizeof(AgentClock), layout.alignment);
        for (const Plan& plan : chart()->plans) {
            if (is_listed(plan) && expected_groups_ < 128) ++expected_groups_;
        }
    }

    CrowdStore(const CrowdStore& other) : CrowdStore{other.chart_} { overwrite(other); }
    CrowdStore(CrowdStore&& other) noexcept { swap(other); }

    /// All or nothing. It reuses this store's memory, unless copying an owned object could fail part-way.
    CrowdStore& operator=(const CrowdStore& other) {
        if (this == &other) return *this;
        if (chart() != other.chart() || (chart_.valid() && chart()->storage.copy_can_throw)) {
            return *this = CrowdStore{other};
        }
        overwrite(other);
        return *this;
    }

    CrowdStore& operator=(CrowdStore&& other) noexcept {
        CrowdStore{std::move(other)}.swap(*this);
        return *this;
    }

    ~CrowdStore() { destroy_all_objects(); }

    [[nodiscard]] const ChartData* chart() const noexcept { return chart_.get(); }
    [[nodiscard]] const ChartShare& share() const noexcept { return chart_; }
    [[nodiscard]] std::size_t size() const noexcept { return size_; }
    [[nodiscard]] std::size_t stride() const noexcept { return stride_; }
    [[nodiscard]] std::size_t block_count() const noexcept { return blocks_for(size_); }
    [[nodiscard]] CrowdBlock& block(std::size_t index) const noexcept { return *blocks_[index]; }
    [[nodiscard]] CrowdBlock& block_of(std::size_t agent) const noexcept { return block(agent / block_size); }
    [[nodiscard]] static Slot slot_of(std::size_t agent) noexcept { return static_cast<Slot>(agent % block_size); }

    /// A block needs no pass before this time. These are kept together, so that an idle block is never touched.
    [[nodiscard]] Ticks& next_pass(std::size_t block_index) noexcept { return next_pass_[block_index]; }

    void reserve(std::size_t agents) {
        const std::size_t count = blocks_for(agents);
        if (count > next_pass_.size()) next_pass_.resize(count, 0);
        while (blocks_.size() < count) {
            blocks_.push_back(std::make_unique<CrowdBlock>(expected_groups_, stride_, chart()->storage.alignment));
        }
    }

    /// Adds a stopped agent.
    void append() {
        reserve(size_ + 1);
        if (stride_ != 0) construct_storage(*chart(), extras(size_), nullptr, stride_);
        ++size_;
    }

    /// Removes a stopped agent. The last takes its index.
    void erase(std::size_t agent) {
        const std::size_t last = size_ - 1;
        if (agent != last) {
            for (const OwnedObject& object : chart()->draft.objects) {
                object.type->take(extras(agent) + object.offset, extras(last) + object.offset);
            }
            const std::size_t plain = chart()->storage.cells;
            if (stride_ != 0) std::memcpy(extras(agent) + plain, extras(last) + plain, stride_ - plain);
            unlist(last);
            place(agent, view(last), block_of(last).alarms.at(slot_of(last)));
            block_of(last).leaves[slot_of(last)] = 0;
            block_of(last).alarms.set_silent(slot_of(last), clock_limit);
        }
        if (stride_ != 0) destroy_objects(*chart(), extras(last));
        size_ = last;
    }

    /// Points `machine`, whose chart is set, at an agent.
    STANCE_INLINE void unpack(const CrowdBlock& home, Slot slot, Machine& machine) const noexcept {
        machine.leaf = home.leaves[slot];
        machine.flags = machine.leaf == 0 ? Machine::halted : 0;
        if (stride_ == 0) {
            machine.now = now;
            machine.entered = home.alarms.at(slot) - chart()->plans[machine.leaf].first_deadline;
            return;
        }
        std::byte* const storage = home.extras + slot * stride_;
        AgentClock clock{};
        std::memcpy(&clock, storage + clock_offset_, sizeof clock);
        machine.now = now - clock.origin;
        machine.entered = clock.entered;
        machine.set_storage(storage);
    }

    /// The agent as a machine, for reading. It shares the agent's storage.
    [[nodiscard]] Machine view(std::size_t agent) const noexcept {
        Machine machine;
        machine.chart = chart();
        unpack(block_of(agent), slot_of(agent), machine);
        return machine;
    }

    /// Sets an unpacked machine's clock for a fresh start.
    void restart_clock(Machine& machine) const noexcept { machine.now = stride_ == 0 ? now : 0; }

    /// Stores a machine that was unpacked from this agent, with its `next_deadline` up to date. The agent must be
    /// unlisted.
    STANCE_INLINE void pack(std::size_t agent, const Machine& machine) noexcept {
        if (stride_ == 0) {
            return place(agent, machine, machine.entered + chart()->plans[machine.leaf].first_deadline);
        }
        const AgentClock clock{now - machine.now, machine.entered};
        std::memcpy(extras(agent) + clock_offset_, &clock, sizeof clock);
        place(agent, machine, machine.leaf == 0 ? clock_limit : machine.next_deadline + clock.origin);
    }

    void unlist(std::size_t agent) noexcept {
        CrowdBlock& home = block_of(agent);
        const StateIndex leaf = home.leaves[slot_of(agent)];
        if (is_listed(chart()->plans[leaf])) home.roster.leave(slot_of(agent), leaf);
    }

    [[nodiscard]] std::size_t count(StateId id) const noexcept {
        const StateIndex state = chart() == nullptr ? StateIndex{0} : chart()->index_of(id);
        if (state == 0) return 0;
        const StateNode& node = chart()->states[state];
        std::size_t total = 0;
        if (node.lane != 0) {
            for (std::size_t agent = 0; agent < size_; ++agent) total += view(agent).is_active(state) ? 1U : 0U;
            return total;
        }
        const auto span = static_cast<StateIndex>(node.end - state);
        for (std::size_t at = 0; at < block_count(); ++at) {
            StateIndex here = 0;  // narrow, so that the loop vectorises well
            for (const StateIndex leaf : block(at).leaves) {
                here = static_cast<StateIndex>(here + (static_cast<StateIndex>(leaf - state) < span));
            }
            total += here;
        }
        return total;
    }

    /// Whether agents whose first leaf has this plan may run in a group.
    [[nodiscard]] static bool is_listed(const Plan& plan) noexcept {
        return plan.regions || (plan.busy && !plan.unplanned);
    }

    /// Whether this agent does.
    [[nodiscard]] STANCE_INLINE static bool is_listed(const Machine& machine) noexcept {
        const Array<Plan>& plans = machine.chart->plans;
        if (!plans[machine.leaf].regions) return is_listed(plans[machine.leaf]);
        for (StateIndex leaf = machine.leaf; leaf != 0; leaf = machine.next_leaf(leaf)) {
            if (plans[leaf].busy) return true;
        }
        return false;
    }

private:
    static constexpr std::size_t blocks_for(std::size_t agents) noexcept {
        return (agents + block_size - 1) / block_size;
    }

    [[nodiscard]] std::byte* extras(std::size_t agent) const noexcept {
        return block_of(agent).extras + slot_of(agent) * stride_;
    }

    STANCE_INLINE void place(std::size_t agent, const Machine& machine, Ticks alarm) noexcept {
        CrowdBlock& home = block_of(agent);
        const Slot slot = slot_of(agent);
        home.leaves[slot] = machine.leaf;
        if (alarm - now < longest_span) {
            home.alarms.set(slot, alarm);
        } else {
            home.alarms.set_silent(slot, alarm);
        }
        if (is_listed(machine)) {
            home.roster.join(slot);
            alarm = 0;
        }
        Ticks& next = next_pass(agent / block_size);
        next = earlier(next, alarm);
    }

    void destroy_all_objects() noexcept {
        if (size_ == 0 || chart()->draft.objects.empty()) return;
        for (std::size_t agent = 0; agent < size_; ++agent) destroy_objects(*chart(), extras(agent));
    }

    /// Becomes a copy of a store of the same chart. Only copying an owned object can fail after the first change.
    void overwrite(const CrowdStore& other) {
        reserve(other.size_);
        for (std::size_t at = 0; at < other.block_count(); ++at) block(at).roster.reserve_for(other.block(at).roster);
        destroy_all_objects();
        for (std::size_t at = other.block_count(); at < block_count(); ++at) {
            block(at).alarms.clear();
            block(at).roster.clear();
            std::memset(block(at).leaves, 0, sizeof block(at).leaves);
        }
        for (std::size_t at = 0; at < other.block_count(); ++at) {
            block(at).alarms = other.block(at).alarms;
            block(at).roster = other.block(at).roster;
            std::memcpy(block(at).leaves, other.block(at).leaves, sizeof block(at).leaves);
            next_pass_[at] = other.next_pass_[at];
        }
        now = other.now;
        has_late_delays = other.has_late_delays;
        size_ = 0;
        if (stride_ != 0 && !chart()->draft.objects.empty()) {
            for (; size_ < other.size_; ++size_)
                construct_storage(*chart(), extras(size_), other.extras(size_), stride_);
            return;
        }
        for (std::size_t first = 0; stride_ != 0 && first < other.size_; first += block_size) {
            const std::size_t count = other.size_ - first < block_size ? other.size_ - first : block_size;
            std::memcpy(extras(first), other.extras(first), count * stride_);
        }
        size_ = other.size_;
    }

    void swap(CrowdStore& other) noexcept {
        std::swap(now, other.now);
        std::swap(has_late_delays, other.has_late_delays);
        std::swap(chart_, other.chart_);
        std::swap(blocks_, other.blocks_);
        std::swap(next_pass_, other.next_pass_);
        std::swap(size_, other.size_);
        std::swap(stride_, other.stride_);
        std::swap(clock_offset_, other.clock_offset_);
        std::swap(expected_groups_, other.expected_groups_);
    }

    ChartShare chart_;
    std::vector<std::unique_ptr<CrowdBlock>> blocks_;  // emptied blocks are kept, so that a rollback can refill them
    std::vector<Ticks> next_pass_;
    std::size_t size_ = 0;
    std::size_t stride_ = 0;  // 0 for a compact chart
    std::size_t clock_offset_ = 0;
    std::uint32_t expected_groups_ = 0;
};

}  // namespace stance::detail

// A machine that owns its storage and a share of its chart: the value inside an FSM.
#pragma once

#include <cstddef>
#include <cstdint>
#include <cstring>
#include <utility>

#include <stance/detail/machine/misuse.hpp>
#include <stance/detail/machine/storage.hpp>

namespace stance::detail {

class OwnedMachine : public Machine {
public:
    OwnedMachine() = default;

    // Each constructor that can fail delegates first, so that the destructor cleans up after it.
    explicit OwnedMachine(const ChartData* data) : OwnedMachine{} {
        chart = retain(data);
        if (data != nullptr && data->storage.needed) set_storage(new_storage(*data));
    }

    /// The copy is not observed.
    OwnedMachine(const OwnedMachine& other) : OwnedMachine{} {
        if (other.chart != nullptr) other.chart->entry_points.copy(*this, other);
    }

    OwnedMachine(OwnedMachine&& other) noexcept : Machine{other.give_up()} {}

    /// Keeps this machine's own observer.
    OwnedMachine& operator=(const OwnedMachine& other) {
        if (this == &other || !is_at_rest(other, "a machine was copied") ||
            !is_at_rest(*this, "a machine was assigned to")) {
            return *this;
        }
        if (chart != other.chart || (other.is(has_storage) && !is(has_storage))) return replace(OwnedMachine{other});
        if (!other.is(has_storage)) {
            copy_fields(other);
            return *this;
        }
        const Machine fields = other;  // one of our own objects may own `other`
        assign_storage(*this, fields.storage());
        copy_fields(fields);
        return *this;
    }

    /// The observer comes along, so that it follows its machine when a container shuffles them.
    OwnedMachine& operator=(OwnedMachine&& other) noexcept {
        if (this == &other) return *this;
        forbid_inside_call("a machine was moved into");
        // The old objects go last, since one may own `other`, or look at this machine as it is destroyed.
        const Machine taken = other.give_up();
        const OwnedMachine old{std::move(*this)};
        static_cast<Machine&>(*this) = taken;
        return *this;
    }

    ~OwnedMachine() {
        if (chart != nullptr) chart->entry_points.destroy(*this);
    }

    // What the copy constructor and the destructor do for a machine that has a chart.

    static void copy(OwnedMachine& empty, const OwnedMachine& original) {
        const ChartData& data = *original.chart;
        const bool copyable = is_at_rest(original, "a machine was copied");
        std::byte* const block = original.is(has_storage) ? new_storage(data, copyable ? &original : nullptr) : nullptr;
        if (copyable) static_cast<Machine&>(empty) = original;
        empty.chart = retain(&data);
        if (block != nullptr) empty.set_storage(block);
        if (empty.is(observed)) empty.attach(nullptr);
    }

    static void destroy(OwnedMachine& machine) noexcept {
        machine.forbid_inside_call("a machine was destroyed");
        if (machine.is(has_storage)) delete_storage(*machine.chart, machine.storage());
        release(machine.chart);
    }

    /// A copy of a crowd's agent, whose clock is its crowd's and whose storage has no disabled transitions.
    STANCE_LAZY static OwnedMachine copy_of_agent(const Machine& agent) {
        const ChartData& data = *agent.chart;
        OwnedMachine copy;
        copy.chart = retain(&data);
        if (data.storage.needed) copy.set_storage(new_storage(data, &agent));
        copy.copy_fields(agent);
        set_clock(copy, is_unstarted(agent) ? 0 : agent.age());
        return copy;
    }

    /// Becomes `other`, but keeps its own observer.
    OwnedMachine& replace(OwnedMachine&& other) noexcept {
        other.attach(sink());
        return *this = std::move(other);
    }

    STANCE_NOINLINE void set_enabled(std::uint32_t transition, bool enabled) {
        if (is_enabled(transition) == enabled) return;
        if (transition / 8 >= disabled_size()) {
            std::byte* const block = new_storage(*chart);
            std::memcpy(block + chart->storage.disabled, spare, spare_size);
            set_storage(block);
        }
        unsigned char* const bits = disabled_bits();
        bits[transition / 8] ^= static_cast<unsigned char>(1U << (transition % 8));
        bool any = !enabled;
        for (std::size_t at = 0; !any && at < disabled_size(); ++at) any = bits[at] != 0;
        set(has_disabled, any);
        next_deadline = 0;
    }

private:
    void forbid_inside_call(const char* what) const noexcept {
        if (call == nullptr) return;
        abort_with(inside_call_error(*this, what, "Put that off until the outermost call has returned."));
    }

    Machine give_up() noexcept {
        forbid_inside_call("a machine was moved");
        const Machine all = *this;
        static_cast<Machine&>(*this) = Machine{};
        return all;
    }

    /// Copies all but the storage, the chart and the observer.
    void copy_fields(const Machine& other) noexcept {
        if (!other.is(has_storage)) {
            if (is(has_storage)) std::memset(disabled_bits(), 0, disabled_size());
            std::memcpy(disabled_bits(), other.spare, spare_size);
        }
        constexpr std::uint8_t own_flags = observed | has_storage | is_view;
        flags = static_cast<std::uint8_t>((flags & own_flags) | (other.flags & ~own_flags));
        now = other.now;
        next_deadline = is(observed) ? 0 : other.next_deadline;
        if (next_deadline != 0) whole = other.whole;
        entered = other.entered;
        leaf = other.leaf;
    }
};

}  // namespace stance::detail

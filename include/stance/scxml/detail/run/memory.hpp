// What each machine of a file's chart remembers beyond its states. It is one object that the root owns, so it is copied
// and saved as any other is. A chart that needs none has none.
#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <cstring>
#include <functional>
#include <map>
#include <new>
#include <string_view>
#include <utility>

#include <stance/archive.hpp>
#include <stance/control.hpp>
#include <stance/detail/base/owners.hpp>
#include <stance/detail/build/declare.hpp>
#include <stance/scxml/detail/limits.hpp>

namespace stance::detail::scxml {

// These go by the bits, because games are often built with -ffast-math.

constexpr bool is_nan(double number) noexcept { return (bits_as<std::uint64_t>(number) << 1U >> 1U) > infinity_bits; }

/// Processors differ in which NaN they give, and a checksum must not.
constexpr std::uint64_t bits_of(double number) noexcept {
    return is_nan(number) ? 0x7FF8000000000000U : bits_as<std::uint64_t>(number);
}

/// A cell that holds no number.
STANCE_HIDDEN inline constexpr std::uint64_t empty_cell = ~std::uint64_t{0};

/// A save knows cells and sends by name, so that it still means the same once the file is edited.
struct MemoryLayout {
    template <class Name>
    using Numbers = std::map<Name, std::size_t, std::less<>, Allocator<std::pair<const Name, std::size_t>>>;
    using SendName = std::pair<String, String>;  ///< its event and its id

    Vector<std::uint64_t> first_cells;
    Numbers<String> cell_numbers;
    Vector<SendName> sends;  ///< those that can wait in the list
    Numbers<SendName> send_numbers;

    std::size_t add_cell(std::string_view name, std::uint64_t first = empty_cell) {
        cell_numbers.emplace(name, first_cells.size());
        first_cells.push_back(first);
        return first_cells.size() - 1;
    }

    std::size_t add_send(const SendName& name) {
        send_numbers.emplace(name, sends.size());
        sends.push_back(name);
        return sends.size() - 1;
    }
};

/// Its cells follow it in the machine's storage, so that they need no allocation of their own.
class alignas(std::uint64_t) Memory {
public:
    struct Waiting {
        Ticks due;  ///< by the root's time
        std::size_t send;
    };

    /// In place of a send that a reload has removed. It keeps its place, since the alarm may be set for it.
    static constexpr std::size_t gone = ~std::size_t{0};

    /// Gives each machine one. @pre The chart has no other object yet, and `layout` is complete and lives as long.
    static void add_to(Place root, const MemoryLayout& layout) {
        const std::size_t size = sizeof(Memory) + layout.first_cells.size() * sizeof(std::uint64_t);
        const ObjectClass type{type_id<Memory>, size, alignof(Memory), true, false, copy, take, destroy, serialize};
        const ObjectClass* const kept = keep<ObjectClass>(*root.chart, type);
        [[maybe_unused]] const std::size_t offset =
            declare_owned(root, true, *kept, keep<Memory>(*root.chart, Memory{layout}));
        STANCE_ASSERT(offset == 0);
    }

    /// That of the machine whose callback is running.
    static Memory& of(const Control& control) noexcept {
        return *std::launder(static_cast<Memory*>(static_cast<void*>(Access::call_of(control).objects())));
    }

    [[nodiscard]] bool has(std::size_t cell) const noexcept { return cells()[cell] != empty_cell; }
    [[nodiscard]] double get(std::size_t cell) const noexcept { return bits_as<double>(cells()[cell]); }
    void set(std::size_t cell, double number) noexcept { cells()[cell] = bits_of(number); }
    /// Empties a cell. @return whether it held a number.
    bool clear(std::size_t cell) noexcept { return std::exchange(cells()[cell], empty_cell) != empty_cell; }

    void start_afresh() noexcept {
        std::copy(layout_->first_cells.begin(), layout_->first_cells.end(), cells());
        waiting.clear();
    }

    Vector<Waiting> waiting;  ///< the delayed events, earliest first

private:
    explicit Memory(const MemoryLayout& layout) noexcept : layout_{&layout} {}

    [[nodiscard]] std::uint64_t* cells() noexcept { return static_cast<std::uint64_t*>(static_cast<void*>(this + 1)); }
    [[nodiscard]] const std::uint64_t* cells() const noexcept { return const_cast<Memory*>(this)->cells(); }

    void copy_cells(const Memory& from) noexcept {
        std::copy_n(from.is_prototype_ ? layout_->first_cells.data() : from.cells(), layout_->first_cells.size(),
                    cells());
        is_prototype_ = false;
    }

    static void copy(void* place, const void* from) {
        const Memory& original = *static_cast<const Memory*>(from);
        (::new (place) Memory{original})->copy_cells(original);
    }

    static void take(void* object, void* from) {
        static_cast<Memory*>(object)->waiting = std::move(static_cast<Memory*>(from)->waiting);
        static_cast<Memory*>(object)->copy_cells(*static_cast<const Memory*>(from));
    }

    static void destroy(void* object) noexcept { static_cast<Memory*>(object)->~Memory(); }

    static void serialize(void* object, Archive& archive) {
        Memory& memory = *static_cast<Memory*>(object);
        if (archive.saving()) return memory.save(stream_of(archive));
        if (!archive.at_end()) memory.load(stream_of(archive));
    }

    void save(ByteStream& stream) const {
        const auto has_number = [&](const auto& entry) { return has(entry.second); };
        const auto& named = layout_->cell_numbers;
        stream.write_number(static_cast<std::uint64_t>(std::count_if(named.begin(), named.end(), has_number)));
        for (const auto& [name, cell] : named) {
            if (!has(cell)) continue;
            stream.text(name);
            stream.write_number(cells()[cell]);
        }
        stream.write_number(waiting.size());
        for (const Waiting& entry : waiting) {
            stream.text(entry.send == gone ? std::string_view{} : layout_->sends[entry.send].first);
            stream.text(entry.send == gone ? std::string_view{} : layout_->sends[entry.send].second);
            stream.write_number(static_cast<std::uint64_t>(entry.due));
        }
    }

    /// What the file no longer has is forgotten. A send whose id has changed is known by its event.
    void load(ByteStream& stream) {
        for (std::size_t left = stream.read_count(); left != 0 && stream.ok(); --left) {
            const auto found = layout_->cell_numbers.find(stream.text());
            const std::uint64_t bits = stream.read_number();
            if (found != layout_->cell_numbers.end()) set(found->second, bits_as<double>(bits));
        }
        const auto& known = layout_->send_numbers;
        for (std::uint64_t left = stream.read_number(max_waiting_sends); left != 0 && stream.ok(); --left) {
            const MemoryLayout::SendName name{String{stream.text()}, String{stream.text()}};
            const auto due = static_cast<Ticks>(stream.read_number(static_cast<std::uint64_t>(2 * longest_span)));
            auto found = known.find(name);
            if (found == known.end()) found = known.lower_bound(MemoryLayout::SendName{name.first, {}});
            const bool is_gone = found == known.end() || found->first.first != name.first;
            if (!waiting.empty() && due < waiting.back().due)
                return stream.fail(LoadStatus::corrupt, {"the delayed events are out of order"});
            if (!known.empty()) waiting.push_back({due, is_gone ? gone : found->second});
        }
    }

    const MemoryLayout* layout_;
    bool is_prototype_ = true;  // the chart's own, which has no cells after it
};

}  // namespace stance::detail::scxml

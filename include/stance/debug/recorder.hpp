#pragma once

#include <cstddef>
#include <cstdint>
#include <iterator>
#include <string>
#include <vector>

#include <stance/debug/detail/chrome_trace.hpp>
#include <stance/debug/machine_view.hpp>
#include <stance/debug/observer.hpp>

namespace stance {

/// An observer that keeps the latest observations of one machine. It allocates only when constructed.
class Recorder : public Observer {
public:
    /// Goes from the oldest observation to the latest. It lasts until the recorder next sees something or is cleared.
    class iterator {  // NOLINT(readability-identifier-naming)
    public:
        using iterator_category = std::bidirectional_iterator_tag;
        using value_type = Observation;
        using difference_type = std::ptrdiff_t;
        using pointer = const Observation*;
        using reference = const Observation&;

        iterator() = default;

        reference operator*() const noexcept { return (*recorder_)[at_]; }
        pointer operator->() const noexcept { return &**this; }
        iterator& operator++() noexcept {
            ++at_;
            return *this;
        }
        iterator& operator--() noexcept {
            --at_;
            return *this;
        }
        iterator operator++(int) noexcept { return {recorder_, at_++}; }
        iterator operator--(int) noexcept { return {recorder_, at_--}; }
        bool operator==(const iterator&) const = default;

    private:
        friend Recorder;

        iterator(const Recorder* given_recorder, std::size_t given_at) noexcept
            : recorder_{given_recorder}, at_{given_at} {}

        const Recorder* recorder_ = nullptr;
        std::size_t at_ = 0;
    };

    explicit Recorder(std::size_t capacity = 1024) : capacity_{capacity} { ring_.reserve(capacity); }

    void see(const Observation& observation) override {
        if (ring_.size() < capacity_) return ring_.push_back(observation);
        ++forgotten_;
        if (capacity_ == 0) return;
        ring_[oldest_] = observation;
        oldest_ = (oldest_ + 1) % capacity_;
    }

    [[nodiscard]] std::size_t size() const noexcept { return ring_.size(); }
    [[nodiscard]] bool empty() const noexcept { return ring_.empty(); }
    [[nodiscard]] std::size_t capacity() const noexcept { return capacity_; }

    /// How many observations have made way for later ones.
    [[nodiscard]] std::uint64_t forgotten() const noexcept { return forgotten_; }

    /// The oldest is 0. @pre `at < size()`
    [[nodiscard]] const Observation& operator[](std::size_t at) const noexcept {
        return ring_[(oldest_ + at) % ring_.size()];
    }

    [[nodiscard]] iterator begin() const noexcept { return {this, 0}; }
    [[nodiscard]] iterator end() const noexcept { return {this, size()}; }

    void clear() noexcept {
        ring_.clear();
        oldest_ = 0;
        forgotten_ = 0;
    }

    /// A line for each observation, oldest first, with its time.
    [[nodiscard]] std::string log() const {
        constexpr std::size_t time_width = 8;
        std::string text;
        if (forgotten_ != 0) detail::append(text, {"(", detail::Number{forgotten_}, " earlier)\n"});
        for (const Observation& observation : *this) {
            const std::string time = detail::fixed_seconds(detail::Access::inside(observation).time);
            if (time.size() < time_width) text.append(time_width - time.size(), ' ');
            detail::append(text, {time, "  ", observation.text(), "\n"});
        }
        return text;
    }

    /// Chrome trace-event JSON, which Perfetto shows as a timeline with a track for each region. Given the observed
    /// machine, it runs up to the present and has all the active states; otherwise it ends at the last observation.
    [[nodiscard]] std::string chrome_trace(const MachineView& machine = {}) const {
        detail::ChromeTrace trace;
        for (const Observation& observation : *this) trace.add(observation);
        trace.add_present(detail::Access::inside(machine));
        return trace.finish();
    }

private:
    std::vector<Observation> ring_;
    std::size_t capacity_;
    std::size_t oldest_ = 0;
    std::uint64_t forgotten_ = 0;
};

}  // namespace stance

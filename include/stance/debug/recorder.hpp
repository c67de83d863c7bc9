#pragma once
#pragma push_macro("new")
#undef new

#include <cstddef>
#include <cstdint>
#include <iterator>
#include <string>
#include <string_view>
#include <vector>

#include <stance/debug/detail/recording.hpp>
#include <stance/debug/machine_view.hpp>
#include <stance/debug/observer.hpp>

namespace stance {

/// An observer that keeps the latest observations of any number of machines and crowds, on one timeline. They may run
/// on any threads, but read it by `[]` or as a range only while none does.
///
/// It allocates when it is constructed, attached, or given a name or a note, and never for an observation.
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

    /// It keeps `capacity` observations, and as many notes.
    explicit Recorder(std::size_t capacity = 1024) : inside_{*this, capacity} {}

    void see(const Observation& observation) override { inside_.add(observation); }

    /// Puts a remark of the game's on the timeline, at the present time.
    void note(std::string_view text) { inside_.add_note(text); }

    /// Names a machine or an agent in the log and the trace. It is misuse if this recorder does not observe it.
    void name(const MachineView& machine, std::string_view text) {
        set_name(detail::Access::inside(machine).chart, detail::Access::inside(machine).source, text);
    }

    /// Names a crowd that it observes whole. An agent with no name of its own shows as that and its id.
    template <class C>
    void name(const Crowd<C>& crowd, std::string_view text) {
        const auto& core = detail::Access::inside(crowd);
        set_name(core.chart(), detail::as_observed(core, detail::everyone), text);
    }

    [[nodiscard]] std::size_t size() const noexcept { return inside_.observations.size(); }
    [[nodiscard]] bool empty() const noexcept { return size() == 0; }
    [[nodiscard]] std::size_t capacity() const noexcept { return inside_.observations.capacity(); }

    /// How many observations have made way for later ones.
    [[nodiscard]] std::uint64_t forgotten() const noexcept { return inside_.observations.forgotten(); }

    /// The oldest is 0. @pre `at < size()`
    [[nodiscard]] const Observation& operator[](std::size_t at) const noexcept { return inside_.observations[at]; }

    [[nodiscard]] iterator begin() const noexcept { return {this, 0}; }
    [[nodiscard]] iterator end() const noexcept { return {this, size()}; }

    /// Forgets the observations and the notes. Names stay.
    void clear() noexcept { inside_.clear(); }

    /// A line for each observation and note, oldest first, with its time. If there are several machines, it says whose.
    [[nodiscard]] std::string log() const { return inside_.log(); }

    /// Chrome trace-event JSON, which Perfetto shows with a group of tracks for each machine and agent. Pass any
    /// machines and crowds to add the states that they have been in since before the oldest observation.
    template <class... Machines>
    [[nodiscard]] std::string chrome_trace(const Machines&... machines) const {
        std::vector<MachineView> views;
        (add_views(views, machines), ...);
        return inside_.chrome_trace(views);
    }

    /// Likewise for `{crowd, index}`.
    [[nodiscard]] std::string chrome_trace(const MachineView& machine) const { return inside_.chrome_trace({machine}); }

private:
    friend struct detail::Access;

    detail::TraceSink& sink_for(const detail::Observed& observed) override { return inside_.timeline.attach(observed); }

    void set_name(const detail::ChartData* chart, const detail::Observed& observed, std::string_view text) {
        if (inside_.set_name(observed, text)) return;
        detail::report(
            chart, {"a recorder was asked to name \"", text, "\", which it does not observe. Call observe() first."});
    }

    static void add_views(std::vector<MachineView>& views, const MachineView& machine) { views.push_back(machine); }

    template <class C>
    static void add_views(std::vector<MachineView>& views, const Crowd<C>& crowd) {
        for (std::size_t agent = 0; agent < crowd.size(); ++agent) views.emplace_back(crowd, agent);
    }

    detail::Recording inside_;
};

}  // namespace stance

#pragma pop_macro("new")

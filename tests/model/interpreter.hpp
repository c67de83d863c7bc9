// The rules of docs/order.md, run as literally as possible: no tables, no caches, and nothing from the library.
#pragma once

#include <algorithm>
#include <deque>
#include <map>
#include <optional>
#include <set>

#include "model/agent.hpp"
#include "model/sketch.hpp"

namespace model {

template <class Items, class Predicate>
bool all(const Items& items, Predicate predicate) {
    return std::all_of(items.begin(), items.end(), predicate);
}

template <class Items, class Predicate>
bool some(const Items& items, Predicate predicate) {
    return std::any_of(items.begin(), items.end(), predicate);
}

class Interpreter {
public:
    Interpreter(const Sketch& sketch, Agent agent) : sketch_{sketch}, agent_{std::move(agent)} {}

    /// @return nothing if the call does not settle, after which the interpreter is of no more use.
    std::optional<Outcome> apply(const Call& call);

    [[nodiscard]] long steps() const { return steps_; }

private:
    using States = std::set<Index>;
    /// Which polled transitions are tried, besides the timers that have their turn.
    enum class Poll { all, rivals, blockers };
    /// A delay that is being counted down.
    struct Countdown {
        int start = 0;
        int delay = 0;

        [[nodiscard]] int deadline() const { return start + delay; }
    };
    /// What transitions are being chosen for.
    struct Occasion {
        enum class Type { event, completion, immediate, poll } type;
        Index completed = root;
        std::optional<int> age{};  ///< of a kept event
        Poll poll = Poll::all;
    };
    /// One transition's share of a step, or the whole of a start, a stop or a `go_to`.
    struct Part {
        std::optional<Index> transition{};
        States exits{}, entries{};
        bool polled = false;  ///< taken inside the frame, though not as a timer
    };
    struct Kept {
        Event event;
        int sent;
    };
    /// A request, or else the completion of a state.
    struct Queued {
        std::optional<Call> request{};
        Index completed = root;
        Index asked_from = root;  ///< for a go_to
        long callback = 0;        ///< likewise: which run of a callback asked for it
    };
    struct Endless {};
    struct Abandoned {};

    // Queries
    [[nodiscard]] bool active(Index state) const { return active_.count(state) != 0; }
    [[nodiscard]] bool running() const { return active(root); }
    [[nodiscard]] bool finished() const { return complete(root); }
    [[nodiscard]] bool live() const { return running() && !finished(); }
    [[nodiscard]] bool complete(Index state) const;
    [[nodiscard]] int time_in(Index state) const { return active(state) ? std::max(0, now_ - starts_.at(state)) : 0; }
    [[nodiscard]] bool paused(Index state) const;
    [[nodiscard]] StateSet active_set() const;
    [[nodiscard]] Indices leaves() const;
    [[nodiscard]] Indices transitions_of(Index state) const;

    // Callbacks
    [[nodiscard]] Visit visit(Site site, Lambda lambda) const;
    [[nodiscard]] Visit visit_object(Site site) const;
    [[nodiscard]] Index state_of(Site site) const;
    [[nodiscard]] Index asker_of(Site site) const;
    [[nodiscard]] std::optional<Index> parallel_between(Index a, Index b) const;
    void queue_go_to(Site site, const Call& request);
    void drop_go_tos_from(const States& exits);
    void act(const Visit& visit);
    void run_hooks(Site::Hook hook, Index owner, Object object, const Lambdas& lambdas);

    // Selection
    [[nodiscard]] int delay_of(Index transition) const;
    [[nodiscard]] bool holds(Index transition) const;
    [[nodiscard]] bool waits_for(const TransitionSketch& transition, Occasion occasion) const;
    [[nodiscard]] bool already_there(const TransitionSketch& transition) const;
    [[nodiscard]] bool is_tried(Index transition, Occasion occasion) const;
    [[nodiscard]] std::optional<Index> best_of(Index state, bool any, Occasion occasion) const;
    [[nodiscard]] std::optional<Index> best_for_leaf(Index leaf, Occasion occasion) const;
    [[nodiscard]] Indices select(Occasion occasion) const;

    // Steps
    [[nodiscard]] Indices resolve(const Indices& targets) const;
    [[nodiscard]] Indices default_of(Index state) const;
    [[nodiscard]] Index domain_of(const TransitionSketch& transition) const;
    [[nodiscard]] States active_inside(Index state) const;
    [[nodiscard]] States exits_of(Index transition) const;
    [[nodiscard]] States entries_of(const Indices& targets, const States& exits) const;
    [[nodiscard]] Passage passage_of(const Part& part) const;
    void record_history(const States& exits);
    int compute(Site site);
    void enter(Index state, int start);
    void exit(Index state);
    void change(const std::vector<Part>& parts);
    bool step(const Indices& transitions, Poll poll = Poll::all);
    void change_to(const Indices& targets, const States& exits);
    void go_to(Index target);

    // Calls
    void read_pauses();
    bool run_handlers(Event event);
    bool send(Event event);
    bool offer_kept_events();
    bool serve(const Call& request);
    bool serve_completion(Index state);
    void drain();
    void adjust(const Call& call);
    bool run(const Call& call);

    // Time
    [[nodiscard]] bool fires_once(Index transition) const;
    [[nodiscard]] bool has_turn(Index transition) const;
    [[nodiscard]] Indices timers_with_turn() const;
    [[nodiscard]] bool outranks_a_timer(Index transition) const;
    [[nodiscard]] int time_left(Index timer) const;
    [[nodiscard]] std::vector<int> moments_of(Index transition) const;
    [[nodiscard]] int next_moment() const;
    void advance(int moment);
    void run_ats();
    void take_transitions();
    bool run_every(Index state);
    void run_everys_and_stays();
    void update(int beats);

    const Sketch& sketch_;
    Agent agent_;

    States active_;  ///< with the root, while running
    States owed_;    ///< complete, but no transition has taken the completion
    std::set<Index> disabled_;
    std::map<Index, Indices> recorded_;
    int now_ = 0;
    std::map<Index, int> starts_;                ///< when each state's time was 0
    std::map<Index, std::map<Index, int>> ats_;  ///< the delays of those that have not run
    std::map<Index, std::vector<Countdown>> everys_;
    std::map<Index, Countdown> named_;  ///< those that are set
    std::set<Index> fired_;             ///< in this visit to their sources
    std::vector<Kept> kept_;            ///< in the order sent
    std::map<Index, int> computed_delays_;
    std::map<std::pair<bool, Index>, int> object_hooks_run_;

    // These last for one call.
    std::deque<Queued> queue_;
    States entered_;
    States entered_in_moment_;
    States polled_;  ///< their region has had its polled step
    int since_ = 0;  ///< the moment before this one
    int frame_end_ = 0;
    bool stirred_ = false;
    States pausing_;            ///< those whose own guard held when it was last read
    States pausing_in_update_;  ///< likewise when the update read it
    Passage passage_;
    Event cause_;
    int dt_ = 0;
    std::map<Index, int> times_before_step_;
    bool threw_ = false;
    long steps_before_call_ = 0;

    long steps_ = 0;
    long callbacks_ = 0;
};

}  // namespace model

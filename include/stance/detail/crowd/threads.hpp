// What a crowd keeps for updates that run on the game's threads.
#pragma once

#include <atomic>
#include <cstddef>
#include <exception>
#include <thread>

#include <stance/detail/crowd/update.hpp>

namespace stance::detail {

/// A run of blocks that one thread updates. Delivering the tasks' mail in order gives the serial order.
struct alignas(64) CrowdTask {
    Mail mail;
    std::atomic<unsigned> runs{0};
    std::exception_ptr failure;
    // Set while it runs, so that a callback which calls the crowd can be matched to its pass.
    std::atomic<std::thread::id> thread{};
    CrowdPass* pass = nullptr;
};

class CrowdTasks {
public:
    /// Readies the tasks for an update of this many blocks.
    void prepare(std::size_t blocks) {
        const std::size_t wanted = blocks < most ? blocks : most;
        if (wanted > tasks_.size()) Vector<CrowdTask>(wanted).swap(tasks_);
        failed_.store(false, std::memory_order_relaxed);
        count_ = wanted;
        for (CrowdTask& task : all()) {
            task.runs.store(0, std::memory_order_relaxed);
            task.failure = nullptr;
        }
    }

    [[nodiscard]] std::size_t count() const noexcept { return count_; }
    [[nodiscard]] Slice<CrowdTask> all() const noexcept { return {tasks_.data(), tasks_.data() + count_}; }

    /// The pass that the calling thread is in, or null.
    [[nodiscard]] CrowdPass* own_pass() const noexcept {
        const std::thread::id self = std::this_thread::get_id();
        for (const CrowdTask& task : all()) {
            if (task.thread.load(std::memory_order_relaxed) == self) return task.pass;
        }
        return nullptr;
    }

    /// Runs a task, unless it has run already. An exception is kept for the calling thread to rethrow.
    void run(std::size_t index, CrowdStore& store, const CrowdObservers& observers, Contexts contexts,
             double dt) noexcept {
        if (index >= count_ || tasks_[index].runs.fetch_add(1, std::memory_order_relaxed) != 0) return;
        CrowdTask& task = tasks_[index];
        CrowdPass pass{store, observers, task.mail, contexts, dt};
        task.pass = &pass;
        task.thread.store(std::this_thread::get_id(), std::memory_order_relaxed);
        const std::size_t blocks = store.block_count();
#if STANCE_HAS_EXCEPTIONS
        try {
#endif
            update_blocks(pass, blocks * index / count_, blocks * (index + 1) / count_,
                          [this] { return !failed_.load(std::memory_order_relaxed); });
#if STANCE_HAS_EXCEPTIONS
        } catch (...) {
            task.failure = std::current_exception();
            failed_.store(true, std::memory_order_relaxed);
        }
#endif
        task.thread.store({}, std::memory_order_relaxed);
    }

    /// Whether each has run exactly once, and to its end.
    [[nodiscard]] bool all_succeeded() const noexcept {
        for (const CrowdTask& task : all()) {
            if (task.failure || task.runs.load(std::memory_order_relaxed) != 1) return false;
        }
        return true;
    }

    /// Rethrows a task's exception, or else reports that one did not run exactly once.
    void report_failure(const ChartData* chart) const {
        for (const CrowdTask& task : all()) {
            if (task.failure) std::rethrow_exception(task.failure);
        }
        report(chart, {"the parallel-for given to update() did not run each job exactly once. It must call job(i) "
                       "for every i below the count, and return when all have ended."});
    }

private:
    static constexpr std::size_t most = 128;

    mutable Vector<CrowdTask> tasks_;
    std::atomic<bool> failed_{false};  // a callback has thrown, so no more blocks are begun
    std::size_t count_ = 0;
};

}  // namespace stance::detail

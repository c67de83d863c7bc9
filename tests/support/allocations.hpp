// Counts the calling thread's heap use, and makes a chosen allocation fail. Linking allocations.cpp replaces
// the global operator new.
#pragma once

#include <cstddef>

namespace support {

/// What the calling thread has allocated since this object was made.
class AllocationCounter {
public:
    AllocationCounter();

    [[nodiscard]] std::size_t count() const;
    [[nodiscard]] std::size_t bytes() const;
    /// Allocations less deallocations.
    [[nodiscard]] std::ptrdiff_t live() const;

private:
    std::size_t count_;
    std::size_t bytes_;
    std::ptrdiff_t live_;
};

/// While it lives, one allocation throws `std::bad_alloc`: the one after `successes` others.
class FailingAllocation {
public:
    explicit FailingAllocation(std::size_t successes);
    FailingAllocation(const FailingAllocation&) = delete;
    FailingAllocation& operator=(const FailingAllocation&) = delete;
    ~FailingAllocation();
};

template <class Work>
std::size_t allocations_in(Work&& work) {
    const AllocationCounter counter;
    work();
    return counter.count();
}

}  // namespace support

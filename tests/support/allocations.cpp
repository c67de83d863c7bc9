#include "support/allocations.hpp"

#include <cstdint>
#include <cstdlib>
#include <cstring>
#include <new>

namespace {

thread_local std::size_t total_count = 0;
thread_local std::size_t total_bytes = 0;
thread_local std::ptrdiff_t total_live = 0;
thread_local std::size_t until_failure = 0;  // zero when no failure is due

void* try_allocate(std::size_t size) noexcept {
    if (until_failure != 0 && --until_failure == 0) return nullptr;
    void* memory = std::malloc(size == 0 ? 1 : size);
    if (memory == nullptr) return nullptr;
    ++total_count;
    ++total_live;
    total_bytes += size;
    return memory;
}

void release(void* memory) noexcept {
    if (memory != nullptr) --total_live;
    std::free(memory);
}

// There is no portable aligned malloc, so the block's true start is kept just before the aligned address.
void* try_allocate(std::size_t size, std::align_val_t alignment) noexcept {
    const auto step = static_cast<std::size_t>(alignment);
    auto* start = static_cast<char*>(try_allocate(size + step + sizeof(void*)));
    if (start == nullptr) return nullptr;
    char* aligned = start + sizeof(void*);
    aligned += (step - reinterpret_cast<std::uintptr_t>(aligned) % step) % step;
    std::memcpy(aligned - sizeof(void*), &start, sizeof(void*));
    return aligned;
}

void release_aligned(void* memory) noexcept {
    if (memory == nullptr) return;
    void* start = nullptr;
    std::memcpy(&start, static_cast<char*>(memory) - sizeof(void*), sizeof(void*));
    release(start);
}

void* or_throw(void* memory) {
    if (memory == nullptr) throw std::bad_alloc{};
    return memory;
}

}  // namespace

void* operator new(std::size_t size) { return or_throw(try_allocate(size)); }
void* operator new[](std::size_t size) { return or_throw(try_allocate(size)); }
void* operator new(std::size_t size, const std::nothrow_t&) noexcept { return try_allocate(size); }
void* operator new[](std::size_t size, const std::nothrow_t&) noexcept { return try_allocate(size); }
void* operator new(std::size_t size, std::align_val_t step) { return or_throw(try_allocate(size, step)); }
void* operator new[](std::size_t size, std::align_val_t step) { return or_throw(try_allocate(size, step)); }
void operator delete(void* memory) noexcept { release(memory); }
void operator delete[](void* memory) noexcept { release(memory); }
void operator delete(void* memory, std::size_t) noexcept { release(memory); }
void operator delete[](void* memory, std::size_t) noexcept { release(memory); }
void operator delete(void* memory, std::align_val_t) noexcept { release_aligned(memory); }
void operator delete[](void* memory, std::align_val_t) noexcept { release_aligned(memory); }
void operator delete(void* memory, std::size_t, std::align_val_t) noexcept { release_aligned(memory); }
void operator delete[](void* memory, std::size_t, std::align_val_t) noexcept { release_aligned(memory); }

namespace support {

AllocationCounter::AllocationCounter() : count_{total_count}, bytes_{total_bytes}, live_{total_live} {}
std::size_t AllocationCounter::count() const { return total_count - count_; }
std::size_t AllocationCounter::bytes() const { return total_bytes - bytes_; }
std::ptrdiff_t AllocationCounter::live() const { return total_live - live_; }

FailingAllocation::FailingAllocation(std::size_t successes) { until_failure = successes + 1; }
FailingAllocation::~FailingAllocation() { until_failure = 0; }

}  // namespace support

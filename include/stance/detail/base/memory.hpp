// The one way to the heap. An engine gives Stance its allocator by defining STANCE_ALLOCATE and STANCE_FREE.
#pragma once

#include <cstddef>
#include <cstdio>
#include <cstdlib>
#include <new>

#include <stance/detail/base/config.hpp>
#include <stance/detail/base/scope_guard.hpp>

#if defined(STANCE_ALLOCATE) != defined(STANCE_FREE)
#error "stance: define both STANCE_ALLOCATE(size, alignment) and STANCE_FREE(block, size, alignment), or neither."
#endif

// The macros are expanded outside `stance`, where our own names would hide an engine's `Allocator` or `allocate`.
namespace stance_heap {

#ifdef STANCE_ALLOCATE
inline void* expand_allocate([[maybe_unused]] std::size_t stance_size, [[maybe_unused]] std::size_t stance_alignment) {
    return STANCE_ALLOCATE(stance_size, stance_alignment);
}

inline void expand_free([[maybe_unused]] void* stance_block, [[maybe_unused]] std::size_t stance_size,
                        [[maybe_unused]] std::size_t stance_alignment) noexcept {
    STANCE_FREE(stance_block, stance_size, stance_alignment);
}
#else
STANCE_INLINE void* expand_allocate(std::size_t size, std::size_t alignment) {
    if (alignment <= __STDCPP_DEFAULT_NEW_ALIGNMENT__) return ::operator new(size);
    return ::operator new (size, std::align_val_t{alignment});
}

STANCE_INLINE void expand_free(void* block, std::size_t /*size*/, std::size_t alignment) noexcept {
    if (alignment <= __STDCPP_DEFAULT_NEW_ALIGNMENT__) return ::operator delete(block);
    ::operator delete (block, std::align_val_t{alignment});
}
#endif

}  // namespace stance_heap

namespace stance::detail {

[[noreturn]] STANCE_COLD void run_out_of_memory() {
#if STANCE_HAS_EXCEPTIONS
    throw std::bad_alloc{};
#else
    std::fputs("stance: out of memory.\n", stderr);
    std::abort();
#endif
}

/// Never null. Many engines' allocators refuse an alignment below a pointer's, so none is asked of them.
[[nodiscard]] STANCE_NOINLINE void* allocate(std::size_t size, std::size_t alignment) {
    STANCE_ASSERT(size != 0 && (alignment & (alignment - 1)) == 0);
    void* const block = stance_heap::expand_allocate(size, alignment < alignof(void*) ? alignof(void*) : alignment);
    if (block == nullptr) run_out_of_memory();
    return block;
}

/// Takes null, or a block with the size and the alignment that it was allocated with.
STANCE_NOINLINE void deallocate(void* block, std::size_t size, std::size_t alignment) noexcept {
    if (block == nullptr) return;
    stance_heap::expand_free(block, size, alignment < alignof(void*) ? alignof(void*) : alignment);
}

/// In place of `new T(arguments...)`.
template <class T, class... Arguments>
[[nodiscard]] T* create(Arguments&&... arguments) {
    void* const block = detail::allocate(sizeof(T), alignof(T));
    ScopeGuard undo{[block] { detail::deallocate(block, sizeof(T), alignof(T)); }};
    T* const object = ::new (block) T(static_cast<Arguments&&>(arguments)...);
    undo.dismiss();
    return object;
}

/// In place of `delete`. It takes null, or what `create` made as exactly a `T`.
template <class T>
void dispose(const T* object) noexcept {
    if (object == nullptr) return;
    object->T::~T();
    detail::deallocate(const_cast<T*>(object), sizeof(T), alignof(T));
}

}  // namespace stance::detail

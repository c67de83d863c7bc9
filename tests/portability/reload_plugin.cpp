// The rest of the plugin whose code is in gameplay.cpp.
#include <new>

#include "gameplay.hpp"

extern const int plugin_version = STANCE_PLUGIN_VERSION;

// The host has no allocator of its own, so these share its heap.
void* Allocator::take(std::size_t size, std::size_t alignment) {
    if (alignment <= __STDCPP_DEFAULT_NEW_ALIGNMENT__) return ::operator new(size);
    return ::operator new (size, std::align_val_t{alignment});
}

void Allocator::give_back(void* block, std::size_t /*size*/, std::size_t alignment) {
    if (alignment <= __STDCPP_DEFAULT_NEW_ALIGNMENT__) return ::operator delete(block);
    ::operator delete (block, std::align_val_t{alignment});
}

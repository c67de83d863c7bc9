// An engine's allocator gets all that Stance holds.
#include <cstddef>
#include <cstdint>
#include <cstdio>
#include <cstdlib>
#include <cstring>

#include "gameplay.hpp"
#include "support/allocations.hpp"

namespace {

/// It lies just before each block.
struct Label {
    void* start;
    std::size_t size;
    std::size_t alignment;
};

int live_blocks = 0;
int failures = 0;
bool exhausted = false;

void expect(bool holds, const char* claim) {
    if (holds) return;
    std::printf("Not so: %s\n", claim);
    ++failures;
}

}  // namespace

void* Allocator::take(std::size_t size, std::size_t alignment) {
    expect(size != 0 && alignment >= alignof(void*), "each request has a size, and at least a pointer's alignment");
    if (exhausted) return nullptr;
    ++live_blocks;
    // It is aligned as asked, and no better.
    const Label label{std::malloc(sizeof(Label) + 3 * alignment + size), size, alignment};
    char* block = static_cast<char*>(label.start) + sizeof(Label);
    block += 3 * alignment - reinterpret_cast<std::uintptr_t>(block) % (2 * alignment);
    std::memcpy(block - sizeof(Label), &label, sizeof(Label));
    return block;
}

void Allocator::give_back(void* block, std::size_t size, std::size_t alignment) {
    Label label{};
    std::memcpy(&label, static_cast<char*>(block) - sizeof(Label), sizeof(Label));
    expect(label.size == size && label.alignment == alignment, "a block is freed with its own size and alignment");
    --live_blocks;
    std::free(label.start);
}

extern const int plugin_version = 0;

int main() {
    static const support::AllocationCounter global_heap;
    const auto played = [] { expect(global_heap.count() == 0, "building and playing never use the global heap"); };
    const auto loaded = [] {
        expect(global_heap.live() == 0 && live_blocks > 0, "after a load, all that is held is the engine's");
        exhausted = true;
    };
    expect(play_alone(played, loaded), "the game plays, and a null block is std::bad_alloc");
    expect(live_blocks == 0, "all is given back");
    return failures;
}

// An engine's allocator gets all that Stance holds. Like many engines, this one also defines `new` as a macro, and here
// it does so before the standard headers that Stance needs.
#include <cstddef>

#include "support/allocations.hpp"

/// Its name is also that of a class of Stance's, which must not hide it.
struct Allocator {
    static void* take(std::size_t size, std::size_t alignment);
    static void give_back(void* block, std::size_t size, std::size_t alignment);
};

#define STANCE_ALLOCATE(size, alignment) Allocator::take(size, alignment)
#define STANCE_FREE(block, size, alignment) Allocator::give_back(block, size, alignment)

#ifdef __clang__
#pragma clang diagnostic ignored "-Wkeyword-macro"
#endif
#define new new (__FILE__, __LINE__)  // NOLINT(readability-identifier-naming)
#include <stance/crowd.hpp>
#include <stance/debug.hpp>
#include <stance/debug/explain_agent.hpp>
#include <stance/goap.hpp>
#include <stance/stance.hpp>
#ifdef STANCE_HAS_PUGIXML
#include <stance/scxml.hpp>
#endif
#ifndef new
#error "Stance has undefined the engine's macro"
#endif
#undef new

#include <cstdint>
#include <cstdio>
#include <cstdlib>
#include <cstring>

#include "game.hpp"
#ifdef STANCE_HAS_PUGIXML
#include "file_chart.hpp"
#endif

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

int main() {
    const support::AllocationCounter global_heap;
    {
        game::Game game;
        play(game);
        const stance::WatchId watcher = game.board.watch("name", [&game] { game.hero.blows = -1; });
        game.board["name"] = "Bo";
        expect(game.hero.blows == -1 && game.board.unwatch(watcher) && game.hero.armed, "the game was played");
        expect(global_heap.count() == 0, "building and playing never use the global heap");
        expect(!examine(game).empty(), "it saves and loads");
#ifdef STANCE_HAS_PUGIXML
        const stance::FSM<game::Knight> from_file = play_file(game.hero);
        expect(from_file.is_in("Fight/Rest"), "the file was played");
#endif
        expect(global_heap.live() == 0 && live_blocks > 0, "after a load, all that is held is the engine's");

        exhausted = true;
        bool thrown = false;
        try {
            game.board["another"] = game::Transform{};
        } catch (const std::bad_alloc&) {
            thrown = true;
        }
        expect(thrown && !game.board.contains("another"), "a null block is std::bad_alloc");
    }
    expect(live_blocks == 0, "all is given back");
    return failures;
}

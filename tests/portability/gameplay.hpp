// What gameplay.cpp gives to the test of an engine's allocator, and takes from it.
#pragma once

#include <cstddef>

/// Its name is also that of a class of Stance's, which must not hide it.
struct Allocator {
    static void* take(std::size_t size, std::size_t alignment);
    static void give_back(void* block, std::size_t size, std::size_t alignment);
};

/// Makes a game and plays it. It calls `played` before it has used anything that returns a standard container, and
/// `loaded` once it has saved, loaded and read a file too. Its next allocation is to fail.
/// @return whether all that went as it should.
bool play_alone(void (*played)(), void (*loaded)());

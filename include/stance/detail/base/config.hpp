// Compiler hints and build switches. Each has a plain fallback, and none changes a type's layout.
#pragma once

#if defined(__GNUC__)
#define STANCE_INLINE [[gnu::always_inline]] inline
#define STANCE_NOINLINE [[gnu::noinline]] inline
#define STANCE_COLD [[gnu::cold, gnu::noinline]] inline
#elif defined(_MSC_VER)
#define STANCE_INLINE __forceinline
#define STANCE_NOINLINE __declspec(noinline) inline
#define STANCE_COLD __declspec(noinline) inline
#else
#define STANCE_INLINE inline
#define STANCE_NOINLINE inline
#define STANCE_COLD inline
#endif

#if defined(__GNUC__)
#define STANCE_PRAGMA(text) _Pragma(#text)
#define STANCE_UNROLL(times) STANCE_PRAGMA(GCC unroll times)
#define STANCE_INLINE_LAMBDA __attribute__((always_inline))
#else
#define STANCE_UNROLL(times)
#define STANCE_INLINE_LAMBDA
#endif

// An exception type must be visible to be caught outside the shared library that threw it.
//
// An inline variable whose address is taken, if only by a reference parameter, must be hidden. Else GCC makes it a
// "unique" symbol, and a library that has one can never be unloaded. So must a function with a static variable.
#if defined(__GNUC__) && !defined(_WIN32)
#define STANCE_VISIBLE __attribute__((visibility("default")))
#define STANCE_HIDDEN __attribute__((visibility("hidden")))
#else
#define STANCE_VISIBLE
#define STANCE_HIDDEN
#endif

// Without optimisation, libstdc++ takes the addresses of a few empty objects of its own, even to turn a vector into a
// span. Only the assembler can hide those. GCC 14 renamed `__cust` to `_Cpo`, and a name that is not there does no
// harm.
#if defined(__GNUC__) && !defined(__clang__) && defined(__ELF__)
#define STANCE_HIDE_SYMBOL(name) ".weak " name "\n.hidden " name "\n"
#define STANCE_HIDE_IN_RANGES(name) \
    STANCE_HIDE_SYMBOL("_ZNSt6ranges6__cust" name "E") STANCE_HIDE_SYMBOL("_ZNSt6ranges4_Cpo" name "E")
__asm__(STANCE_HIDE_IN_RANGES("4data") STANCE_HIDE_IN_RANGES("4size") STANCE_HIDE_IN_RANGES("9iter_move"));
__asm__(STANCE_HIDE_SYMBOL("_ZNSt8__detail11__synth3wayE") STANCE_HIDE_SYMBOL("_ZSt19piecewise_construct"));
#endif

#if defined(__cpp_exceptions) || defined(_CPPUNWIND)
#define STANCE_HAS_EXCEPTIONS 1
#else
#define STANCE_HAS_EXCEPTIONS 0
#endif

// An entry is a function that leads into much code. A light header declares it and a heavy one defines it, both with
// this macro. Public headers include the heavy one, unless STANCE_SEPARATE_COMPILATION leaves that to
// implementation.hpp.
//
// The tag gives a compiled entry a symbol of its own. So the two modes can meet in one program, and a game that lacks
// the engine, or has one with another setting for exceptions or memory, gets a linker error that says what is missing.
#if STANCE_HAS_EXCEPTIONS
#define STANCE_EXCEPTIONS_TAG
#else
#define STANCE_EXCEPTIONS_TAG "_without_exceptions"
#endif
#if defined(STANCE_ALLOCATE)
#define STANCE_MEMORY_TAG "_with_own_allocator"
#else
#define STANCE_MEMORY_TAG
#endif
#if !defined(STANCE_SEPARATE_COMPILATION)
#define STANCE_ENTRY inline
#elif defined(__GNUC__)
#define STANCE_ENTRY [[gnu::abi_tag("from_stance_implementation_hpp" STANCE_EXCEPTIONS_TAG STANCE_MEMORY_TAG)]]
#else
#define STANCE_ENTRY
#endif

#if defined(__GNUC__)
#define STANCE_COLD_ENTRY [[gnu::cold]] STANCE_ENTRY
#else
#define STANCE_COLD_ENTRY STANCE_ENTRY
#endif

// Makes a function or a class a template with no parameters, so that a file which does not use it only parses it. Plain
// inline code would instantiate all the standard templates that it mentions, in every file. A lazy entry is such a
// function in the header-only mode.
//
// As in any template, GCC's -Wshadow checks the parameters of its constructors and lambdas against a game's later
// globals. Hence names such as `given_chart` and `each_state`.
#define STANCE_LAZY template <class...>
#if defined(STANCE_SEPARATE_COMPILATION)
#define STANCE_LAZY_ENTRY STANCE_ENTRY
#else
#define STANCE_LAZY_ENTRY STANCE_LAZY
#endif

// Checks one of the library's own invariants, never a user's mistake. Define STANCE_ENABLE_ASSERTS to turn the checks
// on, or define STANCE_ASSERT as your engine's own macro. Either must be the same in every file of a program.
#if !defined(STANCE_ASSERT) && defined(STANCE_ENABLE_ASSERTS)
#include <cstdio>
#include <cstdlib>
#define STANCE_ASSERT(condition) \
    ((condition)                 \
         ? void()                \
         : (std::fprintf(stderr, "%s:%d: stance: %s does not hold\n", __FILE__, __LINE__, #condition), std::abort()))
#elif !defined(STANCE_ASSERT)
#define STANCE_ASSERT(condition) static_cast<void>(noexcept(!(condition)))
#endif

set(STANCE_BENCH_OPTIMISATION -O2 CACHE STRING "The benchmarks' optimisation flag, whatever the build type (not MSVC)")

set(BENCHMARK_ENABLE_TESTING OFF)
set(BENCHMARK_ENABLE_INSTALL OFF)
set(BENCHMARK_ENABLE_WERROR OFF)
stance_find_or_fetch(benchmark benchmark::benchmark https://github.com/google/benchmark.git v1.9.1)
find_path(STANCE_BOOST_MSM_DIR boost/msm/backmp11/state_machine.hpp DOC "Boost 1.91 or later, to compare with Boost.MSM")

# One Google Benchmark program, `bench_<name>`.
function(stance_add_benchmark name)
    add_executable(bench_${name} ${ARGN})
    target_include_directories(bench_${name} PRIVATE ${PROJECT_SOURCE_DIR}/bench)
    target_link_libraries(bench_${name} PRIVATE stance::stance benchmark::benchmark_main)
    target_compile_definitions(bench_${name} PRIVATE NDEBUG)
    if(NOT MSVC) # A fused multiply-add in one contender and not in another would change the checksum.
        target_compile_options(bench_${name} PRIVATE ${STANCE_BENCH_OPTIMISATION} -ffp-contract=off)
    endif()
endfunction()

stance_add_subdirectories()

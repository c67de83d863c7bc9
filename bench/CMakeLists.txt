find_package(benchmark REQUIRED)

# One Google Benchmark program, `bench_<name>`.
function(stance_add_benchmark name)
    add_executable(bench_${name} ${ARGN})
    target_include_directories(bench_${name} PRIVATE ${PROJECT_SOURCE_DIR}/bench)
    target_link_libraries(bench_${name} PRIVATE stance::stance benchmark::benchmark_main)
endfunction()

file(GLOB suites CONFIGURE_DEPENDS */CMakeLists.txt)
foreach(suite IN LISTS suites)
    cmake_path(GET suite PARENT_PATH folder)
    add_subdirectory(${folder})
endforeach()

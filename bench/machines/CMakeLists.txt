stance_add_benchmark(machines lambdas.cpp classes.cpp tutorial.cpp hierarchy.cpp waiting.cpp)

if(STANCE_BOOST_MSM_DIR)
    target_sources(bench_machines PRIVATE boost_msm.cpp)
    target_include_directories(bench_machines SYSTEM PRIVATE ${STANCE_BOOST_MSM_DIR})
endif()

find_package(TBB QUIET)
if(TBB_FOUND)
    target_sources(bench_machines PRIVATE threads.cpp)
    target_link_libraries(bench_machines PRIVATE TBB::tbb)
endif()

# A program of its own, because it replaces operator new to count bytes.
stance_add_benchmark(scale scale.cpp ${PROJECT_SOURCE_DIR}/tests/support/allocations.cpp)
target_include_directories(bench_scale PRIVATE ${PROJECT_SOURCE_DIR}/tests)

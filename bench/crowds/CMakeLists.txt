stance_add_benchmark(crowds large.cpp churn.cpp detail.cpp parallel.cpp timers.cpp family.cpp family_states.cpp)

if(STANCE_BOOST_MSM_DIR)
    target_sources(bench_crowds PRIVATE parallel_msm.cpp)
    target_include_directories(bench_crowds SYSTEM PRIVATE ${STANCE_BOOST_MSM_DIR})
endif()

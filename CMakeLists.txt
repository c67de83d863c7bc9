cmake_minimum_required(VERSION 3.24)
project(stance VERSION 0.1.0 DESCRIPTION "State machines for games" LANGUAGES CXX)

add_library(stance INTERFACE)
add_library(stance::stance ALIAS stance)
target_include_directories(stance INTERFACE $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include>)
target_compile_features(stance INTERFACE cxx_std_20)

option(STANCE_BUILD_TESTS "Build Stance's tests" ${PROJECT_IS_TOP_LEVEL})
option(STANCE_BUILD_BENCH "Build Stance's benchmarks" OFF)

if(STANCE_BUILD_TESTS)
    enable_testing()
    add_subdirectory(tests)
endif()
if(STANCE_BUILD_BENCH)
    add_subdirectory(bench)
endif()

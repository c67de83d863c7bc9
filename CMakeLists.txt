cmake_minimum_required(VERSION 3.24)

file(STRINGS include/stance/version.hpp stance_version REGEX "^#define STANCE_VERSION_[A-Z]+ [0-9]+")
string(REGEX MATCHALL "[0-9]+" stance_version "${stance_version}")
list(JOIN stance_version "." stance_version)
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS include/stance/version.hpp)

project(stance VERSION ${stance_version} DESCRIPTION "State machines for games" LANGUAGES CXX)

add_library(stance INTERFACE)
add_library(stance::stance ALIAS stance)
target_include_directories(stance INTERFACE $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include>)
target_compile_features(stance INTERFACE cxx_std_20)

option(STANCE_BUILD_TESTS "Build Stance's tests" ${PROJECT_IS_TOP_LEVEL})
option(STANCE_BUILD_EXAMPLES "Build Stance's examples" ${PROJECT_IS_TOP_LEVEL})
option(STANCE_BUILD_BENCH "Build Stance's benchmarks" OFF)
option(STANCE_BUILD_ARENA "Build the arena among the examples; finds or fetches SDL2, Dear ImGui and stb" OFF)
option(STANCE_INSTALL "Install Stance's headers and CMake package" ${PROJECT_IS_TOP_LEVEL})

if(PROJECT_IS_TOP_LEVEL)
    add_custom_target(single_header ${CMAKE_COMMAND} -DOUTPUT=${PROJECT_BINARY_DIR}/single_include/stance/stance.hpp
                      -P ${PROJECT_SOURCE_DIR}/.cmake/single_header.cmake
                      COMMENT "Writing ${PROJECT_BINARY_DIR}/single_include/stance/stance.hpp" VERBATIM)
endif()
if(STANCE_INSTALL)
    include(.cmake/install.cmake)
endif()
if(STANCE_BUILD_TESTS OR STANCE_BUILD_EXAMPLES OR STANCE_BUILD_BENCH)
    include(.cmake/programs.cmake)
endif()
if(STANCE_BUILD_TESTS)
    enable_testing()
endif()

if(STANCE_BUILD_EXAMPLES)
    add_subdirectory(examples)
endif()
if(STANCE_BUILD_TESTS)
    add_subdirectory(tests)
endif()
if(STANCE_BUILD_BENCH)
    add_subdirectory(bench)
endif()

# What Stance's own tests, examples and benchmarks share. A game that only links stance::stance sees none of it.
include(CheckLinkerFlag)
include(FetchContent)

set(STANCE_CASES_DIR "" CACHE PATH "A folder of conformance cases (statecharts/, plans/) and workloads (bench/)")

set(CMAKE_CXX_EXTENSIONS OFF)
if(NOT DEFINED CMAKE_COMPILE_WARNING_AS_ERROR)
    set(CMAKE_COMPILE_WARNING_AS_ERROR ${PROJECT_IS_TOP_LEVEL})
endif()

add_library(stance_warnings INTERFACE)
if(MSVC)
    target_compile_options(stance_warnings INTERFACE /W4 /wd4324 /wd4459 /permissive- /utf-8 /bigobj)
    target_compile_definitions(stance_warnings INTERFACE _CRT_SECURE_NO_WARNINGS)
else()
    target_compile_options(stance_warnings INTERFACE -Wall -Wextra -Wpedantic -Wconversion -Wshadow)
endif()

# Two savings of build time: GCC collects its garbage less often, and gold links in a third of ld's time.
if(CMAKE_CXX_COMPILER_ID STREQUAL "GNU" AND NOT CMAKE_CROSSCOMPILING)
    string(APPEND CMAKE_CXX_FLAGS " --param=ggc-min-heapsize=500000")
    check_linker_flag(CXX -fuse-ld=gold STANCE_HAS_GOLD)
    add_link_options($<$<BOOL:${STANCE_HAS_GOLD}>:-fuse-ld=gold>)
endif()

# Most tests and examples link this, which is stance::compiled with our warnings, and with assertions when tests are built.
# The benchmarks, and a few programs that link stance::stance, keep the header-only mode tested.
add_library(stance_engine STATIC EXCLUDE_FROM_ALL ${PROJECT_SOURCE_DIR}/src/stance.cpp)
target_link_libraries(stance_engine PUBLIC stance::stance stance_warnings)
target_compile_definitions(stance_engine PUBLIC STANCE_SEPARATE_COMPILATION
                           $<$<BOOL:${STANCE_BUILD_TESTS}>:STANCE_ENABLE_ASSERTS>)
set_target_properties(stance_engine PROPERTIES POSITION_INDEPENDENT_CODE ON CXX_VISIBILITY_PRESET hidden)

# Adds every folder here that has a CMakeLists.txt, so that a new suite needs no edit elsewhere.
function(stance_add_subdirectories)
    file(GLOB lists CONFIGURE_DEPENDS */CMakeLists.txt)
    foreach(list IN LISTS lists)
        cmake_path(GET list PARENT_PATH folder)
        add_subdirectory(${folder})
    endforeach()
endfunction()

# Uses the installed `package`, whatever its version, or else fetches `tag`. Warnings in its `target` are not ours.
function(stance_find_or_fetch package target repository tag)
    set(CMAKE_COMPILE_WARNING_AS_ERROR OFF)
    if(NOT DEFINED CMAKE_CXX_STANDARD)
        set(CMAKE_CXX_STANDARD 20)
    endif()
    FetchContent_Declare(${package} GIT_REPOSITORY ${repository} GIT_TAG ${tag} GIT_SHALLOW ON FIND_PACKAGE_ARGS)
    FetchContent_MakeAvailable(${package})

    get_target_property(fetched ${target} ALIASED_TARGET)
    if(fetched)
        set_property(TARGET ${fetched} APPEND PROPERTY INTERFACE_SYSTEM_INCLUDE_DIRECTORIES
                     $<TARGET_PROPERTY:${fetched},INTERFACE_INCLUDE_DIRECTORIES>)
    endif()
endfunction()

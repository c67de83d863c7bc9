set(STANCE_CASES_DIR "" CACHE PATH "A folder whose statecharts/ and plans/ hold conformance cases to run too")

find_package(Catch2 REQUIRED)

add_library(stance_test_support STATIC support/main.cpp support/allocations.cpp)
target_include_directories(stance_test_support PUBLIC ${CMAKE_CURRENT_SOURCE_DIR})
target_link_libraries(stance_test_support PUBLIC stance::stance Catch2::Catch2)
target_compile_options(stance_test_support PUBLIC -Wall -Wextra -Wpedantic -Wconversion -Wshadow -Werror)

# One Catch2 program, `test_<name>`, run as the test `<name>`.
function(stance_add_test name)
    add_executable(test_${name} ${ARGN})
    target_link_libraries(test_${name} PRIVATE stance_test_support)
    add_test(NAME ${name} COMMAND test_${name})
endfunction()

file(GLOB suites CONFIGURE_DEPENDS */CMakeLists.txt)
foreach(suite IN LISTS suites)
    cmake_path(GET suite PARENT_PATH folder)
    add_subdirectory(${folder})
endforeach()

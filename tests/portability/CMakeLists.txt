set(root ${PROJECT_SOURCE_DIR}/include)
file(GLOB_RECURSE headers CONFIGURE_DEPENDS RELATIVE ${root} ${root}/*.hpp)
list(FILTER headers EXCLUDE REGEX "imgui|/scxml\\.hpp")  # these two need a library, and have their own tests
set(public_headers ${headers})
list(FILTER public_headers EXCLUDE REGEX "/detail/")

# Writes a file in the build folder that includes the given headers and nothing else.
function(write_includes name)
    list(TRANSFORM ARGN REPLACE ".+" "#include <\\0>\n" OUTPUT_VARIABLE lines)
    list(JOIN lines "" text)
    file(CONFIGURE OUTPUT ${name} CONTENT "@text@" @ONLY)
endfunction()

# Each public header alone. A test builds them, so that only one compiler spends the time. Separate compilation is the
# quicker mode, and the stricter, since it includes less. A header that has two modes is compiled in both.
add_library(headers_alone OBJECT EXCLUDE_FROM_ALL)
target_link_libraries(headers_alone PRIVATE stance::stance stance_warnings)
foreach(header IN LISTS public_headers)
    string(MAKE_C_IDENTIFIER ${header} name)
    write_includes(${name}.cpp ${header})
    target_sources(headers_alone PRIVATE ${CMAKE_CURRENT_BINARY_DIR}/${name}.cpp)
    set_source_files_properties(${CMAKE_CURRENT_BINARY_DIR}/${name}.cpp
                                PROPERTIES COMPILE_DEFINITIONS STANCE_SEPARATE_COMPILATION)
    file(STRINGS ${root}/${header} has_two_modes REGEX "^#if.*STANCE_SEPARATE_COMPILATION")
    if(has_two_modes)
        write_includes(whole_${name}.cpp ${header})
        target_sources(headers_alone PRIVATE ${CMAKE_CURRENT_BINARY_DIR}/whole_${name}.cpp)
    endif()
endforeach()
target_sources(headers_alone PRIVATE forward.cpp)
target_include_directories(headers_alone PRIVATE ${CMAKE_CURRENT_BINARY_DIR})
add_test(NAME headers_alone COMMAND ${CMAKE_COMMAND} --build ${CMAKE_BINARY_DIR} --target headers_alone --config $<CONFIG>)
set_tests_properties(headers_alone PROPERTIES LABELS "once;lint" RESOURCE_LOCK build_tree)

# Every header in two files of one program, with no exceptions and no RTTI. One has them after an engine's macros.
set(standard_headers "")
foreach(header IN LISTS headers)
    file(STRINGS ${root}/${header} lines REGEX "^#include <[a-z_]+>")
    list(TRANSFORM lines REPLACE "#include <([a-z_]+)>.*" "\\1")
    list(APPEND standard_headers ${lines})
endforeach()
list(REMOVE_DUPLICATES standard_headers)
write_includes(standard_headers.hpp ${standard_headers})
write_includes(all_headers.hpp ${public_headers})

add_executable(test_no_exceptions no_exceptions.cpp engine_macros.cpp)
target_include_directories(test_no_exceptions PRIVATE ${CMAKE_CURRENT_BINARY_DIR} ${PROJECT_SOURCE_DIR}/tests)
target_link_libraries(test_no_exceptions PRIVATE stance::stance stance_warnings Threads::Threads)
if(MSVC)
    target_compile_options(test_no_exceptions PRIVATE /EHs-c- /GR-)
    target_compile_definitions(test_no_exceptions PRIVATE _HAS_EXCEPTIONS=0)
else()
    target_compile_options(test_no_exceptions PRIVATE -fno-exceptions -fno-rtti)
endif()
add_test(NAME no_exceptions COMMAND test_no_exceptions)
set_target_properties(headers_alone test_no_exceptions PROPERTIES UNITY_BUILD OFF)

# Every file of a program must have the same STANCE_ASSERT, so this is a program of its own.
add_executable(test_own_assert own_assert.cpp)
target_link_libraries(test_own_assert PRIVATE stance::stance stance_warnings)
add_test(NAME own_assert COMMAND test_own_assert)

# A machine's own faults are in tests/machine.
function(expect_abort_without_exceptions fault message)
    add_test(NAME no_exceptions.${fault}
             COMMAND ${CMAKE_COMMAND} "-DPROGRAM=${CMAKE_CROSSCOMPILING_EMULATOR};$<TARGET_FILE:test_no_exceptions>"
                     -DFAULT=${fault} "-DMESSAGE=${message}" -P ${PROJECT_SOURCE_DIR}/tests/machine/expect_abort.cmake)
endfunction()

expect_abort_without_exceptions(crowd_index "agent 7")
expect_abort_without_exceptions(missing_key "blackboard key .ammo")
expect_abort_without_exceptions(unlisted_type "Noise")
expect_abort_without_exceptions(negative_cost "action .Gather")
expect_abort_without_exceptions(no_role "has no role")

# Emscripten links everything statically, so there would be no boundary to test.
if(NOT EMSCRIPTEN)
    add_library(game_plugin SHARED plugin.cpp)
    target_link_libraries(game_plugin PRIVATE stance::stance stance_warnings)
    target_compile_definitions(game_plugin PRIVATE STANCE_ENABLE_ASSERTS) # as in the host, whose program it also joins
    add_library(compiled_plugin SHARED plugin.cpp)
    target_link_libraries(compiled_plugin PRIVATE stance_engine)
    set_target_properties(compiled_plugin PROPERTIES EXPORT_COMPILE_COMMANDS OFF) # clang-tidy reads it once
    set_target_properties(game_plugin compiled_plugin PROPERTIES DEFINE_SYMBOL game_plugin_EXPORTS
                          CXX_VISIBILITY_PRESET hidden VISIBILITY_INLINES_HIDDEN ON)

    # The host has the compiled engine. Its plugin is header-only, or has an engine of its own, or is header-only and
    # linked into the host.
    stance_add_test(plugin host.cpp)
    target_link_libraries(test_plugin PRIVATE game_plugin)
    stance_add_test(compiled_plugin $<TARGET_OBJECTS:test_plugin>)
    target_link_libraries(test_compiled_plugin PRIVATE compiled_plugin)
    stance_add_test(mixed_modes $<TARGET_OBJECTS:test_plugin> $<TARGET_OBJECTS:game_plugin>)
endif()

# Memory and reloading. A sanitizer's runtime can keep a library loaded, and these programs check their own blocks.
if(NOT CMAKE_CROSSCOMPILING AND NOT CMAKE_CXX_FLAGS MATCHES "-fsanitize")
    add_library(header_only_gameplay OBJECT gameplay.cpp)
    target_link_libraries(header_only_gameplay PUBLIC stance::stance stance_warnings Threads::Threads)
    add_library(compiled_gameplay OBJECT EXCLUDE_FROM_ALL gameplay.cpp)
    target_link_libraries(compiled_gameplay PUBLIC stance::compiled stance_warnings)
    set_target_properties(header_only_gameplay compiled_gameplay PROPERTIES POSITION_INDEPENDENT_CODE ON)
    set_target_properties(compiled_gameplay PROPERTIES EXPORT_COMPILE_COMMANDS OFF) # clang-tidy reads it once
    include(${PROJECT_SOURCE_DIR}/.cmake/pugixml.cmake)
    if(TARGET pugixml::pugixml)
        get_target_property(has_installed_pugixml pugixml::pugixml IMPORTED)
    endif()
    if(has_installed_pugixml) # a fetched one is a static library, which a plugin cannot link
        target_link_libraries(header_only_gameplay PUBLIC pugixml::pugixml)
        target_compile_definitions(header_only_gameplay PRIVATE STANCE_HAS_PUGIXML)
    endif()

    add_executable(test_own_allocator own_allocator.cpp ../support/allocations.cpp)
    target_include_directories(test_own_allocator PRIVATE ${PROJECT_SOURCE_DIR}/tests)
    target_link_libraries(test_own_allocator PRIVATE header_only_gameplay)
    add_test(NAME own_allocator COMMAND test_own_allocator)
endif()

# Two versions of a plugin in each mode, for a host to load and unload.
if(TARGET header_only_gameplay AND CMAKE_SYSTEM_NAME STREQUAL "Linux")
    stance_add_test(reload reload_host.cpp)
    target_link_libraries(test_reload PRIVATE ${CMAKE_DL_LIBS})
    target_compile_definitions(test_reload PRIVATE STANCE_PLUGINS="${CMAKE_CURRENT_BINARY_DIR}")
    foreach(mode header_only compiled)
        foreach(version 1 2)
            add_library(${mode}_${version} MODULE reload_plugin.cpp)
            target_compile_definitions(${mode}_${version} PRIVATE STANCE_PLUGIN_VERSION=${version})
            target_link_libraries(${mode}_${version} PRIVATE ${mode}_gameplay)
            set_target_properties(${mode}_${version} PROPERTIES PREFIX ""
                                  LIBRARY_OUTPUT_DIRECTORY $<1:${CMAKE_CURRENT_BINARY_DIR}>)
            add_dependencies(test_reload ${mode}_${version})
        endforeach()
    endforeach()
    set_target_properties(header_only_2 compiled_1 compiled_2 PROPERTIES EXPORT_COMPILE_COMMANDS OFF) # as above
    # A host that has the same unique symbol hides the fault, so look for those too. See STANCE_HIDDEN in config.hpp.
    add_test(NAME no_unique_symbols COMMAND sh -c "! ${CMAKE_NM} -DC \"$@\" | grep ' u '" sh
                                            $<TARGET_FILE:header_only_1> $<TARGET_FILE:compiled_1>)
endif()

# A game that lacks the engine, or has one with other settings for exceptions or memory, must fail to link, and be told why.
function(expect_link_error name symbol)
    add_executable(${name} EXCLUDE_FROM_ALL ../consumer/game/main.cpp)
    set_target_properties(${name} PROPERTIES EXPORT_COMPILE_COMMANDS OFF)
    add_test(NAME ${name} COMMAND ${CMAKE_COMMAND} --build ${CMAKE_BINARY_DIR} --target ${name} --config $<CONFIG>)
    set_tests_properties(${name} PROPERTIES PASS_REGULAR_EXPRESSION "abi:${symbol}]" LABELS once RESOURCE_LOCK build_tree)
endfunction()

if(NOT MSVC AND NOT CMAKE_CROSSCOMPILING)
    expect_link_error(missing_engine from_stance_implementation_hpp)
    target_link_libraries(missing_engine PRIVATE stance::stance)
    target_compile_definitions(missing_engine PRIVATE STANCE_SEPARATE_COMPILATION)
    expect_link_error(wrong_engine from_stance_implementation_hpp_without_exceptions_with_own_allocator)
    target_link_libraries(wrong_engine PRIVATE stance_engine)
    target_compile_options(wrong_engine PRIVATE -fno-exceptions "-DSTANCE_ALLOCATE(size, alignment)=nullptr"
                           "-DSTANCE_FREE(block, size, alignment)=")
endif()

# For .ci/cross, which cannot afford the whole suites: the tests that load the committed saves, and those of the encoding.
if(CMAKE_CROSSCOMPILING)
    stance_add_test(fixtures ../saving/archive.cpp ../saving/fixtures.cpp ../saving/siege.cpp ../goap/agent_restore.cpp)
    target_compile_definitions(test_fixtures PRIVATE STANCE_TESTS_DIR="${PROJECT_SOURCE_DIR}/tests")
endif()

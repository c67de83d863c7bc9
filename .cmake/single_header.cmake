# Joins Stance's headers into one file:
#
#   cmake -DOUTPUT=stance.hpp -P .cmake/single_header.cmake
#
# Each header is pasted where it is first included. One that was pasted inside an #if may have been skipped there, so it
# is pasted again where it is next included, and every copy has an include guard.
cmake_minimum_required(VERSION 3.24)

if(NOT OUTPUT)
    message(FATAL_ERROR "Name the file to write, with -DOUTPUT=FILE before -P.")
endif()
cmake_path(GET CMAKE_CURRENT_LIST_DIR PARENT_PATH checkout)
set(root ${checkout}/include/stance)

# The parts that a game asks for by defining a macro, and the paths of the public headers in each.
set(optional_parts STANCE_WITH_IMGUI STANCE_WITH_SCXML STANCE_IMPLEMENTATION)
set(STANCE_WITH_IMGUI "^debug/imgui_")
set(STANCE_WITH_SCXML "^scxml")
set(STANCE_IMPLEMENTATION "^implementation\\.hpp$")

function(write text)
    set_property(GLOBAL APPEND_STRING PROPERTY output "${text}")
endfunction()

# Pastes `header`, unless it is in the caller's list `included`: the headers that are sure to be in by this point.
# `conditional` says whether this point is inside an #if.
function(paste header conditional)
    if(header IN_LIST included)
        return()
    endif()
    list(APPEND included ${header})
    file(READ ${root}/${header} rest)
    string(REPLACE "\n#pragma once\n" "\n" rest "\n${rest}")
    # The engine is pasted once, at the end, for both modes.
    string(REGEX REPLACE "\n#ifndef STANCE_SEPARATE_COMPILATION\n(#include[^\n]*\n)+#endif\n" "" rest "${rest}")

    if(conditional)
        set_property(GLOBAL PROPERTY guarded_${header} TRUE)
    endif()
    get_property(guarded GLOBAL PROPERTY guarded_${header})
    write("\n// ---- stance/${header} ----")
    if(guarded)
        string(MAKE_C_IDENTIFIER "STANCE_PASTED_${header}" guard)
        write("\n#ifndef ${guard}\n#define ${guard}")
    endif()

    set(open_ifs "") # for each, how long `included` was when it opened
    while(rest MATCHES "\n *# *(if|el|endif|include *<([^>]*)>)[^\n]*")
        set(line "${CMAKE_MATCH_0}")
        set(directive "${CMAKE_MATCH_1}")
        set(path "${CMAKE_MATCH_2}")
        string(FIND "${rest}" "${line}" start)
        string(SUBSTRING "${rest}" 0 ${start} before)
        string(LENGTH "${before}${line}" end)
        string(SUBSTRING "${rest}" ${end} -1 rest)
        write("${before}")

        if(conditional OR NOT open_ifs STREQUAL "")
            set(inside_if TRUE)
        else()
            set(inside_if FALSE)
        endif()
        if(path MATCHES "^stance/(.*)")
            paste(${CMAKE_MATCH_1} ${inside_if})
            continue()
        elseif(path MATCHES "\\." AND NOT inside_if)
            message(FATAL_ERROR "${header} would make every game need <${path}>. Add it to optional_parts.")
        elseif(directive STREQUAL "if")
            list(LENGTH included length)
            list(APPEND open_ifs ${length})
        elseif(directive MATCHES "^(el|endif)$")
            list(GET open_ifs -1 length)
            list(SUBLIST included 0 ${length} included)
            if(directive STREQUAL "endif")
                list(POP_BACK open_ifs)
            endif()
        endif()
        write("${line}")
    endwhile()

    write("${rest}")
    if(guarded)
        write("#endif\n")
    endif()
    set(included ${included} PARENT_SCOPE)
endfunction()

# What an optional part pastes is not sure to be in for the next one, so `included` does not leave this function.
function(paste_optional_part macro)
    list(FILTER public_headers INCLUDE REGEX "${${macro}}")
    write("\n#if defined(${macro})")
    if(macro STREQUAL "STANCE_IMPLEMENTATION")
        write(" || !defined(STANCE_SEPARATE_COMPILATION)")
    endif()
    foreach(header IN LISTS public_headers)
        paste(${header} TRUE)
    endforeach()
    write("\n#endif  // ${macro}\n")
endfunction()

file(GLOB_RECURSE public_headers RELATIVE ${root} ${root}/*.hpp)
list(FILTER public_headers EXCLUDE REGEX "(^|/)detail/")
set(plain_headers ${public_headers})
foreach(macro IN LISTS optional_parts)
    list(FILTER plain_headers EXCLUDE REGEX "${${macro}}")
endforeach()

file(READ ${checkout}/LICENSE licence)
write("/* Stance, state machines for games, as one header. It is generated: edit include/stance instead.

Define any of these before you include it. It may be included again with more of them.

  STANCE_WITH_IMGUI      adds the inspector, which needs Dear ImGui
  STANCE_WITH_SCXML      adds the SCXML reader, which needs pugixml
  STANCE_IMPLEMENTATION  in one file of a game that defines STANCE_SEPARATE_COMPILATION, compiles the engine there

${licence}*/
#ifndef STANCE_SINGLE_HEADER
#define STANCE_SINGLE_HEADER

#if defined(STANCE_IMPLEMENTATION) && !defined(STANCE_SEPARATE_COMPILATION)
#define STANCE_SEPARATE_COMPILATION
#endif
")
set(included "")
foreach(header IN ITEMS stance.hpp LISTS plain_headers)
    paste(${header} FALSE)
endforeach()
write("\n#endif  // STANCE_SINGLE_HEADER\n")
foreach(macro IN LISTS optional_parts)
    paste_optional_part(${macro})
endforeach()

get_property(output GLOBAL PROPERTY output)
file(WRITE ${OUTPUT} "${output}")

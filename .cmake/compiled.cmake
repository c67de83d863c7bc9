# Makes stance::compiled, in the source tree and in the installed package alike. The game's own build compiles it, with
# the game's compiler and flags, and only if something links it.
function(stance_add_compiled source)
    get_property(languages GLOBAL PROPERTY ENABLED_LANGUAGES)
    if(NOT languages MATCHES "CXX" OR TARGET stance::compiled)
        return()
    endif()
    add_library(stance_compiled STATIC EXCLUDE_FROM_ALL ${source})
    target_link_libraries(stance_compiled PUBLIC stance::stance)
    target_compile_definitions(stance_compiled PUBLIC STANCE_SEPARATE_COMPILATION)
    set_target_properties(stance_compiled PROPERTIES POSITION_INDEPENDENT_CODE ON) # a plugin may link it

    # Imported, so that a library which links it can export itself. An alias would have to be in that export too.
    add_library(stance::compiled INTERFACE IMPORTED GLOBAL)
    target_link_libraries(stance::compiled INTERFACE stance_compiled)
endfunction()

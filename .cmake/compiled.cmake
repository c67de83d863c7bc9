# Makes stance::compiled, in the source tree and in the installed package alike. The game's own build compiles it, with
# the game's compiler and flags, and only if something links it.
get_property(stance_languages GLOBAL PROPERTY ENABLED_LANGUAGES)
if(stance_languages MATCHES "CXX" AND NOT TARGET stance::compiled)
    file(CONFIGURE OUTPUT stance_compiled.cpp CONTENT "#include <stance/implementation.hpp>\n")
    add_library(stance_compiled STATIC EXCLUDE_FROM_ALL ${CMAKE_CURRENT_BINARY_DIR}/stance_compiled.cpp)
    add_library(stance::compiled ALIAS stance_compiled)
    target_link_libraries(stance_compiled PUBLIC stance::stance)
    target_compile_definitions(stance_compiled PUBLIC STANCE_SEPARATE_COMPILATION)
    set_target_properties(stance_compiled PROPERTIES POSITION_INDEPENDENT_CODE ON) # a plugin may link it
endif()
unset(stance_languages)

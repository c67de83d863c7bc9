add_library(blackboard_plugin SHARED plugin.cpp)
target_link_libraries(blackboard_plugin PRIVATE stance::stance)
set_target_properties(blackboard_plugin PROPERTIES CXX_VISIBILITY_PRESET hidden VISIBILITY_INLINES_HIDDEN ON)
if(NOT MSVC)
    target_compile_options(blackboard_plugin PRIVATE -fno-rtti -fno-exceptions)
endif()

stance_add_test(blackboard aliasing.cpp values.cpp watchers.cpp properties.cpp)
target_link_libraries(test_blackboard PRIVATE blackboard_plugin)

stance_add_test(blackboard_inherited inherited.cpp LABELS threads)

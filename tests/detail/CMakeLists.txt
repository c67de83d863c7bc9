stance_add_test(detail type_id.cpp type_id_other_file.cpp type_id_without_rtti.cpp)
if(NOT MSVC)
    set_source_files_properties(type_id_without_rtti.cpp PROPERTIES COMPILE_OPTIONS -fno-rtti)
endif()
set_target_properties(test_detail PROPERTIES UNITY_BUILD OFF)  # it is about what differs between files

stance_add_test(detail type_id.cpp type_id_other_file.cpp)
set_target_properties(test_detail PROPERTIES UNITY_BUILD OFF)  # it is about what differs between files

stance_add_test(detail type_id.cpp type_id_other_file.cpp)

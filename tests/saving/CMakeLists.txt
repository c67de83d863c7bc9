stance_add_test(saving archive.cpp blackboard.cpp)

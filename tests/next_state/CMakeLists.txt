stance_add_test(next_state go_tos.cpp handlers.cpp members.cpp results.cpp tools.cpp)

stance_add_benchmark(blackboard blackboard.cpp)

stance_add_benchmark(saving saving.cpp)

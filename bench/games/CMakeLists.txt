stance_add_benchmark(games action.cpp horde.cpp strategy.cpp town.cpp)

stance_add_benchmark(games action.cpp horde.cpp platformer.cpp strategy.cpp town.cpp)

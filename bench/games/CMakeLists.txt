stance_add_benchmark(games action.cpp border.cpp dojo.cpp horde.cpp platformer.cpp strategy.cpp town.cpp)

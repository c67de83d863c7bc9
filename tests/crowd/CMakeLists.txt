stance_add_test(crowd agents.cpp claims.cpp ids.cpp likeness.cpp mail.cpp misuse.cpp moving.cpp shapes.cpp LABELS optimised)
stance_add_test(crowd_threads threads.cpp LABELS threads)

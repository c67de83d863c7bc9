stance_add_test(crowd agents.cpp mail.cpp misuse.cpp LABELS optimised)
stance_add_test(crowd_threads threads.cpp LABELS threads)

// Stance's engine, for a game that defines STANCE_SEPARATE_COMPILATION. Compile this file into each program or shared
// library, with the game's own flags. CMake's stance::compiled does that for you.
#include <stance/implementation.hpp>

#define STANCE_IMPLEMENTATION
#include <stance/stance.hpp>

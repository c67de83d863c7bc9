#include <stance/implementation.hpp>

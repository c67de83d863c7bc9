// What most tests include. CI's tidy stage does without it, so each test still has to include what it uses.
#pragma once

#include <algorithm>
#include <functional>

#include <stance/stance.hpp>

#include "support/catch.hpp"

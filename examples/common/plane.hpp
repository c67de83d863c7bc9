// Positions on a plane.
#pragma once

#include <cmath>
#include <ostream>

namespace example {

struct Vec {
    float x = 0;
    float y = 0;

    friend Vec operator+(Vec a, Vec b) { return {a.x + b.x, a.y + b.y}; }
    friend Vec operator-(Vec a, Vec b) { return {a.x - b.x, a.y - b.y}; }
    friend Vec operator*(Vec a, float scale) { return {a.x * scale, a.y * scale}; }
    friend std::ostream& operator<<(std::ostream& out, Vec a) { return out << '(' << a.x << ", " << a.y << ')'; }
};

inline float length(Vec a) { return std::sqrt(a.x * a.x + a.y * a.y); }
inline float distance(Vec a, Vec b) { return length(a - b); }

/// Moves `position` toward `goal` by at most `reach`. @return whether it is there.
inline bool move_toward(Vec& position, Vec goal, float reach) {
    const float left = distance(position, goal);
    position = left <= reach ? goal : position + (goal - position) * (reach / left);
    return left <= reach;
}

}  // namespace example

#include "plugin.hpp"

namespace {
struct Secret {
    int code = 0;
};
}  // namespace

void plugin::fill(stance::Blackboard& board) {
    board["order"] = Order{"attack", 7};
    board["secret"] = Secret{1};
}

int plugin::target_of(const stance::Blackboard& board) { return board.get_or("order", Order{"", -1}).target; }

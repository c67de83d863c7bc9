#include <vector>

#include "type_id_other_file.hpp"

namespace other_file {

using stance::detail::type_id;
using stance::detail::TypeId;

void add_first_locals(std::vector<TypeId>& ids) {
    struct Local {
        std::uintptr_t number;
    };
    enum class Mood { calm };
    ids.insert(ids.end(), {type_id<Local>(), type_id<std::vector<Local*>>(), type_id<Mood>()});
}

void add_second_locals(std::vector<TypeId>& ids) {
    struct Local {
        int* pointer;
    };
    enum class Mood { calm };
    ids.insert(ids.end(), {type_id<Local>(), type_id<std::vector<Local*>>(), type_id<Mood>()});
}

std::vector<TypeId> local_types_without_rtti() {
    std::vector<TypeId> ids;
    add_first_locals(ids);
    add_second_locals(ids);
    return ids;
}

TypeId zombie_without_rtti() { return type_id<Grid<Zombie, 2>>(); }

}  // namespace other_file

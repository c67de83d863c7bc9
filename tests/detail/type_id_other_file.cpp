#include "type_id_other_file.hpp"

#include <vector>

namespace {
struct Private {};
}  // namespace

namespace other_file {

using stance::detail::type_id;
using stance::detail::TypeId;

TypeId private_type() { return type_id<Private>(); }
TypeId vector_of_private_type() { return type_id<std::vector<Private>>(); }

using Deduced = decltype(std::vector{Shared{}, Shared{}});
std::vector<TypeId> nestings_of_vector() { return nestings<Deduced>(); }
std::vector<TypeId> nestings_of_pool() { return nestings<Pool<Shared, int>>(); }
std::vector<TypeId> members_of_vector() { return members<Deduced>(); }

}  // namespace other_file

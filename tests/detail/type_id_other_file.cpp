#include "type_id_other_file.hpp"

#include <vector>

namespace {
struct Private {};
}  // namespace

namespace other_file {

using stance::detail::type_id;
using stance::detail::TypeId;

TypeId shared_type() { return type_id<Shared>(); }
TypeId private_type() { return type_id<Private>(); }
TypeId vector_of_private_type() { return type_id<std::vector<Private>>(); }
TypeId vector_spelled_in_full() { return type_id<std::vector<Shared, std::allocator<Shared>>>(); }

}  // namespace other_file

#pragma once

#include <stance/detail/base/type_id.hpp>

namespace other_file {

struct Shared {};

stance::detail::TypeId shared_type();
stance::detail::TypeId private_type();
stance::detail::TypeId vector_of_private_type();
stance::detail::TypeId vector_spelled_in_full();

}  // namespace other_file

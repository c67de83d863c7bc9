#include <stance/detail/base/type_id.hpp>

#include <utility>
#include <vector>

#include "support/catch.hpp"
#include "type_id_other_file.hpp"

using stance::detail::type_id;

namespace {
struct Private {};
}  // namespace

TEST_CASE("a type has one identity in every file, however it is spelled") {
    CHECK(type_id<other_file::Shared>() == other_file::shared_type());
    CHECK(type_id<std::vector<other_file::Shared>>() == other_file::vector_spelled_in_full());
}

TEST_CASE("same-named types in two anonymous namespaces stay apart") {
    CHECK(type_id<Private>() != other_file::private_type());
    CHECK(type_id<std::vector<Private>>() != other_file::vector_of_private_type());
}

TEST_CASE("similar types stay apart") {
    CHECK(type_id<int>() != type_id<unsigned>());
    CHECK(type_id<std::pair<int, float>>() != type_id<std::pair<float, int>>());
}

TEST_CASE("a type's name is cut cleanly from the compiler's signature") {
    CHECK(stance::detail::type_name<int> == "int");
}

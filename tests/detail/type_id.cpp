#include <stance/detail/base/type_id.hpp>

#include <set>
#include <utility>
#include <vector>

#include "support/catch.hpp"
#include "type_id_other_file.hpp"

using stance::detail::type_id;

namespace {
struct Private {};
}  // namespace

TEST_CASE("a type has one identity in every file, however it is spelled") {
    using namespace other_file;
    CHECK(nestings<std::vector<Shared>>() == nestings_of_vector());
    CHECK(nestings<Pool<Shared>>() == nestings_of_pool());
    CHECK(members<std::vector<Shared>>() == members_of_vector());
}

TEST_CASE("same-named types in two anonymous namespaces stay apart") {
    CHECK(type_id<Private>() != other_file::private_type());
    CHECK(type_id<std::vector<Private>>() != other_file::vector_of_private_type());
}

TEST_CASE("similar types stay apart") {
    CHECK(type_id<int>() != type_id<unsigned>());
    CHECK(type_id<std::pair<int, float>>() != type_id<std::pair<float, int>>());
    CHECK(type_id<unsigned char>() != type_id<signed char>());

    std::set<stance::detail::TypeId> distinct;
    std::size_t count = 0;
    for (const auto& ids :
         {other_file::nestings_of_vector(), other_file::nestings_of_pool(), other_file::members<int>(),
          other_file::members<std::set<int>>(), other_file::members<std::set<int, std::less<>>>()}) {
        distinct.insert(ids.begin(), ids.end());
        count += ids.size();
    }
    CHECK(distinct.size() == count);
}

TEST_CASE("each compiler's spelling of a private type is recognised") {
    using stance::detail::is_private_name;
    for (const char* name : {"class main::<lambda_1>", "class <lambda_9f3a>", "struct Box<class f::<lambda_2> >",
                             "struct <unnamed-type-x>", "struct `anonymous namespace'::Hit", "main()::<lambda()>",
                             "Box<<unnamed struct> >", "{anonymous}::Hit", "Game::run() const &&::Hit",
                             "(lambda at game.cpp:1:2)", "Box<(anonymous namespace)::Hit>"}) {
        CHECK(is_private_name(name));
    }
    for (const char* name :
         {"Box<lambda_tag>", "Box<unnamed_hero>", "void (*)(lambda_tag)", "void (Game::*)() const"}) {
        CHECK_FALSE(is_private_name(name));
    }
}

TEST_CASE("a type's name is cut cleanly from the compiler's signature") {
    CHECK(stance::detail::type_name<int> == "int");
}

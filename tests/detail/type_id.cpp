#include <stance/detail/base/type_id.hpp>

#include <set>
#include <string>
#include <utility>
#include <vector>

#include "support/catch.hpp"
#include "type_id_other_file.hpp"

using stance::detail::type_id;

namespace {
struct Private {};

template <class T>
std::vector<stance::detail::TypeId> ids_around() {
    return {type_id<T>(),
            type_id<const T*>(),
            type_id<std::array<T, 3>>(),
            type_id<other_file::Ring<4, T>>(),
            type_id<typename other_file::Pool<T>::Handle>(),
            type_id<std::map<std::string, T>>()};
}

std::vector<stance::detail::TypeId> first_locals() {
    struct Local {
        std::string text;
    };
    return ids_around<Local>();
}

std::vector<stance::detail::TypeId> second_locals() {
    struct Local {
        std::string other_text;
    };
    return ids_around<Local>();
}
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

TEST_CASE("two functions' local types of one name and size stay apart") {
    std::vector<stance::detail::TypeId> ids = other_file::local_types_without_rtti();
    for (const auto& more : {first_locals(), second_locals()}) ids.insert(ids.end(), more.begin(), more.end());
    CHECK(std::set(ids.begin(), ids.end()).size() == 18);
    CHECK(first_locals() == first_locals());
}

TEST_CASE("a type has one identity with RTTI and without") {
    CHECK(type_id<other_file::Grid<other_file::Zombie, 2>>() == other_file::zombie_without_rtti());
}

TEST_CASE("a function's scope is found in a mangled name, and no other Z is taken for one") {
    using stance::detail::has_function_scope;
    CHECK(has_function_scope("Z1fvE1L", "L"));
    CHECK(has_function_scope("4Vec3IZ4mainE1LE", "Vec3<L>"));
    CHECK(has_function_scope("4RingILi40EZ1fvE1LE", "Ring<40, L>"));
    CHECK(has_function_scope("A30_Z1fvE1L", "L[30]"));
    CHECK(has_function_scope("3BoxI1AS9_Z1fvE1LE", "Box<A, A, L>"));
    CHECK(has_function_scope("NSt3__16vectorIZ1fvE1LEE", "std::vector<L>"));
    CHECK_FALSE(has_function_scope("N4game6ZombieE", "game::Zombie"));
    CHECK_FALSE(has_function_scope("9EnemyZone", "EnemyZone"));
    CHECK_FALSE(has_function_scope("4RingILi4E6ZombieE", "Ring<4, Zombie>"));
    CHECK_FALSE(has_function_scope("NSt7__cxx114listI6ZombieSaISZ_EEE", "std::list<Zombie>"));
    CHECK_FALSE(has_function_scope("4CallIXadL_Z4firevEEE", "Call<&fire>"));
}

TEST_CASE("similar types stay apart") {
    CHECK(type_id<void (*)()>() != type_id<void (*)() noexcept>());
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

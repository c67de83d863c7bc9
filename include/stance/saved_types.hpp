#pragma once
#pragma push_macro("new")
#undef new

#include <concepts>
#include <string>
#include <string_view>
#include <vector>

#include <stance/archive.hpp>
#include <stance/detail/base/access.hpp>
#include <stance/detail/base/any_value.hpp>
#include <stance/error.hpp>
#include <stance/key.hpp>

namespace stance {

namespace detail {

/// Saves and loads the blackboard values of one type.
struct ValueCodec {
    TypeId type;
    std::string_view type_name;
    /// Loading makes the value anew. `old`, which may be null, is what the key held: it lends its charts and roles.
    void (*transfer)(Archive& archive, AnyValue& value, const AnyValue* old);
};

template <class T>
ValueCodec codec_for() noexcept {
    return {type_id<T>(), type_name<T>, [](Archive& archive, AnyValue& given_value, const AnyValue* given_old) {
                if (archive.saving()) return archive(given_value.as<T>());
                load_anew(
                    archive, [&]() -> T& { return (given_value = AnyValue::of<T>()).template as<T>(); },
                    [&] { return given_old ? given_old->try_as<T>() : nullptr; });
            }};
}

struct NamedCodec {
    std::string name;
    ValueCodec codec;
};

}  // namespace detail

/// Your own types that a blackboard may save, each under a name that you choose and keep from release to release.
/// Give the same list to `Blackboard::save` and `load`.
class SavedTypes {
public:
    /// Lists `T`, which is anything that an `Archive` takes. A type listed twice is saved under its first name and
    /// loads from either, which covers a rename. One name for two types is an `Error`.
    template <BlackboardValue T>
    requires std::default_initializable<T> SavedTypes& add(std::string_view name) {
        for (const detail::NamedCodec& listed : inside_) {
            if (listed.name == name && listed.codec.type != detail::type_id<T>()) {
                detail::fail({"the saved type name \"", name, "\" is taken. Give ", detail::type_name<T>, " another."});
            }
        }
        inside_.push_back({std::string{name}, detail::codec_for<T>()});
        return *this;
    }

private:
    friend struct detail::Access;

    std::vector<detail::NamedCodec> inside_;
};

}  // namespace stance

#pragma pop_macro("new")

// Events with their types erased.
#pragma once

#include <concepts>
#include <cstdint>
#include <memory>
#include <string_view>
#include <type_traits>
#include <utility>

#include <stance/detail/base/config.hpp>
#include <stance/detail/base/type_id.hpp>

namespace stance::detail {

template <class E>
concept EventValue = std::is_object_v<E> && std::is_same_v<E, std::remove_cv_t<E>> && std::move_constructible<E>;

template <class E>
concept Enum = std::is_enum_v<E>;

/// An event that `within` can keep: a machine need only note when it was sent.
template <class E>
concept Keepable = Enum<E> ||(std::is_empty_v<E>&& std::is_default_constructible_v<E>);

/// An event argument: an rvalue, or an lvalue that can be copied should it have to wait in a queue.
template <class E>
concept Sendable = EventValue<std::remove_cvref_t<E>> && std::constructible_from<std::remove_cvref_t<E>, E>;

/// What debugging tools can say about an event type.
struct EventNames {
    std::string_view type;
    /// For an enum with a fixed underlying type, a signature that spells its values from 0 up. Otherwise null.
    const char* enumerators;
    bool is_enum;
};

template <class E, int... numbers>
constexpr const char* spell_enumerators(std::integer_sequence<int, numbers...>) noexcept {
    // Only an enum with a fixed underlying type can be list-initialised from a number, or hold any number.
    if constexpr (requires { E{std::underlying_type_t<E>{}}; }) {
        return constants_signature<static_cast<E>(numbers)...>();
    } else {
        return nullptr;
    }
}

template <class E>
STANCE_HIDDEN inline constexpr EventNames event_names{type_name<E>, nullptr, false};
template <Enum E>
STANCE_HIDDEN inline constexpr EventNames event_names<E>{
    type_name<E>, spell_enumerators<E>(std::make_integer_sequence<int, 32>{}), true};

/// A view of one event.
struct Event {
    TypeId type;
    std::uint64_t value;  ///< an enum's number, else 0
    const EventNames* names;
    const void* payload;
};

template <EventValue E>
STANCE_INLINE std::uint64_t number_of([[maybe_unused]] const E& event) noexcept {
    if constexpr (std::is_enum_v<E>) {
        return static_cast<std::uint64_t>(event);
    } else {
        return 0;
    }
}

template <EventValue E>
STANCE_INLINE Event view_of(const E& event) noexcept {
    return {type_id<E>(), number_of(event), &event_names<E>, std::addressof(event)};
}

}  // namespace stance::detail

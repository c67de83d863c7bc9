// Finds the object on which a member of a state's class runs, when that member is given as a callback.
#pragma once

#include <cstddef>
#include <new>
#include <type_traits>

#include <stance/detail/build/bind_object.hpp>
#include <stance/detail/build/signature.hpp>

namespace stance::detail {

/// The class that a callback is a member of, or void.
template <class F>
struct ClassOf {
    using Type = void;
};
template <class Member, class T>
struct ClassOf<Member T::*> {
    using Type = T;
};
template <auto pointer>
struct ClassOf<Bound<pointer>> {
    using Type = typename ClassOf<decltype(pointer)>::Type;
};

/// A member of a `State` class. If the context is of that class too, the member is the context's.
template <class F, class C>
concept StateMember = requires(typename ClassOf<F>::Type* object) {
    context_of<State>(object);
    requires !std::is_convertible_v<C*, decltype(object)>;
};

/// Such a member, and where its object is.
template <class F, class Class = typename ClassOf<F>::Type>
struct MemberCall {
    F member;
    Class* shared = nullptr;
    std::size_t offset = 0;  ///< among a machine's objects, unless it is shared

    [[nodiscard]] STANCE_INLINE Class& object(const CallState& call) const noexcept {
        if (shared != nullptr) return *shared;
        return *std::launder(static_cast<Class*>(static_cast<void*>(call.objects() + offset)));
    }
};

/// A state's object as a `T`, or null if it is none. Only RTTI can tell that `T` is one of its bases.
template <class C, class T>
const T* object_as(const StateObject& object) noexcept {
    if (object.address == nullptr) return nullptr;
    if (object.type() == type_id<T>()) return static_cast<const T*>(object.address);
    using Base = typename InterfaceOf<C, State, T>::Type;
    if (object.interface_type() != type_id<Base>()) return nullptr;
    const auto* const base = static_cast<const Base*>(object.as_interface);
    if constexpr (std::is_same_v<T, Base>) {
        return base;
    } else {
#if defined(__cpp_rtti) || defined(_CPPRTTI)
        return dynamic_cast<const T*>(base);
#else
        return nullptr;
#endif
    }
}

/// @return what the chart keeps of the member, or null once it is noted that the state has no object for it.
template <class C, class F>
const MemberCall<F>* keep_member(Place place, Hook attached_as, F member) {
    using T = typename ClassOf<F>::Type;
    const Draft& draft = place.chart->draft;
    const StateObject& owner =
        draft.states[is_state_hook(attached_as) ? place.index : draft.transitions[place.index].source].object;
    const T* const object = object_as<C, T>(owner);
    if (object == nullptr) {
        note_missing_object(place, attached_as, type_name<T>);
        return nullptr;
    }
    MemberCall<F> call{member};
    if (owner.is_shared) {
        call.shared = const_cast<T*>(object);
    } else {
        const auto* const part = static_cast<const std::byte*>(static_cast<const void*>(object));
        call.offset = owner.offset + static_cast<std::size_t>(part - static_cast<const std::byte*>(owner.address));
    }
    return keep<MemberCall<F>>(*place.chart, call);
}

/// A member's signature without its object.
template <class R, class Object, class... Parameters>
Signature<R, true, Parameters...> without_object(Signature<R, true, Object, Parameters...>);

template <class Deduced>
inline constexpr bool changes_object = false;
template <class R, class Object, class... Parameters>
inline constexpr bool changes_object<Signature<R, true, Object&, Parameters...>> = !std::is_const_v<Object>;

}  // namespace stance::detail

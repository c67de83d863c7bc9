// Attaches a State or Transition object, owned or shared.
#pragma once

#include <concepts>
#include <memory>
#include <new>
#include <type_traits>
#include <utility>

#include <stance/detail/thunks.hpp>
#include <stance/state.hpp>

namespace stance::detail {

/// An object of which each machine can own a copy.
template <class T, class Base>
concept Prototype = std::derived_from<T, Base> && std::copy_constructible<T>;

template <class T>
void reconstruct(void* object, T&& from) noexcept {
    using Object = std::remove_cvref_t<T>;
    static_cast<Object*>(object)->~Object();
    ::new (object) Object(std::forward<T>(from));
}

template <class T, class Base>
inline constexpr ObjectClass object_class{
    type_id<T>,
    sizeof(T),
    alignof(T),
    !std::is_nothrow_copy_constructible_v<T>,
    [](void* place, const void* from) { ::new (place) T(*static_cast<const T*>(from)); },
    [](void* object, void* from) {
        if constexpr (std::is_move_assignable_v<T> && !std::is_nothrow_move_constructible_v<T>) {
            *static_cast<T*>(object) = std::move(*static_cast<T*>(from));
        } else {
            reconstruct(object, std::move(*static_cast<T*>(from)));
        }
    },
    [](void* object, const void* from) noexcept { reconstruct(object, *static_cast<const T*>(from)); },
    [](void* object) noexcept { static_cast<T*>(object)->~T(); },
    [](void* object, Archive& archive) { static_cast<Base*>(static_cast<T*>(object))->serialize(archive); }};

template <class T, class Base>
struct InRecord {
    STANCE_INLINE static Base& find(const Callback& callback, const Frame& frame) noexcept {
        return *std::launder(frame.focus().part<T>(*static_cast<const std::size_t*>(callback.object)));
    }
};

template <class Base>
struct InChart {
    STANCE_INLINE static Base& find(const Callback& callback, const Frame&) noexcept {
        return **static_cast<const std::shared_ptr<Base>*>(callback.object);
    }
};

template <class C, class Where, auto hook>
struct HookInvoker {
    STANCE_INLINE static auto invoke(const Callback& callback, C& context, Frame& frame) {
        Control control = Access::make<Control>(frame, callback);
        return (Where::find(callback, frame).*hook)(context, control);
    }
};

// A hook that `T` certainly does not override is left out, so that a state which only waits costs nothing. Its name
// then still refers to the base's member, whose type differs from any override's.
template <class C, class T, bool exact, class Where>
void attach_state_hooks(Place place, const void* object) {
    using Base = State<C>;
    using Inherited = void (Base::*)(C&, Control&);
    if constexpr (!exact || !requires {
                      { &T::enter } -> std::same_as<Inherited>;
                  }) {
        attach<C, Hook::enter, true, HookInvoker<C, Where, &Base::enter>>(place, object);
    }
    if constexpr (!exact || !requires {
                      { &T::stay } -> std::same_as<Inherited>;
                  }) {
        attach<C, Hook::stay, true, HookInvoker<C, Where, &Base::stay>>(place, object);
    }
    if constexpr (!exact || !requires {
                      { &T::exit } -> std::same_as<Inherited>;
                  }) {
        attach<C, Hook::exit, true, HookInvoker<C, Where, &Base::exit>>(place, object);
    }
}

template <class C, class T, bool exact, class Where>
void attach_transition_hooks(Place place, const void* object) {
    using Base = Transition<C>;
    attach<C, Hook::arm, true, HookInvoker<C, Where, &Base::arm>>(place, object);
    if constexpr (!exact || !requires {
                      { &T::decide } -> std::same_as<decltype(&Base::decide)>;
                  }) {
        attach<C, Hook::decide, true, HookInvoker<C, Where, &Base::decide>>(place, object);
    }
    attach<C, Hook::fire, true, HookInvoker<C, Where, &Base::fire>>(place, object);
    attach<C, Hook::disarm, true, HookInvoker<C, Where, &Base::disarm>>(place, object);
}

/// `exact` says that the object's dynamic type is `T`.
template <class C, class Base, class T, bool exact, class Where>
void attach_hooks(Place place, const void* object) {
    if constexpr (std::is_same_v<Base, State<C>>) {
        attach_state_hooks<C, T, exact, Where>(place, object);
    } else {
        attach_transition_hooks<C, T, exact, Where>(place, object);
        note_control(place);
    }
}

template <class C, class Base, Prototype<Base> T>
void bind_object(Place place, T prototype) {
    if (!editable(place.chart)) return;
    const T* const kept = keep<T>(*place.chart, std::move(prototype));
    const std::size_t offset = declare_owned(place, std::is_same_v<Base, State<C>>, object_class<T, Base>, kept);
    attach_hooks<C, Base, T, true, InRecord<T, Base>>(place, keep<std::size_t>(*place.chart, offset));
}

template <class C, class Base, std::derived_from<Base> T>
void bind_object(Place place, std::shared_ptr<T> shared) {
    constexpr bool is_state = std::is_same_v<Base, State<C>>;
    if (!editable(place.chart)) return;
    if (!shared) return note_fault(place, is_state, "has a null object. Pass a shared_ptr that points to one.");
    const auto* const kept = keep<std::shared_ptr<Base>>(*place.chart, std::move(shared));
    if constexpr (!is_state) place.chart->draft.shared_transitions.add({kept->get(), place.index});
    attach_hooks<C, Base, T, std::is_final_v<T>, InChart<Base>>(place, kept);
}

}  // namespace stance::detail

// Attaches a State or Transition object, owned or shared.
#pragma once

#include <concepts>
#include <memory>
#include <new>
#include <type_traits>
#include <utility>

#include <stance/detail/build/thunks.hpp>
#include <stance/state.hpp>

namespace stance::detail {

/// Something that may be a `State` or `Transition` object. The rest is checked later, where the error can be plainer.
template <class T>
concept ObjectArgument = std::is_class_v<std::remove_cvref_t<T>>;

/// An object of which each machine can own a copy.
template <class T, class Base>
concept Prototype = std::derived_from<T, Base> && std::copy_constructible<T>;

template <class Base>
inline constexpr bool is_state_class = false;
template <class C>
inline constexpr bool is_state_class<State<C>> = true;

template <template <class> class Interface, class Context>
Context* context_of(const Interface<Context>*);

/// The `Interface`, which is `State` or `Transition`, through which a `T` serves the context `C`. It is the one for `C`
/// itself, unless `T` is written for a base of `C`.
template <class C, template <class> class Interface, class T>
struct InterfaceOf {
    using Type = Interface<C>;
};

template <class C, template <class> class Interface, class T>
requires requires(C* context, T* object) { decltype(context_of<Interface>(object)){context}; }
struct InterfaceOf<C, Interface, T> {
    using Type = Interface<std::remove_pointer_t<decltype(context_of<Interface>(std::declval<T*>()))>>;
};

template <class C, template <class> class Interface, class T>
struct InterfaceOf<C, Interface, std::shared_ptr<T>> : InterfaceOf<C, Interface, T> {};

template <class T>
void reconstruct(void* object, T&& from) noexcept {
    using Object = std::remove_cvref_t<T>;
    static_cast<Object*>(object)->~Object();
    ::new (object) Object(std::forward<T>(from));
}

template <class T, class Base>
STANCE_HIDDEN inline constexpr ObjectClass object_class{
    type_id<T>,
    sizeof(T),
    alignof(T),
    !std::is_nothrow_copy_constructible_v<T>,
    !std::is_nothrow_move_constructible_v<T> && !std::is_nothrow_move_assignable_v<T>,
    [](void* raw_memory, const void* from) { ::new (raw_memory) T(*static_cast<const T*>(from)); },
    [](void* live_object, void* from) {
        if constexpr (std::is_move_assignable_v<T> && !std::is_nothrow_move_constructible_v<T>) {
            *static_cast<T*>(live_object) = std::move(*static_cast<T*>(from));
        } else {
            reconstruct(live_object, std::move(*static_cast<T*>(from)));
        }
    },
    [](void* live_object) noexcept { static_cast<T*>(live_object)->~T(); },
    [](void* live_object, Archive& archive) {
        run_hook<T>(stream_of(archive), [&] { static_cast<Base*>(static_cast<T*>(live_object))->serialize(archive); });
    }};

template <class T>
struct InStorage {
    STANCE_INLINE static std::size_t offset_of_object(const Callback& callback) noexcept {
        return *static_cast<const std::size_t*>(callback.object);
    }
    STANCE_INLINE static T& find(const Callback& callback, const CallState& call) noexcept {
        void* const place = call.objects() + offset_of_object(callback);
        return *std::launder(static_cast<T*>(place));
    }
};

template <class T>
struct InChart {
    STANCE_INLINE static T& find(const Callback& callback, const CallState&) noexcept {
        return *static_cast<T*>(const_cast<void*>(callback.object));
    }
};

/// Gives the hook that a class has by that name, if it is public. A name cannot be a template argument, hence this.
template <Hook hook>
struct NamedHook;

#define STANCE_NAME_HOOK(name)                                                            \
    template <>                                                                           \
    struct NamedHook<Hook::name> {                                                        \
        template <class T>                                                                \
        static auto pointer() -> decltype(&T::name);                                      \
        template <class T, class C>                                                       \
        STANCE_INLINE static auto call_exactly(T& object, C& context, Control& control) { \
            return object.T::name(context, control);                                      \
        }                                                                                 \
        template <class T, class C>                                                       \
        STANCE_INLINE static auto call(T& object, C& context, Control& control) {         \
            return object.name(context, control);                                         \
        }                                                                                 \
    }
STANCE_NAME_HOOK(enter);
STANCE_NAME_HOOK(stay);
STANCE_NAME_HOOK(exit);
STANCE_NAME_HOOK(arm);
STANCE_NAME_HOOK(decide);
STANCE_NAME_HOOK(fire);
STANCE_NAME_HOOK(disarm);
#undef STANCE_NAME_HOOK

template <class R, class T, class... P>
auto signature_as_method(R (T::*)(P...)) -> R (*)(P...);
template <class R, class T, class... P>
auto signature_as_method(R (T::*)(P...) const) -> R (*)(std::true_type, P...);

/// `T` has the hook, public and with the signature that it has in `Base`.
template <class T, class Base, Hook hook>
concept ShowsHook = requires {
    requires std::same_as<decltype(signature_as_method(NamedHook<hook>::template pointer<T>())),
                          decltype(signature_as_method(NamedHook<hook>::template pointer<Base>()))>;
};

template <class T, class Base, Hook hook>
concept InheritsHook =
    std::same_as<decltype(NamedHook<hook>::template pointer<T>()), decltype(NamedHook<hook>::template pointer<Base>())>;

template <class C, class Base, class Where, Hook hook, bool direct>
struct HookInvoker : Where {
    STANCE_INLINE static auto invoke(const Callback& callback, C& context, CallState& call) {
        Control control = Access::make<Control>(call, callback);
        if constexpr (direct) {
            return NamedHook<hook>::call_exactly(Where::find(callback, call), context, control);
        } else {
            return NamedHook<hook>::call(static_cast<Base&>(Where::find(callback, call)), context, control);
        }
    }
};

/// `exact` says that the object's dynamic type is `T`. Then a hook is called directly, so that it can inline, and one
/// that `T` does not override is left out, so that a state which only waits costs nothing.
template <class C, class Base, class T, bool exact, class Where, Hook hook>
void attach_hook([[maybe_unused]] Place place, [[maybe_unused]] const void* object) {
    if constexpr (!exact || !InheritsHook<T, Base, hook>) {
        using I = HookInvoker<C, Base, Where, hook, exact && ShowsHook<T, Base, hook>>;
        if constexpr (hook == Hook::arm) use_visits(*place.chart);
        declare_callback(place, hook, object, ThunksFor<C, thunk_set_of(hook, true), I>::value, true);
    }
}

template <class C, class Base, class T, bool exact, class Where>
void attach_hooks(Place place, const void* object) {
    if constexpr (is_state_class<Base>) {
        attach_hook<C, Base, T, exact, Where, Hook::enter>(place, object);
        attach_hook<C, Base, T, exact, Where, Hook::stay>(place, object);
        attach_hook<C, Base, T, exact, Where, Hook::exit>(place, object);
    } else {
        attach_hook<C, Base, T, exact, Where, Hook::arm>(place, object);
        attach_hook<C, Base, T, exact, Where, Hook::decide>(place, object);
        attach_hook<C, Base, T, exact, Where, Hook::fire>(place, object);
        attach_hook<C, Base, T, exact, Where, Hook::disarm>(place, object);
    }
}

template <class Base, class T>
void note_state_object(Place state, const T* object, std::size_t offset, bool is_shared) noexcept {
    state.chart->draft.states[state.index].object = {object,        type_id<T>, static_cast<const Base*>(object),
                                                     type_id<Base>, offset,     is_shared};
}

template <class C, class Base, Prototype<Base> T>
void bind_owned(Place place, T prototype) {
    if (!editable(place.chart)) return;
    const T* const kept = keep<T>(*place.chart, std::move(prototype));
    const std::size_t offset = declare_owned(place, is_state_class<Base>, object_class<T, Base>, kept);
    if constexpr (is_state_class<Base>) note_state_object<Base>(place, kept, offset, false);
    attach_hooks<C, Base, T, true, InStorage<T>>(place, keep<std::size_t>(*place.chart, offset));
}

template <class C, class Base, std::derived_from<Base> T>
void bind_shared(Place place, std::shared_ptr<T> shared) {
    constexpr bool is_state = is_state_class<Base>;
    if (!editable(place.chart)) return;
    if (!shared) return note_fault(place, is_state, "has a null object. Pass a shared_ptr that points to one.");
    T* const object = shared.get();
    const auto* const kept = keep<std::shared_ptr<Base>>(*place.chart, std::move(shared));
    if constexpr (is_state) note_state_object<Base>(place, object, 0, true);
    if constexpr (!is_state) place.chart->draft.shared_transitions.add({kept->get(), place.index});
    attach_hooks<C, Base, T, std::is_final_v<T>, InChart<T>>(place, object);
}

template <class T, class Base>
inline constexpr bool is_shared = false;
template <class Base, std::derived_from<Base> T>
inline constexpr bool is_shared<std::shared_ptr<T>, Base> = true;

/// Attaches an object of either kind, or gives one compile error that says why it cannot.
template <class C, template <class> class Interface, class From>
void bind_object([[maybe_unused]] Place place, [[maybe_unused]] From&& from) {
    using T = std::remove_cvref_t<From>;
    using Base = typename InterfaceOf<C, Interface, T>::Type;
    constexpr bool may_slice = std::is_abstract_v<T> || (std::is_same_v<T, Base> && std::is_lvalue_reference_v<From>);
    if constexpr (is_shared<T, Base>) {
        bind_shared<C, Base>(place, std::forward<From>(from));
    } else if constexpr (!std::derived_from<T, Base>) {
        static_assert(
            std::derived_from<T, Base>,
            "stance: a state's object must derive from State<C>, and a transition's from Transition<C>, where "
            "C is the builder's context or a public base of it. Pass it by value, or by std::shared_ptr.");
    } else if constexpr (may_slice) {
        static_assert(!may_slice,
                      "stance: copying an object through its base would slice it. Pass it as its own type, or by "
                      "std::shared_ptr.");
    } else if constexpr (!std::copy_constructible<T>) {
        static_assert(std::copy_constructible<T>,
                      "stance: an object that is passed by value must be copyable, since each machine owns a copy. "
                      "Otherwise share one by std::shared_ptr.");
    } else {
        if (is_part_of_another<From>(from) && editable(place.chart)) {
            note_fault(place, is_state_class<Base>,
                       "has an object that was passed as one of its bases, so the copy would lose its overrides. Pass "
                       "it as its own class.");
        }
        bind_owned<C, Base, T>(place, std::forward<From>(from));
    }
}

}  // namespace stance::detail

// States, transitions and actions inherit a `serialize` that saves nothing. A class with members must not rely on it.
#pragma once

#include <cstdint>
#include <type_traits>

#include <stance/detail/archive/byte_stream.hpp>

namespace stance {

class Archive;
template <class C>
class State;
template <class C>
class Transition;

namespace goap {
template <class C>
class Action;
}

namespace detail {

template <class T>
inline constexpr bool is_interface = false;
template <class C>
inline constexpr bool is_interface<State<C>> = true;
template <class C>
inline constexpr bool is_interface<Transition<C>> = true;
template <class C>
inline constexpr bool is_interface<goap::Action<C>> = true;

template <class Owner>
Owner* owner_of_hook(void (Owner::*)(Archive&));

/// False does not prove the opposite, since an override may be private or overloaded.
template <class T>
concept ShowsOwnHook = requires {
    requires !is_interface<std::remove_pointer_t<decltype(detail::owner_of_hook(&T::serialize))>>;
};

template <template <class> class Interface, class C>
void as_interface(const Interface<C>*);

template <class T, template <class> class Interface>
concept Implements = requires(T* object) {
    detail::as_interface<Interface>(object);
};

/// Whether a `T` is larger than the pointers to its interfaces' virtual tables.
template <class T>
inline constexpr bool has_members = sizeof(T) > sizeof(void*) * (Implements<T, State> + Implements<T, Transition> +
                                                                 Implements<T, goap::Action>);

/// Runs `call_hook`, which calls the `serialize` of a `T`. It fails a save or a checksum if the object has members,
/// and all that ran was the default hook. That also catches a `serialize` which is const or a template, and so
/// overrides nothing.
template <class T, class Call>
void run_hook(ByteStream& stream, Call call_hook) {
    if constexpr (std::is_polymorphic_v<T> && has_members<T> && !ShowsOwnHook<T>) {
        const std::uint64_t before = stream.saving() ? stream.written() : 0;
        stream.default_hook_ran = false;
        call_hook();
        if (stream.saving() && stream.default_hook_ran && stream.written() == before) {
            stream.fail(LoadStatus::mismatch,
                        {"its class has members, but no serialize() to save them. Give it `void "
                         "serialize(stance::Archive&) override`, and leave that empty if nothing needs saving"});
        }
    } else {
        call_hook();
    }
}

}  // namespace detail
}  // namespace stance

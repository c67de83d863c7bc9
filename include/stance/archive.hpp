#pragma once

#include <concepts>
#include <cstddef>
#include <span>
#include <string>
#include <string_view>
#include <type_traits>
#include <utility>
#include <vector>

#include <stance/detail/archive/byte_stream.hpp>
#include <stance/detail/archive/scalars.hpp>
#include <stance/load_result.hpp>

namespace stance {

class Archive;

namespace detail {

// Standard types are known by their shape, which spares every user their headers.

template <class T>
concept HasHook = requires(T& value, Archive& archive) {
    value.serialize(archive);
};

template <class T>
concept HasFreeHook = requires(T& value, Archive& archive) {
    serialize(archive, value);
};

template <class T>
concept DurationLike = requires(T value) {
    typename T::period;
    T{value.count()};
};

template <class T>
concept OptionalLike = requires(T value) {
    value.has_value();
    *value = value.emplace();
    value.reset();
};

template <class T>
concept PairLike = requires {
    typename T::first_type;
    typename T::second_type;
};

template <class T>
concept FixedArray = std::is_bounded_array_v<T> || requires(T value) {
    value.fill(value[0]);
};

template <class T>
concept Collection = requires(T value, typename T::value_type element) {
    value.clear();
    value.insert(value.end(), std::move(element));
};

/// A collection's element, without the `const` of a map's key.
template <class T>
struct Loadable {
    using Type = T;
};
template <class First, class Second>
struct Loadable<std::pair<const First, Second>> {
    using Type = std::pair<First, Second>;
};

inline ByteStream& stream_of(Archive& archive) noexcept;

}  // namespace detail

/// The argument of the one hook that both saves and loads an object's members:
///
///     void serialize(stance::Archive& archive) { archive(waypoint, route); }
///
/// For a type you cannot change, write `void serialize(stance::Archive&, T&)` in its namespace. A hook must not
/// change its object while saving. Once a load has failed, further reads leave their arguments alone.
class Archive {
public:
    /// An archive that appends to `output`, with no header or checksum.
    [[nodiscard]] static Archive writing(std::vector<std::byte>& output) noexcept {
        return Archive{detail::ByteStream{output}};
    }

    /// An archive that reads what `writing` wrote. `input` must outlive it.
    [[nodiscard]] static Archive reading(std::span<const std::byte> input) noexcept {
        return Archive{detail::ByteStream{input}};
    }

    Archive(const Archive&) = delete;
    Archive& operator=(const Archive&) = delete;

    /// Saves or loads each value in turn. It takes arithmetic types, enums, strings, durations and types with a hook,
    /// and arrays, pairs, optionals and standard containers of them.
    template <class... Values>
    requires(!std::is_const_v<Values> && ...) void operator()(Values&... values) { (transfer(values), ...); }

    [[nodiscard]] bool saving() const noexcept { return stream_.saving(); }
    [[nodiscard]] bool loading() const noexcept { return !saving(); }

    /// Whether a load has used up all that this hook once saved: test it before members that a patch added.
    /// False while saving.
    [[nodiscard]] bool at_end() const noexcept { return loading() && stream_.remaining() == 0; }

    /// Discards the rest of what this hook once saved: for members that a patch removed. Nothing while saving.
    void skip_rest() noexcept { stream_.skip_rest(); }

    /// Fails the whole load, for a value that makes no sense; or the whole save. The first reason given is kept.
    void reject(std::string_view reason) { stream_.fail(LoadStatus::mismatch, {reason}); }

    [[nodiscard]] bool ok() const noexcept { return stream_.ok(); }

    /// Why `ok()` is false.
    [[nodiscard]] const std::string& message() const noexcept { return stream_.message(); }

private:
    friend detail::ByteStream& detail::stream_of(Archive& archive) noexcept;

    explicit Archive(detail::ByteStream stream) noexcept : stream_{std::move(stream)} {}

    template <class T>
    void transfer(T& value) {
        if constexpr (detail::HasHook<T>) {
            stream_.group([&] { value.serialize(*this); });
        } else if constexpr (detail::HasFreeHook<T>) {
            stream_.group([&] { serialize(*this, value); });
        } else if constexpr (std::is_arithmetic_v<T> || std::is_enum_v<T>) {
            detail::transfer_scalar(stream_, value);
        } else if constexpr (std::same_as<T, std::string>) {
            const std::string_view text = stream_.text(value);
            if (loading() && ok()) value = text;
        } else if constexpr (detail::DurationLike<T>) {
            auto count = value.count();
            transfer(count);
            if (loading()) value = T{count};
        } else if constexpr (detail::OptionalLike<T>) {
            transfer_optional(value);
        } else if constexpr (detail::PairLike<T>) {
            transfer(unlocked(value.first));
            transfer(value.second);
        } else if constexpr (detail::FixedArray<T>) {
            transfer_array(value);
        } else if constexpr (detail::Collection<T>) {
            transfer_collection(value);
        } else {
            static_assert(detail::HasHook<T>,
                          "stance: this type cannot be saved. Give it a member `void serialize(stance::Archive&)`, or "
                          "write `void serialize(stance::Archive&, T&)` in its namespace. Save a pointer as an id.");
        }
    }

    /// For the keys of sets and maps, which are only ever saved in place.
    template <class T>
    static T& unlocked(const T& value) noexcept {
        return const_cast<T&>(value);
    }

    template <class T>
    void transfer_optional(T& optional) {
        bool present = optional.has_value();
        transfer(present);
        if (loading() && ok()) {
            optional.reset();
            if (present) optional.emplace();
        }
        if (present) transfer(*optional);
    }

    template <class T>
    void transfer_array(T& array) {
        const std::size_t size = std::size(array);
        if (stream_.count(size) != size) return reject("an array was saved with another length");
        for (auto& element : array) transfer(element);
    }

    /// Grows an element at a time, so that memory follows what was really read and not what the count claims.
    template <class T>
    void transfer_collection(T& collection) {
        using Element = typename T::value_type;
        std::size_t count = stream_.count(collection.size());
        if (saving()) {
            for (const Element& element : std::as_const(collection)) transfer(unlocked(element));
        } else if (ok()) {
            collection.clear();
            for (; count != 0; --count) {
                typename detail::Loadable<Element>::Type element{};
                transfer(element);
                if (!ok()) return;
                if constexpr (requires { collection.push_back(std::move(element)); }) {
                    collection.push_back(std::move(element));
                } else {
                    collection.insert(collection.end(), std::move(element));
                }
            }
        }
    }

    detail::ByteStream stream_;
};

/// The library's own access to what lies under an archive.
inline detail::ByteStream& detail::stream_of(Archive& archive) noexcept { return archive.stream_; }

}  // namespace stance

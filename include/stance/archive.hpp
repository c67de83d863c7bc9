#pragma once
#pragma push_macro("new")
#undef new

#include <concepts>
#include <cstddef>
#include <memory>
#include <span>
#include <string>
#include <string_view>
#include <type_traits>
#include <utility>
#include <vector>

#include <stance/detail/archive/byte_stream.hpp>
#include <stance/detail/archive/default_hook.hpp>
#include <stance/detail/archive/loans.hpp>
#include <stance/detail/archive/scalars.hpp>
#include <stance/detail/archive/shapes.hpp>
#include <stance/detail/base/access.hpp>
#include <stance/load_result.hpp>

namespace stance {

class Archive;
class StateId;
class TimerId;
class TransitionId;

namespace goap {
class ActionId;
class Fact;
}  // namespace goap

namespace detail {

inline ByteStream& stream_of(Archive& archive) noexcept;
inline Archive archive_on(ByteStream stream) noexcept;

template <class Make, class Model>
void load_anew(Archive& archive, Make make, Model model);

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
        return Archive{detail::ByteStream{input.data(), input.size()}};
    }

    Archive(const Archive&) = delete;
    Archive& operator=(const Archive&) = delete;

    /// Saves or loads each value in turn. It takes arithmetic types, enums, strings, durations and types with a hook,
    /// and arrays, pairs, optionals and standard containers of them. An unordered container's order does not show.
    ///
    /// A load makes the elements of a container or an optional anew. One that needs a chart or a role takes it from
    /// an element that was there before: the one with its key or at its position, or else the last.
    template <class... Values>
    requires(!std::is_const_v<Values> && ...) void operator()(Values&... values) { (transfer(values), ...); }

    [[nodiscard]] bool saving() const noexcept { return inside_.saving(); }
    [[nodiscard]] bool loading() const noexcept { return !saving(); }

    /// Whether a load has used up all that this hook once saved: test it before members that a patch added.
    /// False while saving.
    [[nodiscard]] bool at_end() const noexcept { return loading() && inside_.remaining() == 0; }

    /// Discards the rest of what this hook once saved: for members that a patch removed. Nothing while saving.
    void skip_rest() noexcept { inside_.skip_rest(); }

    /// Fails the whole load, for a value that makes no sense; or the whole save. The first reason given is kept.
    void reject(std::string_view reason) { inside_.fail(LoadStatus::mismatch, {reason}); }

    [[nodiscard]] bool ok() const noexcept { return inside_.ok(); }

    /// Why `ok()` is false.
    [[nodiscard]] const std::string& message() const noexcept { return inside_.message(); }

private:
    friend struct detail::Access;

    explicit Archive(detail::ByteStream stream) noexcept : inside_{std::move(stream)} {}

    template <class T>
    void transfer(T& value) {
        if constexpr (detail::HasHook<T>) {
            inside_.group([&] { detail::run_hook<T>(inside_, [&] { value.serialize(*this); }); });
        } else if constexpr (detail::HasFreeHook<T>) {
            inside_.group([&] { serialize(*this, value); });
        } else if constexpr (std::is_arithmetic_v<T> || std::is_enum_v<T>) {
            detail::transfer_scalar(inside_, value);
        } else if constexpr (std::same_as<T, std::string>) {
            const std::string_view text = inside_.text(value);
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
        } else if constexpr (detail::OneOf<T, StateId, TransitionId, TimerId>) {
            static_assert(detail::HasHook<T>,
                          "stance: an id means nothing in another run, so it cannot be saved. Keep the state's path "
                          "(chart.path(id)) or the transition's name, and look it up with find() or "
                          "find_transition() after the load. Take a timer's id from the chart as it is built.");
        } else if constexpr (detail::OneOf<T, goap::ActionId, goap::Fact>) {
            static_assert(detail::HasHook<T>,
                          "stance: an action's id or a fact means nothing in another run, so it cannot be saved. Keep "
                          "domain.name(id), and look it up with find_action() or find_fact() after the load.");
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
        if (saving()) {
            if (present) transfer(*optional);
        } else if (ok()) {
            T old = std::move(optional);
            optional.reset();  // NOLINT(bugprone-use-after-move): this gives it a known value again
            if (!present) return;
            detail::load_anew(
                *this, [&]() -> auto& { return optional.emplace(); },
                [&] { return old.has_value() ? std::addressof(*old) : nullptr; });
        }
    }

    template <class T>
    void transfer_array(T& array) {
        const std::size_t size = std::size(array);
        if (inside_.count(size) != size) return reject("an array was saved with another length");
        for (auto& element : array) transfer(element);
    }

    /// Grows an element at a time, so that memory follows what was really read and not what the count claims.
    template <class T>
    void transfer_collection(T& collection) {
        using Element = typename detail::Loadable<typename T::value_type>::Type;
        if constexpr (std::same_as<T, std::vector<std::byte>>) {
            if (inside_.works_on(collection)) return reject("an archive was given its own bytes. Give it a copy");
        }
        std::size_t count = inside_.count(collection.size());
        if (saving()) {
            const auto write = [&](const typename T::value_type& given_element) { transfer(unlocked(given_element)); };
            if constexpr (detail::Unordered<T>) {
                inside_.write_in_any_order(collection, write);
            } else {
                for (const typename T::value_type& element : std::as_const(collection)) write(element);
            }
        } else if (!ok()) {
            return;
        } else if constexpr (detail::may_need_chart<Element>()) {
            std::vector<Element> loaded = load_elements<Element>(std::as_const(collection), count);
            if (!ok()) return;
            collection.clear();
            for (Element& element : loaded) append(collection, std::move(element));
        } else {
            collection.clear();
            for (; count != 0 && ok(); --count) {
                Element element{};
                transfer(element);
                if (ok()) append(collection, std::move(element));
            }
        }
    }

    template <class Element, class T>
    std::vector<Element> load_elements(const T& old, std::size_t count) {
        std::vector<Element> loaded;
        const typename T::value_type* at_position = nullptr;
        const auto model = [&] {
            if constexpr (requires { typename T::mapped_type; }) {
                if (const auto same_key = old.find(loaded.back().first); same_key != old.end())
                    return std::addressof(*same_key);
            }
            return at_position;
        };
        for (auto next = old.begin(); loaded.size() < count && ok();) {
            if (next != old.end()) at_position = std::addressof(*next++);
            const auto make = [&, place = loaded.size()]() -> Element& {
                if (loaded.size() > place) loaded.pop_back();
                loaded.push_back(Element{});
                return loaded.back();
            };
            detail::load_anew(*this, make, model);
        }
        return loaded;
    }

    template <class T, class Element>
    static void append(T& collection, Element element) {
        if constexpr (requires { collection.push_back(std::move(element)); }) {
            collection.push_back(std::move(element));
        } else {
            collection.insert(collection.end(), std::move(element));
        }
    }

    detail::ByteStream inside_;
};

/// The library's own access to what lies under an archive.
inline detail::ByteStream& detail::stream_of(Archive& archive) noexcept { return Access::inside(archive); }
inline Archive detail::archive_on(ByteStream stream) noexcept { return Access::make<Archive>(std::move(stream)); }

/// Loads into the default value that `make()` gives. If a machine in that turns out to have no chart, it makes another,
/// lends it the machines of `*model()`, and reads the same bytes again. A null model has none to lend.
template <class Make, class Model>
void detail::load_anew(Archive& archive, Make make, Model model) {
    ByteStream& stream = stream_of(archive);
    const std::byte* const start = stream.position();
    auto& first_try = make();
    archive(first_try);
    using T = std::remove_reference_t<decltype(first_try)>;
    if constexpr (may_need_chart<T>()) {
        const auto* const lender = stream.lacks_chart ? model() : nullptr;
        if (lender == nullptr) return;
        Loans loans;
        std::vector<std::byte> bytes;
        Archive out = Archive::writing(bytes);
        stream_of(out).loans = &loans;
        out(const_cast<std::remove_cvref_t<decltype(*lender)>&>(*lender));
        Archive in = archive_on(ByteStream{bytes.data(), bytes.size()});
        stream_of(in).loans = &loans;
        T& second_try = make();
        in(second_try);
        stream.rewind(start);
        archive(second_try);
    }
}

}  // namespace stance

#pragma pop_macro("new")

#pragma once

#include <optional>
#include <utility>

#include <stance/detail/base/config.hpp>
#include <stance/detail/base/owners.hpp>
#include <stance/detail/base/type_id.hpp>
#include <stance/goap/action.hpp>

namespace stance::detail::planning {

/// An `Action` subclass held by value, with room for a second. It is overwritten in two steps, so that an agent can
/// copy all its objects, or none if one throws, and allocate nothing of its own.
template <class C>
class OwnedAction {
public:
    template <class T>
    OwnedAction(std::in_place_t, T given_object) : box_{detail::create<Typed<T>>(std::move(given_object))} {}
    OwnedAction(const OwnedAction& other) : box_{other.box_->clone()} {}
    OwnedAction(OwnedAction&&) noexcept = default;
    OwnedAction& operator=(const OwnedAction& other) { return *this = OwnedAction{other}; }
    OwnedAction& operator=(OwnedAction&&) noexcept = default;
    ~OwnedAction() = default;

    /// Copies an object of the same type into the spare room.
    void stage(const OwnedAction& other) {
        STANCE_ASSERT(box_->type() == other.box_->type());
        box_->stage(*other.box_);
    }
    /// Makes the staged copy the object.
    void commit() noexcept { box_->commit(); }

    [[nodiscard]] goap::Action<C>& get() const noexcept { return box_->action(); }

    void serialize(Archive& archive) const { box_->serialize(archive); }

    /// Null unless the object is exactly a `T`.
    template <class T>
    [[nodiscard]] T* as() const noexcept {
        return box_->type() == type_id<T>() ? &static_cast<T&>(get()) : nullptr;
    }

private:
    struct Box : Disposable {
        virtual goap::Action<C>& action() noexcept = 0;
        [[nodiscard]] virtual TypeId type() const noexcept = 0;
        [[nodiscard]] virtual Boxed<Box> clone() const = 0;
        virtual void stage(const Box& other) = 0;
        virtual void commit() noexcept = 0;
        virtual void serialize(Archive& archive) = 0;
    };

    template <class T>
    struct Typed final : Box {
        explicit Typed(T given_object) { rooms[0].emplace(std::move(given_object)); }

        goap::Action<C>& action() noexcept override { return *rooms[live]; }
        [[nodiscard]] TypeId type() const noexcept override { return type_id<T>(); }
        [[nodiscard]] Boxed<Box> clone() const override { return Boxed<Box>{detail::create<Typed>(*rooms[live])}; }
        void dispose() const noexcept override { detail::dispose(this); }

        void stage(const Box& other) override {
            const auto& from = static_cast<const Typed&>(other);
            rooms[1 - live].emplace(*from.rooms[from.live]);
        }
        void commit() noexcept override { rooms[std::exchange(live, 1 - live)].reset(); }
        void serialize(Archive& archive) override {
            run_hook<T>(stream_of(archive), [&] { action().serialize(archive); });
        }

        std::optional<T> rooms[2];
        int live = 0;
    };

    Boxed<Box> box_;
};

}  // namespace stance::detail::planning

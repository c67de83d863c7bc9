#pragma once

#include <memory>
#include <type_traits>
#include <utility>

#include <stance/detail/type_id.hpp>
#include <stance/goap/action.hpp>

namespace stance::detail::planning {

/// An `Action` subclass held by value. Assigning one of the same type reuses the object, if it can be assigned.
template <class C>
class OwnedAction {
public:
    template <class T>
    OwnedAction(std::in_place_t, T object) : box_{std::make_unique<Typed<T>>(std::move(object))} {}
    OwnedAction(const OwnedAction& other) : box_{other.box_->clone()} {}
    OwnedAction(OwnedAction&&) noexcept = default;
    OwnedAction& operator=(const OwnedAction& other) {
        if (box_->type() != other.box_->type() || !box_->assign(*other.box_)) box_ = other.box_->clone();
        return *this;
    }
    OwnedAction& operator=(OwnedAction&&) noexcept = default;
    ~OwnedAction() = default;

    [[nodiscard]] goap::Action<C>& get() const noexcept { return box_->action(); }

    /// Null unless the object is exactly a `T`.
    template <class T>
    [[nodiscard]] T* as() const noexcept {
        return box_->type() == type_id<T>() ? &static_cast<Typed<T>&>(*box_).object : nullptr;
    }

private:
    struct Box {
        virtual ~Box() = default;
        virtual goap::Action<C>& action() noexcept = 0;
        [[nodiscard]] virtual TypeId type() const noexcept = 0;
        [[nodiscard]] virtual std::unique_ptr<Box> clone() const = 0;
        virtual bool assign(const Box& same_type) = 0;
    };

    template <class T>
    struct Typed final : Box {
        explicit Typed(T from) : object(std::move(from)) {}

        goap::Action<C>& action() noexcept override { return object; }
        [[nodiscard]] TypeId type() const noexcept override { return type_id<T>(); }
        [[nodiscard]] std::unique_ptr<Box> clone() const override { return std::make_unique<Typed>(object); }

        bool assign([[maybe_unused]] const Box& same_type) override {
            if constexpr (std::is_copy_assignable_v<T>) object = static_cast<const Typed&>(same_type).object;
            return std::is_copy_assignable_v<T>;
        }

        T object;
    };

    std::unique_ptr<Box> box_;
};

}  // namespace stance::detail::planning

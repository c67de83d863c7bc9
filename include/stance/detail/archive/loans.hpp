#pragma once

#include <cstddef>
#include <utility>
#include <vector>

#include <stance/detail/archive/byte_stream.hpp>
#include <stance/detail/base/any_value.hpp>

namespace stance::detail {

/// Carries machines, crowds and agents from one object to another, with the charts and roles that bytes cannot hold.
/// The first object is saved and the second loaded, and these go by copy while all else goes as bytes. So it works for
/// any object that has a hook, even one that cannot be copied.
class Loans {
public:
    template <class Inside>
    void transfer(ByteStream& stream, Inside& inside) {
        if (stream.saving()) {
            stream.write_number(copies_.size());
            copies_.push_back(AnyValue::of<Inside>(std::as_const(inside)));
        } else if (const auto at = static_cast<std::size_t>(stream.read_number()); at < copies_.size()) {
            if (Inside* const copy = copies_[at].try_as<Inside>()) inside = std::move(*copy);
        }
    }

private:
    std::vector<AnyValue> copies_;
};

}  // namespace stance::detail

#pragma once

#include <cstddef>
#include <cstdint>
#include <cstdlib>
#include <cstring>
#include <string>
#include <string_view>
#include <vector>

#include <stance/detail/archive/word_sum.hpp>
#include <stance/detail/base/bytes.hpp>
#include <stance/detail/base/config.hpp>
#include <stance/detail/base/text.hpp>
#include <stance/load_result.hpp>

namespace stance::detail {

/// The version of the save format that this release writes. It reads every earlier one too.
inline constexpr std::uint64_t newest_version = 3;

STANCE_COLD std::string describe_newer_version(std::uint64_t version) {
    return concat({"the save has the newer format version ", Number{version}, ", and this release reads up to ",
                   Number{newest_version}});
}

/// Sorts the pieces of `bytes` that lie between neighbouring `bounds`, as strings of unsigned bytes.
STANCE_LAZY void sort_pieces(std::vector<std::byte>& bytes, const std::vector<std::size_t>& bounds) {
    if (bounds.size() <= 2) return;
    char* next = reinterpret_cast<char*>(bytes.data()) + bounds.front();
    const std::string unsorted{next, bounds.back() - bounds.front()};
    std::vector<std::string_view> pieces(bounds.size() - 1);
    for (std::size_t at = 0; at < pieces.size(); ++at) {
        pieces[at] = {unsorted.data() + (bounds[at] - bounds.front()), bounds[at + 1] - bounds[at]};
    }
    // With std::sort, every file that includes Stance would have to parse <algorithm>.
    std::qsort(pieces.data(), pieces.size(), sizeof(std::string_view), [](const void* one, const void* other) {
        return static_cast<const std::string_view*>(one)->compare(*static_cast<const std::string_view*>(other));
    });
    for (const std::string_view piece : pieces) next += piece.copy(next, piece.size());
}

class Loans;

/// The save format's primitives. A stream writes bytes, reads them, or adds what it would write to a checksum.
/// The first failure sticks: after it, reads leave their arguments alone and counts are zero.
class ByteStream {
public:
    /// Bounds the stack that a recursive type can be made to use.
    static constexpr unsigned deepest_group = 200;

    /// Set while machines are being handed from one object to another: see `load_anew`.
    Loans* loans = nullptr;
    /// The load failed because it met a machine, crowd or agent that has no chart or role.
    bool lacks_chart = false;
    /// Set by the `serialize` that a state, a transition or an action inherits: see `run_hook`.
    bool default_hook_ran = false;

    explicit ByteStream(std::vector<std::byte>& output) noexcept : output_{&output} {}
    explicit ByteStream(WordSum start) noexcept : sum_{start} {}
    ByteStream(const std::byte* input, std::size_t size) noexcept : next_{input}, end_{input + size}, saving_{false} {}

    /// True for a checksum too.
    [[nodiscard]] bool saving() const noexcept { return saving_; }
    [[nodiscard]] bool summing() const noexcept { return saving_ && output_ == nullptr; }
    [[nodiscard]] std::uint64_t sum() const noexcept { return sum_.value; }
    [[nodiscard]] bool ok() const noexcept { return status_ == LoadStatus::ok; }
    [[nodiscard]] LoadStatus status() const noexcept { return status_; }
    [[nodiscard]] const std::string& message() const noexcept { return message_; }

    /// A number that changes with each write.
    STANCE_LAZY [[nodiscard]] std::uint64_t written() const noexcept {
        STANCE_ASSERT(saving());
        return summing() ? sum_.value : output_->size();
    }

    /// The bytes left to read in the innermost group.
    [[nodiscard]] std::size_t remaining() const noexcept { return ok() ? static_cast<std::size_t>(end_ - next_) : 0; }
    void skip_rest() noexcept { next_ = end_; }

    /// Whether these are the very bytes that are being written or read.
    STANCE_LAZY [[nodiscard]] bool works_on(const std::vector<std::byte>& bytes) const noexcept {
        const auto offset = reinterpret_cast<std::uintptr_t>(next_) - reinterpret_cast<std::uintptr_t>(bytes.data());
        return saving() ? &bytes == output_ : offset < bytes.size();
    }

    /// `rewind(position())` forgets a failure that came after, so that the same bytes can be read again.
    [[nodiscard]] const std::byte* position() const noexcept { return next_; }
    void rewind(const std::byte* earlier) noexcept {
        STANCE_ASSERT(earlier <= end_);
        next_ = earlier;
        status_ = LoadStatus::ok;
        message_.clear();
        lacks_chart = false;
    }

    STANCE_COLD void fail(LoadStatus status, TextParts fault) {
        if (!ok()) return;
        message_ = concat(fault);
        status_ = status;
    }

    /// Says in which of the user's values the failure lies. The bytes passed their checksum, so they are not corrupt:
    /// the value's hook has changed since they were saved.
    STANCE_COLD void blame(TextParts place) {
        message_ = concat({concat(place), ": ", message_});
        if (status_ != LoadStatus::newer_version) status_ = LoadStatus::mismatch;
    }

    /// The format version of the machine, crowd, blackboard or agent that is being read.
    [[nodiscard]] std::uint64_t version() const noexcept {
        STANCE_ASSERT(!saving());
        return version_;
    }

    /// Starts a payload, with a number that is too large for version 1. That version has no mark, and its payloads all
    /// start with a count or a phase.
    STANCE_LAZY void write_version() { write_number(version_mark + newest_version); }

    void read_version() {
        STANCE_ASSERT(!saving());
        const std::byte* const start = next_;
        const std::uint64_t first = read_number();
        version_ = first > version_mark ? first - version_mark : 1;
        if (first <= version_mark) next_ = start;
        if (version_ > newest_version) fail(LoadStatus::newer_version, {describe_newer_version(version_)});
    }

    /// Seven bits a byte, lowest first; a set top bit means that more follow.
    STANCE_LAZY void write_number(std::uint64_t value) {
        STANCE_ASSERT(saving());
        if (output_ == nullptr) return sum_.add(value);
        std::vector<std::byte>& bytes = *output_;
        for (; value >= 0x80U; value >>= 7U) bytes.push_back(static_cast<std::byte>((value & 0x7FU) | 0x80U));
        bytes.push_back(static_cast<std::byte>(value));
    }

    /// @return zero on failure, which a number above `most` is.
    [[nodiscard]] std::uint64_t read_number(std::uint64_t most = ~std::uint64_t{0}) {
        std::uint64_t value = 0;
        for (unsigned shift = 0; has(1); shift += 7) {
            const auto byte = static_cast<std::uint64_t>(*next_++);
            value |= (byte & 0x7FU) << shift;
            if (value > most || (shift == 63 && byte > 1)) {
                fail(LoadStatus::corrupt, {"a number is out of range"});
            } else if (byte < 0x80U) {
                return value;
            }
        }
        return 0;
    }

    /// How many items follow. Each takes a byte at least, so a count can claim no more than the input holds.
    [[nodiscard]] std::size_t read_count() {
        const std::uint64_t items = read_number();
        return has(items) ? static_cast<std::size_t>(items) : 0;
    }

    STANCE_LAZY void number(std::uint64_t& value) {
        if (saving()) return write_number(value);
        if (const std::uint64_t read = read_number(); ok()) value = read;
    }

    template <std::size_t Size>
    void fixed(std::uint64_t& bits) {
        if (summing()) {
            sum_.add(bits);
        } else if (saving()) {
            write_little_endian<Size>(extend(Size), bits);
        } else if (has(Size)) {
            bits = read_little_endian<Size>(take(Size));
        }
    }

    STANCE_LAZY std::size_t count(std::size_t items) {
        if (!saving()) return read_count();
        write_number(items);
        return items;
    }

    /// When loading, the result views the input.
    STANCE_LAZY std::string_view text(std::string_view value = {}) {
        const std::size_t size = count(value.size());
        if (!saving()) return {reinterpret_cast<const char*>(take(size)), size};
        if (summing()) {
            sum_.add(reinterpret_cast<const std::byte*>(value.data()), size);
        } else {
            value.copy(reinterpret_cast<char*>(extend(size)), size);
        }
        return value;
    }

    /// Puts the length of what `body` transfers before it. A loading `body` must read exactly that much.
    template <class Body>
    void group(Body&& body) {
        if (depth_ == deepest_group) return fail(LoadStatus::corrupt, {"values are nested more than 200 deep"});
        ++depth_;
        const std::uint64_t outer_version = version_;  // `body` may hold a payload of another version
        if (summing()) {
            body();
            sum_.add(golden_ratio);  // marks the end, as the length does in a save
        } else if (saving()) {
            output_->push_back({});
            const std::size_t start = output_->size();
            body();
            prefix_length(start);
        } else if (const std::size_t size = read_count(); ok()) {
            const std::byte* const outer_end = end_;
            end_ = next_ + size;
            body();
            expect_end();
            end_ = outer_end;
        }
        version_ = outer_version;
        --depth_;
    }

    /// Calls `write(item)` for each item, with a result that does not depend on their order.
    template <class Items, class Write>
    void write_in_any_order(const Items& items, Write write) {
        STANCE_ASSERT(saving());
        if (summing()) {
            const WordSum outer = sum_;
            std::uint64_t total = 0;
            for (const auto& item : items) {
                sum_ = {};
                write(item);
                total += sum_.stirred();
            }
            sum_ = outer;
            sum_.add(total);
        } else {
            std::vector<std::size_t> bounds{output_->size()};
            for (const auto& item : items) {
                write(item);
                bounds.push_back(output_->size());
            }
            sort_pieces(*output_, bounds);
        }
    }

    void expect_end() {
        if (remaining() != 0) fail(LoadStatus::corrupt, {"more was saved than was read"});
    }

private:
    static constexpr std::uint64_t version_mark = std::uint64_t{1} << 63U;

    bool has(std::uint64_t size) {
        if (size <= remaining()) return true;
        fail(LoadStatus::corrupt, {"less was saved than was read"});
        return false;
    }

    const std::byte* take(std::size_t size) noexcept {
        next_ += size;
        return next_ - size;
    }

    STANCE_LAZY std::byte* extend(std::size_t size) {
        output_->resize(output_->size() + size);
        return output_->data() + output_->size() - size;
    }

    /// One byte before `start` is set aside for the length. A longer length moves what follows it.
    STANCE_LAZY void prefix_length(std::size_t start) {
        const std::size_t length = output_->size() - start;
        std::size_t extra = 0;
        for (std::size_t rest = length >> 7U; rest != 0; rest >>= 7U) ++extra;
        std::byte* prefix = extend(extra) - length - 1;
        if (extra != 0) std::memmove(prefix + 1 + extra, prefix + 1, length);
        std::size_t rest = length;
        for (; rest >= 0x80U; rest >>= 7U) *prefix++ = static_cast<std::byte>((rest & 0x7FU) | 0x80U);
        *prefix = static_cast<std::byte>(rest);
    }

    std::vector<std::byte>* output_ = nullptr;
    const std::byte* next_ = nullptr;
    const std::byte* end_ = nullptr;
    WordSum sum_;
    std::uint64_t version_ = 1;
    unsigned depth_ = 0;
    bool saving_ = true;
    LoadStatus status_ = LoadStatus::ok;
    std::string message_;
};

}  // namespace stance::detail

// Collects what is wrong with a file, and words it.
#pragma once

#include <algorithm>
#include <cstddef>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include <stance/detail/base/spelling.hpp>
#include <stance/detail/base/text.hpp>
#include <stance/scxml/detail/limits.hpp>
#include <stance/scxml/result.hpp>

namespace stance::detail::scxml {

using Line = std::size_t;

/// A file's text, fit for one line of a message or a label: short, and with no control characters.
inline std::string excerpt(std::string_view text) {
    constexpr std::size_t longest = 80;
    std::string shown;
    for (const char letter : text) {
        const auto byte = static_cast<unsigned char>(letter);
        const bool continues_a_character = (byte & 0xC0U) == 0x80U;
        if (shown.size() >= longest + (continues_a_character ? 3 : 0)) return shown + "...";
        if (byte > ' ' && byte != 0x7F) {
            shown += letter;
        } else if (!shown.ends_with(' ')) {
            shown += ' ';
        }
    }
    return shown;
}

inline std::string quote(std::string_view text) { return concat({"\"", excerpt(text), "\""}); }

class Problems {
public:
    void add(Line line, TextParts parts) {
        if (list_.size() == max_problems) {
            stop(line, {"the file has more than ", Number{max_problems}, " problems. Mend these to see the rest."});
        }
        if (!stopped_) list_.push_back({line, concat(parts)});
    }

    /// Adds a problem after which reading cannot go on.
    void stop(Line line, TextParts parts) {
        if (!std::exchange(stopped_, true)) list_.push_back({line, concat(parts)});
    }

    /// Notes what is probably not meant, but does not keep the file from running.
    void warn(Line line, TextParts parts) {
        if (warnings_.size() < max_problems) warnings_.push_back({line, concat(parts)});
    }

    [[nodiscard]] bool stopped() const noexcept { return stopped_; }
    [[nodiscard]] bool empty() const noexcept { return list_.empty(); }

    /// The last sentence of a problem with a name: the near miss among `known` if there is one, and else `remedy`.
    /// `known` holds names, or is a map from them.
    template <class Names>
    std::string suggest(std::string_view typed, const Names& known, std::string_view remedy) {
        std::string_view nearest;
        std::size_t fewest = (std::min)(1 + (typed.size() + 1) / 3, std::size_t{4});
        for (const auto& entry : known) {
            if (comparisons_left_ == 0) break;
            --comparisons_left_;
            const std::string_view name = name_of(entry);
            if (name.size() >= typed.size() + fewest || typed.size() >= name.size() + fewest) continue;
            const std::size_t typos = count_typos(typed, name);
            if (typos >= fewest) continue;
            fewest = typos;
            nearest = name;
        }
        return nearest.empty() ? std::string{remedy} : concat({"Did you mean ", quote(nearest), "?"});
    }

    std::vector<ScxmlProblem> take_problems() { return by_line(std::move(list_)); }
    std::vector<ScxmlProblem> take_warnings() { return by_line(std::move(warnings_)); }

private:
    static std::vector<ScxmlProblem> by_line(std::vector<ScxmlProblem> list) {
        std::stable_sort(list.begin(), list.end(), [](const auto& a, const auto& b) { return a.line < b.line; });
        return list;
    }

    static std::string_view name_of(std::string_view name) noexcept { return name; }
    template <class Name, class Value>
    static std::string_view name_of(const std::pair<Name, Value>& entry) noexcept {
        return entry.first;
    }

    std::vector<ScxmlProblem> list_;
    std::vector<ScxmlProblem> warnings_;
    std::size_t comparisons_left_ = 200'000;  // so that many wrong names among many right ones are refused quickly
    bool stopped_ = false;
};

}  // namespace stance::detail::scxml

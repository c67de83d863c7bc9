// Sorts a file's <data> into constants, which are worked out now, and variables, which get a cell in each machine.
#pragma once

#include <cstddef>
#include <cstdint>
#include <set>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include <stance/detail/base/hash.hpp>
#include <stance/detail/base/owners.hpp>
#include <stance/scxml/detail/bind/resolver.hpp>

namespace stance::detail::scxml {

template <class C>
class Data {
public:
    /// The variables get the first cells.
    Data(Document& document, Resolver<C>& resolver, Problems& problems) : resolver_{resolver}, problems_{problems} {
        document.for_each_block([&](const ActionList& block, std::size_t /*state*/) {
            for (const FileAction& action : block) {
                if (action.kind == FileAction::Kind::assign) assigned_.insert(action.subject.text);
            }
        });
        for (const FileData& data : document.data) declare(data);
    }

    [[nodiscard]] MemoryLayout& layout() noexcept { return kept_->layout; }

    Deed<C> bind_assign(const FileAction& action) {
        const Phrase& name = action.subject;
        const Formula<C>* const found = resolver_.find(name.text);
        if (found == nullptr || found->kind != Is::variable) {
            problems_.add(name.line, {"no <data> has the id ", quote(name.text), ". ",
                                      found != nullptr ? "Only an action can change what the game owns."
                                                       : resolver_.suggest(name.text, "Add one, or name another.")});
            return nullptr;
        }
        const Sort wanted = found->sort == sort::unknown ? sort::number | sort::boolean : found->sort;
        return [cell = found->cell,
                formula = resolver_.resolve(action.code, wanted, concat({"the value of ", quote(name.text)}))](
                   C& context, Control& control) { Memory::of(control).set(cell, formula.value(context, control)); };
    }

    /// Gives the chart's machines a memory, if anything has asked the layout for a place in one.
    void add_to(StateRef<C> root) const {
        if (kept_->layout.first_cells.empty() && kept_->layout.sends.empty()) return;
        Memory::add_to(Access::inside(root), kept_->layout);
        root.on_enter([kept = kept_](C& context, Control& control) {
            Memory::of(control).start_afresh();
            Formula<C>::fill_variables(kept->first_values, context, control);
        });
    }

private:
    using Is = typename Formula<C>::Kind;

    /// Formulas and memories point into it, and the root's action keeps it alive.
    struct Kept {
        MemoryLayout layout;
        Vector<Formula<C>> first_values;
    };

    void declare(const FileData& data) {
        const std::string& name = data.id.text;
        if (resolver_.find(name) != nullptr) {
            return problems_.add(data.id.line, {"the name ", quote(name),
                                                " is taken by other <data>, or by a guard or "
                                                "a value of the vocabulary's. Rename this one."});
        }
        Formula<C> first = resolver_.resolve(data.initial);
        if (!is_number_or_boolean(first.sort)) {
            problems_.add(data.initial.line, {quote(name), " must be a number or a boolean, and this may be either."});
        }
        const bool is_fixed = first.kind == Is::constant;
        const bool is_assigned = assigned_.contains(name);
        if (is_fixed && !is_assigned) return resolver_.define(name, std::move(first));
        if (data.late && !is_fixed) {
            problems_.add(data.id.line, {"all <data> is worked out when the machine starts, so binding=\"late\" cannot "
                                         "be kept for ",
                                         quote(name), ". Use <assign> in <onentry>."});
        }
        // A saved value is forgotten if its kind has changed. So is one that nothing assigns, if its formula has.
        const std::uint64_t version = is_assigned ? first.sort : fingerprint(first);
        Formula<C> variable{Is::variable, first.sort, 0, String{concat({name, "=", Number{version}})}};
        variable.cell = layout().add_cell(variable.text, is_fixed ? bits_of(first.number) : empty_cell);
        variable.first_values = &kept_->first_values;
        kept_->first_values.push_back(std::move(first));
        resolver_.define(name, std::move(variable));
    }

    static std::uint64_t fingerprint(const Formula<C>& formula) noexcept {
        std::uint64_t hash = hash_combine(hash_text(formula.text), bits_of(formula.number));
        hash = hash_combine(hash, static_cast<std::uint64_t>(formula.joined_by));
        for (const Formula<C>& operand : formula.operands) hash = hash_combine(hash, fingerprint(operand));
        return hash;
    }

    Resolver<C>& resolver_;
    Problems& problems_;
    std::set<std::string_view> assigned_;
    Shared<Kept> kept_ = Shared<Kept>::make();
};

}  // namespace stance::detail::scxml

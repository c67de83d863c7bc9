// Charts from W3C SCXML files. This is the only public header that needs pugixml, so stance.hpp leaves it out.
#pragma once
#pragma push_macro("new")
#undef new

#include <string_view>
#include <utility>

#include <stance/fsm.hpp>
#include <stance/scxml/detail/bind/assembler.hpp>
#include <stance/scxml/detail/events.hpp>
#include <stance/scxml/detail/links.hpp>
#include <stance/scxml/detail/loops.hpp>
#include <stance/scxml/detail/read/state_reader.hpp>
#include <stance/scxml/result.hpp>
#include <stance/scxml/vocabulary.hpp>

namespace stance {

/// Builds a chart from the bytes of an SCXML file, in any encoding that pugixml detects. Whatever is wrong with the
/// file is a problem in the result: it neither throws nor reaches an `on_error`.
template <class C>
ScxmlResult<C> read_scxml(std::string_view text, const Vocabulary<C>& vocabulary) {
    namespace scxml = detail::scxml;
    const scxml::Words<C>& words = detail::Access::inside(vocabulary);
    scxml::Problems problems;
    scxml::Document document = scxml::read_document(text, problems);
    if (!problems.stopped()) scxml::link_states(document, problems);
    if (!problems.stopped()) scxml::link_events(document, scxml::names_in(words.events), problems);
    if (!problems.stopped()) scxml::find_endless_loops(document, problems);
    Chart<C> chart;
    if (!problems.stopped()) chart = scxml::Assembler<C>{document, words, problems}.build();
    return detail::Access::make<ScxmlResult<C>>(std::move(chart), problems.take_problems(), problems.take_warnings());
}

}  // namespace stance

#pragma pop_macro("new")

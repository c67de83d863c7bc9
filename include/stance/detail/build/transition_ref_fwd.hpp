// A default template argument may be given only once, so fwd.hpp and transition_ref.hpp share this declaration.
#pragma once

namespace stance {

template <class C, class E = void>
class TransitionRef;

}  // namespace stance

#include "common/inspect.hpp"

#include <cstddef>
#include <memory>

#include <stance/debug/diagram.hpp>
#include <stance/debug/recorder.hpp>

namespace example {

Inspection inspect(const std::function<stance::MachineView()>& view,
                   const std::function<void(stance::Observer&)>& observe) {
    constexpr std::size_t observations_kept = 100'000;
    const auto recorder = std::make_shared<stance::Recorder>(observations_kept);
    return {.dot = [=] { return stance::to_dot(view()); },
            .mermaid = [=] { return stance::to_mermaid(view()); },
            .record = [=] { observe(*recorder); },
            .trace = [=] { return recorder->chrome_trace(view()); }};
}

}  // namespace example

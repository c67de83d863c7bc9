// Diagrams, observers and traces, explanations and lint. Two tools have headers of their own, so that others do not
// pay to compile them: <stance/debug/explain_agent.hpp> and <stance/debug/imgui_inspector.hpp>.
#pragma once

#include <stance/debug/diagram.hpp>
#include <stance/debug/explain.hpp>
#include <stance/debug/lint.hpp>
#include <stance/debug/machine_view.hpp>
#include <stance/debug/observer.hpp>
#include <stance/debug/recorder.hpp>

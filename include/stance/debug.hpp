// Diagrams, observers and traces, explanations and lint. The Dear ImGui inspector has a header of its own.
#pragma once

#include <stance/debug/diagram.hpp>
#include <stance/debug/explain.hpp>
#include <stance/debug/lint.hpp>
#include <stance/debug/machine_view.hpp>
#include <stance/debug/observer.hpp>
#include <stance/debug/recorder.hpp>

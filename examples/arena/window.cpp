#include "window.hpp"

#include <cstddef>
#include <span>
#include <stdexcept>
#include <string_view>

#include <imgui.h>
#include <imgui_impl_sdl.h>
#include <imgui_impl_sdlrenderer.h>
#include <stb_image_write.h>

#include "common/files.hpp"

namespace arena {
namespace {

void expect(bool succeeded, const std::string& task) {
    if (!succeeded) throw std::runtime_error{"cannot " + task + ": " + SDL_GetError()};
}

void save_screenshot(SDL_Renderer* renderer, const std::string& path) {
    int width = 0;
    int height = 0;
    expect(SDL_GetRendererOutputSize(renderer, &width, &height) == 0, "measure the window");
    std::string pixels(static_cast<std::size_t>(width) * static_cast<std::size_t>(height) * 3, '\0');
    expect(SDL_RenderReadPixels(renderer, nullptr, SDL_PIXELFORMAT_RGB24, pixels.data(), width * 3) == 0,
           "read the window's pixels");
    std::string png;
    const auto append = [](void* text, void* bytes, int size) {
        static_cast<std::string*>(text)->append(static_cast<const char*>(bytes), static_cast<std::size_t>(size));
    };
    if (stbi_write_png_to_func(append, &png, width, height, 3, pixels.data(), width * 3) == 0) {
        throw std::runtime_error{"cannot encode the screenshot"};
    }
    example::write_file(path, std::as_bytes(std::span{png}));
}

}  // namespace

Window::Library::Library(bool visible) {
    SDL_SetMainReady();
    if (!visible) SDL_setenv("SDL_VIDEODRIVER", "dummy", 1);
    // With no display, SDL may fall back on a driver that shows nothing, and the game would run unseen for ever.
    const bool started = SDL_Init(SDL_INIT_VIDEO) == 0;
    if (started && visible && std::string_view{SDL_GetCurrentVideoDriver()} == "offscreen") {
        SDL_Quit();
        throw std::runtime_error{"there is no display. Use --frames N --screenshot FILE to run without one."};
    }
    expect(started, "open a display (--frames N runs without one)");
}

Window::Window(int width, int height, bool visible) : library_{visible} {
    window_.reset(SDL_CreateWindow("Stance arena", SDL_WINDOWPOS_CENTERED, SDL_WINDOWPOS_CENTERED, width, height, 0));
    expect(window_ != nullptr, "open a window");
    renderer_.reset(SDL_CreateRenderer(window_.get(), -1, visible ? SDL_RENDERER_PRESENTVSYNC : SDL_RENDERER_SOFTWARE));
    expect(renderer_ != nullptr, "draw in the window");
    ImGui::CreateContext();
    ImGui::GetIO().IniFilename = nullptr;
    ImGui::GetStyle().AntiAliasedLinesUseTex = false;  // SDL's software renderer draws those unevenly
    ImGui_ImplSDL2_InitForSDLRenderer(window_.get());
    ImGui_ImplSDLRenderer_Init(renderer());
}

Window::~Window() {
    ImGui_ImplSDLRenderer_Shutdown();
    ImGui_ImplSDL2_Shutdown();
    ImGui::DestroyContext();
}

bool Window::poll(SDL_Event& event) {
    if (SDL_PollEvent(&event) == 0) return false;
    ImGui_ImplSDL2_ProcessEvent(&event);
    return true;
}

void Window::begin_frame() {
    ImGui_ImplSDLRenderer_NewFrame();
    ImGui_ImplSDL2_NewFrame();
    ImGui::NewFrame();
    SDL_SetRenderDrawColor(renderer(), 13, 17, 28, SDL_ALPHA_OPAQUE);
    SDL_RenderClear(renderer());
}

void Window::end_frame(const std::string& screenshot) {
    ImGui::Render();
    ImGui_ImplSDLRenderer_RenderDrawData(ImGui::GetDrawData());
    if (!screenshot.empty()) save_screenshot(renderer(), screenshot);
    SDL_RenderPresent(renderer());
}

}  // namespace arena

// An SDL window with Dear ImGui in it.
#pragma once

#include <memory>
#include <string>

#include <SDL.h>

namespace arena {

class Window {
public:
    /// One that is not `visible` draws in memory, and needs no display. Failures throw a `std::runtime_error`.
    Window(int width, int height, bool visible);
    Window(const Window&) = delete;
    Window& operator=(const Window&) = delete;
    ~Window();

    [[nodiscard]] SDL_Renderer* renderer() const { return renderer_.get(); }

    /// Takes the next event, which ImGui sees too. @return false if none is waiting.
    static bool poll(SDL_Event& event);

    void begin_frame();
    /// Draws ImGui's windows over the rest, and shows the frame. It also saves a PNG, if given a path.
    void end_frame(const std::string& screenshot = {});

private:
    struct Library {
        explicit Library(bool visible);
        Library(const Library&) = delete;
        Library& operator=(const Library&) = delete;
        ~Library() { SDL_Quit(); }
    };

    Library library_;
    std::unique_ptr<SDL_Window, void (*)(SDL_Window*)> window_{nullptr, SDL_DestroyWindow};
    std::unique_ptr<SDL_Renderer, void (*)(SDL_Renderer*)> renderer_{nullptr, SDL_DestroyRenderer};
};

}  // namespace arena

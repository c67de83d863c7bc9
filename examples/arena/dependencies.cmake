# Makes stance_arena_imgui: SDL2, Dear ImGui and ImGui's SDL back ends, each installed or else fetched.
function(stance_add_arena_dependencies)
    set(CMAKE_COMPILE_WARNING_AS_ERROR OFF)

    # The renderer back end needs SDL_RenderGeometry, which is new in 2.0.18.
    find_package(SDL2 2.0.18 CONFIG QUIET)
    set(sdl SDL2::SDL2)
    if(NOT TARGET SDL2::SDL2)
        set(SDL_SHARED OFF CACHE BOOL "")
        set(SDL_STATIC ON CACHE BOOL "")
        set(SDL_TEST OFF CACHE BOOL "")
        set(SDL2_DISABLE_INSTALL ON CACHE BOOL "")
        FetchContent_Declare(SDL2 GIT_REPOSITORY https://github.com/libsdl-org/SDL.git GIT_TAG release-2.32.8
                             GIT_SHALLOW ON)
        FetchContent_MakeAvailable(SDL2)
        set(sdl SDL2::SDL2-static)
    endif()

    # The back ends were renamed after 1.86, so the arena takes that version: Debian 12's, or the same from GitHub.
    # Debian has their headers beside ImGui's, and their sources among the package's examples.
    find_path(STANCE_ARENA_IMGUI_INCLUDE_DIR backends/imgui_impl_sdlrenderer.h PATH_SUFFIXES imgui)
    set(headers ${STANCE_ARENA_IMGUI_INCLUDE_DIR})
    cmake_path(SET prefix NORMALIZE ${headers}/../..)
    set(backends ${prefix}share/doc/libimgui-dev/examples/backends)
    find_library(STANCE_ARENA_IMGUI_LIBRARY libimgui.a)
    find_library(STANCE_STB_LIBRARY stb)
    if(EXISTS ${backends}/imgui_impl_sdlrenderer.cpp AND STANCE_ARENA_IMGUI_LIBRARY AND STANCE_STB_LIBRARY)
        set(imgui_libraries ${STANCE_ARENA_IMGUI_LIBRARY} ${STANCE_STB_LIBRARY})
    else()
        FetchContent_Declare(imgui GIT_REPOSITORY https://github.com/ocornut/imgui.git GIT_TAG v1.86 GIT_SHALLOW ON)
        FetchContent_MakeAvailable(imgui)
        set(headers ${imgui_SOURCE_DIR})
        set(backends ${imgui_SOURCE_DIR}/backends)
        file(GLOB imgui_sources ${imgui_SOURCE_DIR}/imgui*.cpp)
    endif()

    add_library(stance_arena_imgui STATIC ${imgui_sources} ${backends}/imgui_impl_sdl.cpp
                ${backends}/imgui_impl_sdlrenderer.cpp)
    target_include_directories(stance_arena_imgui SYSTEM PUBLIC ${headers} ${headers}/backends)
    target_compile_features(stance_arena_imgui PRIVATE cxx_std_11)
    target_compile_definitions(stance_arena_imgui PUBLIC SDL_MAIN_HANDLED)
    target_link_libraries(stance_arena_imgui PUBLIC ${imgui_libraries} ${sdl})
endfunction()

stance_add_arena_dependencies()
